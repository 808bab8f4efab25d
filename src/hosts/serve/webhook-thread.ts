// The entry point of the thread that answers webhooks.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { parentPort } from "node:worker_threads";
import { Probot } from "probot";
import { explain } from "../../config/explain-error.ts";
import { createLog } from "../../jobs/log.ts";
import type { StoredQueue } from "../../queue/stored.ts";
import { openStore } from "../../store/open.ts";
import type { Store } from "../../store/store.ts";
import { loadApp } from "../bot.ts";
import { useProxy } from "../proxy.ts";
import { listen } from "./address.ts";
import { type Lease, takeLease } from "./lease.ts";
import { type Credentials, registrationPages } from "./registration.ts";
import { appRoutes } from "./routes.ts";
import { type JobSide, link, probotOptions, type WebhookSide } from "./threads.ts";

// Sample: /probot/success   /probot/static/primer.css
const PAGE_AFTER_REGISTRATION = /^\/probot\/(?:success|static\/)/;

if (!parentPort) throw new Error("This file is a part of `inquest serve`, and does not run by itself.");
// A copy, since Probot's registration lets `.env` overrule the environment.
const env = { ...process.env };
const log = createLog(env);
const registered = deferred<Credentials>();
const routes = deferred<RequestListener>();
let pages: RequestListener | undefined;
let isRegistering = false;
let store: Store;
let lease: Lease | undefined;
let queue: StoredQueue | undefined;

const server = createServer(async (request, response) => {
  const isPage = isRegistering || PAGE_AFTER_REGISTRATION.test(request.url ?? "");
  // A webhook that comes while the app is starting waits for it.
  (pages && isPage ? pages : await routes.promise)(request, response);
});

const jobs = link<JobSide, WebhookSide>(parentPort, {
  open: (options) => explained(open(options)),
  register(channel) {
    // Probot reads this as it draws the page.
    if (channel) process.env.WEBHOOK_PROXY_URL = channel;
    return registered.promise;
  },
  start: () => explained(start()),
  enqueue: async (job, delayMs) => queue?.enqueue(job, delayMs),
  backlog: async () => queue?.backlog() ?? { depth: 0, ageMs: 0 },
  async stop() {
    if (!queue) server.closeAllConnections();
    if (server.listening) await once(server.close(), "close");
    await queue?.stop();
    await lease?.release();
  },
});

async function open({ store: location, address, mustRegister }: Parameters<WebhookSide["open"]>[0]): Promise<void> {
  await useProxy(env);
  if (mustRegister) {
    isRegistering = true;
    pages = await registrationPages((credentials) => {
      isRegistering = false;
      Object.assign(env, credentials);
      registered.resolve(credentials);
    });
  }
  await listen(server, address);
  store = await openStore(location, env);
  // An error that nothing catches ends this thread at once, and the other one reports it.
  const onLost = (error: Error): void =>
    process.nextTick(() => {
      throw error;
    });
  lease = await takeLease(store, { log, onLost });
}

async function start(): Promise<void> {
  const probot = new Probot({ ...probotOptions(env), log });
  queue = await loadApp(probot, store, env);
  routes.resolve(await appRoutes(probot));
  await queue.start((job) => jobs.run(job));
}

/** Only an error's message crosses to the other thread, so it is explained here. */
function explained(work: Promise<void>): Promise<void> {
  return work.catch((error: unknown) => Promise.reject(new Error(explain(error))));
}

/** `Promise.withResolvers`, which Node 20 lacks. */
function deferred<T>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
