import { once } from "node:events";
import { constants, copyFileSync, existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { Probot, run } from "probot";
import { hasCredentials } from "../../config/credentials.ts";
import { type Environment, readHost } from "../../config/host.ts";
import { packageFile } from "../../config/package-file.ts";
import { createLog } from "../../jobs/log.ts";
import { createWorker, queueUpgrades } from "../../jobs/worker.ts";
import type { JobRunner, Queue } from "../../queue/queue.ts";
import { openStore } from "../../store/open.ts";
import { type JobSide, link, probotOptions, type WebhookSide } from "./threads.ts";

export interface ServeOptions {
  store: string;
  /** Tells the operator something, outside of the JSON log. */
  note(text: string): void;
  smee?: boolean;
}

const DEFAULT_PORT = 3000;

export async function runServe(options: ServeOptions, env: Environment): Promise<void> {
  const port = readPort(env);
  if (!hasCredentials(env)) return register(options, env);
  const log = createLog(env);
  const probot = new Probot({ ...probotOptions(env), log });
  const queue: Queue = { enqueue: (job, delayMs) => webhooks.enqueue(job, delayMs) };
  const store = await openStore(options.store);
  const runJob: JobRunner = createWorker({
    probot,
    store,
    queue,
    host: readHost(env),
    log,
  });

  const thread = new Worker(new URL("serve-webhooks.js", import.meta.url));
  const webhooks = link<WebhookSide, JobSide>(thread, { run: runJob });
  const failed = once(thread, "exit").then(() =>
    Promise.reject(new Error("The webhook thread ended: start the server again.")),
  );
  const signalled = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  const serve = async (): Promise<void> => {
    await webhooks.start({ store: options.store, port });
    await queueUpgrades({ store, queue, log });
    await signalled;
    log.info("Stopping: waiting for running jobs");
    await webhooks.stop();
  };
  try {
    await Promise.race([serve(), failed]);
  } finally {
    await thread.terminate();
  }
}

function readPort({ PORT }: Environment): number {
  const port = PORT ? Number(PORT) : DEFAULT_PORT;
  if (Number.isInteger(port) && port > 0 && port < 65_536) return port;
  throw new Error(`PORT is "${PORT}": set it to a number from 1 to 65535.`);
}

/** Hands over to Probot's registration page, which makes the app from `app.yml` and writes its credentials to `.env`. */
async function register({ smee, note }: ServeOptions, env: Environment): Promise<void> {
  if (env.NODE_ENV === "production") {
    throw new Error("APP_ID and PRIVATE_KEY are not set: set them, or register an app with NODE_ENV unset.");
  }
  // Probot looks for the manifest in the working directory, and without one would ask for no permissions.
  if (!existsSync("app.yml")) copyFileSync(packageFile("app.yml"), "app.yml", constants.COPYFILE_EXCL);
  // By default Probot would route the app's webhooks through smee.io, which must be the operator's own choice.
  if (!smee) process.env.NO_SMEE_SETUP = "true";
  note("No credentials are set, so this registers a new GitHub App from app.yml.");
  if (!smee && !env.WEBHOOK_PROXY_URL) {
    note(
      "GitHub must be able to reach this server: open the page below by its public URL, or start again with --smee.",
    );
  }
  await run(() => {});
}
