// The entry point of the thread that answers webhooks.
import { parentPort } from "node:worker_threads";
import { Probot, Server } from "probot";
import { explain } from "../../config/explain-error.ts";
import { createLog } from "../../jobs/log.ts";
import type { StoredQueue } from "../../queue/stored.ts";
import { openStore } from "../../store/open.ts";
import { loadApp } from "../bot.ts";
import { type JobSide, link, probotOptions, type WebhookSide } from "./threads.ts";

const WEBHOOK_PATH = "/api/github/webhooks";

if (!parentPort) throw new Error("This file is a part of `inquest serve`, and does not run by itself.");
const { env } = process;
let server: Server | undefined;
let queue: StoredQueue | undefined;

const jobs = link<JobSide, WebhookSide>(parentPort, {
  // Only an error's message crosses to the other thread, so it is explained here.
  start: (options) => start(options).catch((error: unknown) => Promise.reject(new Error(explain(error)))),
  enqueue: async (job, delayMs) => queue?.enqueue(job, delayMs),
  async stop() {
    await server?.stop();
    await queue?.stop();
  },
});

async function start({ store, port }: Parameters<WebhookSide["start"]>[0]): Promise<void> {
  server = new Server({
    Probot: Probot.defaults(probotOptions(env)),
    host: env.HOST,
    port,
    log: createLog(env),
    webhookPath: WEBHOOK_PATH,
    webhookProxy: env.WEBHOOK_PROXY_URL,
    enableStaticFiles: false,
  });
  await server.load(async (probot, { addHandler }) => {
    queue = await loadApp(probot, await openStore(store), env);
    // Probot's registration gives GitHub the server's root as the webhook URL.
    const atRoot = await probot.getNodeMiddleware({ path: "/" });
    addHandler((request, response) => (request.method === "POST" ? atRoot(request, response) : false));
  });
  // The port comes first: a second server that was started by mistake fails there, before it takes any job.
  await server.start();
  await queue?.start((job) => jobs.run(job));
}
