import type { Probot } from "probot";
import { DEFAULT_STORE, type Environment, positiveNumber, readHost } from "../config/host.ts";
import { createWorker, startPeriodicJobs } from "../jobs/worker.ts";
import { StoredQueue } from "../queue/stored.ts";
import { openStore } from "../store/open.ts";
import type { Store } from "../store/store.ts";
import { createApp } from "./probot-app.ts";

export interface BotOptions {
  /** A directory or `s3://bucket/prefix`. The default is `INQUEST_STORE`, else `.inquest`. */
  store?: string;
  /** Where the host's `INQUEST_*` settings come from. The default is `process.env`. */
  env?: Environment;
}

export interface Bot {
  /** Waits for the jobs that are running. The rest stay saved, and the next start resumes them. */
  stop(): Promise<void>;
}

/** Loads Inquest into a Probot, and runs its jobs on this thread. */
export async function startBot(probot: Probot, { store: location, env = process.env }: BotOptions = {}): Promise<Bot> {
  const host = readHost(env);
  const store = await openStore(location ?? (env.INQUEST_STORE || DEFAULT_STORE), env);
  const queue = await loadApp(probot, store, env);
  await queue.start(createWorker({ probot, store, queue, host, log: probot.log }));
  const stopTimer = await startPeriodicJobs({ store, queue, log: probot.log });
  return {
    stop() {
      stopTimer();
      return queue.stop();
    },
  };
}

/** Has a Probot save its events as jobs, in a queue that is not yet started. */
export async function loadApp(probot: Probot, store: Store, env: Environment): Promise<StoredQueue> {
  const { log } = await probot.ready();
  const concurrency = positiveNumber(env, "INQUEST_WORKERS") ?? undefined;
  const queue = new StoredQueue({ store, now: Date.now, log, concurrency });
  await probot.load(createApp(queue));
  return queue;
}
