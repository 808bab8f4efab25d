import type { Probot } from "probot";
import { Database } from "../catalog/database.ts";
import type { Host } from "../config/host.ts";
import type { JobRunner, Queue } from "../queue/queue.ts";
import type { Store } from "../store/store.ts";
import { ProbotInstallations } from "../tracker/github/installations.ts";
import { describeError, type Log } from "./log.ts";
import { reanalysesAtStart } from "./reanalysis.ts";
import { createJobRunner } from "./runner.ts";

export interface WorkerOptions {
  probot: Pick<Probot, "auth">;
  store: Store;
  /** Where follow-up jobs go. */
  queue: Queue;
  host: Host;
  log: Log;
  now?: () => number;
}

/** Queues the work that an upgrade has left. A fault here must not keep the app from answering webhooks. */
export async function queueUpgrades({
  store,
  queue,
  log,
}: Pick<WorkerOptions, "store" | "queue" | "log">): Promise<void> {
  try {
    for (const job of await reanalysesAtStart(openDatabase(store, log))) await queue.enqueue(job);
  } catch (error) {
    log.error({ error: describeError(error) }, "Could not check for an upgrade");
  }
}

/** The job runner as every host wires it. Keep it between jobs: it caches each repository's index. */
export function createWorker({ probot, store, queue, host, log, now = Date.now }: WorkerOptions): JobRunner {
  const database = openDatabase(store, log);
  const installations = new ProbotInstallations((installation) => probot.auth(installation));
  return createJobRunner({ database, installations, host, now, log }, queue);
}

function openDatabase(store: Store, log: Log): Database {
  return new Database(store, (error) => log.error({ error: error.message }, "Record left out of the index"));
}
