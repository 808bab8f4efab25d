import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import { Probot } from "probot";
import { hasCredentials } from "../../config/credentials.ts";
import { type Environment, readHost } from "../../config/host.ts";
import { createLog } from "../../jobs/log.ts";
import { createWorker, startPeriodicJobs } from "../../jobs/worker.ts";
import type { JobRunner, Queue } from "../../queue/queue.ts";
import { openStore } from "../../store/open.ts";
import { type Address, addressUrl, readPort } from "./address.ts";
import { createChannel, startRelay } from "./relay.ts";
import { type JobSide, link, probotOptions, WEBHOOK_PATH, type WebhookSide } from "./threads.ts";

export interface ServeOptions {
  store: string;
  /** Tells the operator something, outside of the JSON log. */
  note(text: string): void;
  smee?: boolean;
}

const DEFAULT_PORT = 3000;

/** Runs the app until a signal. With no credentials it first registers one, and goes on as that app. */
export async function runServe(options: ServeOptions, env: Environment): Promise<void> {
  const address: Address = { host: env.HOST || "localhost", port: readPort(env, "PORT") ?? DEFAULT_PORT };
  const metricsPort = readPort(env, "INQUEST_METRICS_PORT");
  const host = readHost(env);
  const log = createLog(env);
  const mustRegister = !hasCredentials(env);
  // Wrong credentials are named before anything is opened.
  if (!mustRegister) probotOptions(env);
  else if (env.NODE_ENV === "production") {
    throw new Error("APP_ID and PRIVATE_KEY are not set: set them, or register an app with NODE_ENV unset.");
  }
  const store = await openStore(options.store);

  let runJob: JobRunner;
  const thread = new Worker(new URL("serve-webhooks.js", import.meta.url));
  const webhooks: BirpcReturn<WebhookSide, JobSide> = link<WebhookSide, JobSide>(thread, { run: (job) => runJob(job) });
  const failed = once(thread, "exit").then(() =>
    Promise.reject(new Error("The webhook thread ended: start the server again.")),
  );
  const signalled = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  const opened: { stop(): unknown }[] = [];

  const serve = async (): Promise<void> => {
    await webhooks.open({ store: options.store, address, mustRegister });
    const channel = await chooseChannel(options, env);
    if (channel) opened.push(await startRelay(channel, addressUrl(address) + WEBHOOK_PATH, log));
    const metrics = metricsPort ? new (await import("./metrics.ts")).Metrics(() => webhooks.backlog()) : null;
    if (metricsPort && metrics) opened.push(await metrics.listen({ ...address, port: metricsPort }));
    const registering = mustRegister ? webhooks.register(channel) : {};
    log.info(`Listening on ${addressUrl(address)}`);
    const registered = await Promise.race([registering, signalled.then(() => null)]);
    if (!registered) return;
    if (mustRegister) options.note("The app's credentials are saved in .env, and it is running: install it now.");

    const probot = new Probot({ ...probotOptions({ ...env, ...registered }), log });
    const queue: Queue = { enqueue: (job, delayMs) => webhooks.enqueue(job, delayMs) };
    const watched = metrics ? { probot: metrics.watchRateLimit(probot), log: metrics.countJobs(log) } : { probot, log };
    runJob = createWorker({ ...watched, store, queue, host });
    await webhooks.start();
    await startPeriodicJobs({ store, queue, log });
    await signalled;
    log.info("Stopping: waiting for running jobs");
  };
  try {
    await Promise.race([serve(), failed]);
  } finally {
    for (const each of opened) await each.stop();
    await Promise.race([webhooks.stop(), failed]).finally(() => thread.terminate());
  }
}

/** The channel that relays webhooks, if any. Issue text passes through it, so it must be the operator's own choice. */
async function chooseChannel({ smee, note }: ServeOptions, env: Environment): Promise<string | null> {
  const channel = env.WEBHOOK_PROXY_URL || (smee ? await createChannel(env) : null);
  if (!hasCredentials(env)) {
    note("No credentials are set, so this registers a new GitHub App from app.yml: open the address below.");
    if (!channel) note("GitHub must be able to reach this server: use its public URL, or start again with --smee.");
  } else if (channel && !env.WEBHOOK_PROXY_URL) {
    note(`Enter ${channel} as the webhook URL on the app's settings page. It is saved in .env.`);
  }
  return channel;
}
