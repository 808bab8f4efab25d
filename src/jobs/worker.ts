import type { Probot } from "probot";
import type { Host } from "../config/host.ts";
import { HOUR_MS } from "../model/durations.ts";
import type { JobRunner, Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import { ProbotInstallations } from "../tracker/github/installations.ts";
import { describeError, type Log } from "./log.ts";
import { allPeriodicJobs } from "./periodic.ts";
import { createJobRunner } from "./runner.ts";
import { openDatabase } from "./services.ts";

export interface WorkerOptions {
  probot: Pick<Probot, "auth">;
  store: Store;
  /** Where follow-up jobs go. */
  queue: Queue;
  host: Host;
  log: Log;
  now?: () => number;
}

/** As often as serverless.yml schedules the same on Lambda. */
const PERIOD_MS = HOUR_MS;

/**
 * Queues every repository's periodic jobs now, and then once an hour. Returns the function
 * that stops it. A fault here must not keep the app from answering webhooks.
 */
export async function startPeriodicJobs({
  store,
  queue,
  log,
  now = Date.now,
}: Pick<WorkerOptions, "store" | "queue" | "log" | "now">): Promise<() => void> {
  const tick = async (): Promise<void> => {
    try {
      for (const job of await allPeriodicJobs(openDatabase(store, log), now())) await queue.enqueue(job);
    } catch (error) {
      log.error({ error: describeError(error) }, "Could not queue the periodic jobs");
    }
  };
  await tick();
  const timer = setInterval(tick, PERIOD_MS).unref();
  return () => clearInterval(timer);
}

/** The job runner as every host wires it. Keep it between jobs: it caches each repository's index. */
export function createWorker({ probot, store, queue, host, log, now = Date.now }: WorkerOptions): JobRunner {
  const database = openDatabase(store, log);
  const installations = new ProbotInstallations((installation) => probot.auth(installation));
  return createJobRunner({ database, installations, host, now, log }, queue);
}
