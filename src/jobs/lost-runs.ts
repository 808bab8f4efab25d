// The first run to save anything may not be the first run. Those before it can have been cancelled or killed, or have
// found git down, and their issues would pass for older than the workflow.
import type { RepositoryEntry } from "../catalog/database.ts";
import { DAY_MS } from "../model/durations.ts";
import type { OneRunQueue } from "../queue/one-run.ts";
import { latestTime, toTime } from "../tracker/time.ts";
import { type LeftJobs, leftJobs } from "./left-jobs.ts";
import { describeError } from "./log.ts";
import type { Target } from "./reanalysis.ts";
import type { Services } from "./services.ts";

/** An older issue is past the time when an answer would be welcome. */
const LONGEST_LOOK_BACK_MS = 3 * DAY_MS;

/** The workflow's runs, as GitHub knows them. */
export interface RunHistory {
  /** This run's. The first is 1. */
  runNumber: number;
  /** A time since which the workflow has existed and no run with a lower number has succeeded, or null if unknown. */
  unservedSince(runNumber: number): Promise<string | null>;
}

/** For the first run that saves: notes that there were runs before it, if there were. */
export async function noteLostRuns(left: LeftJobs, { runNumber }: RunHistory): Promise<void> {
  if (runNumber === 1) return;
  await left.update((stored) => ({ waiting: [], ...stored, lostBefore: stored?.lostBefore ?? runNumber }));
}

/**
 * Moves the installation back to when those runs began, and queues a catch-up from there. If GitHub cannot be asked
 * now, the note stays for the next run.
 */
export async function recoverLostRuns(
  { target, entry, queue }: { target: Target; entry: RepositoryEntry; queue: OneRunQueue },
  history: RunHistory,
  { database, now, log }: Services,
): Promise<void> {
  const left = leftJobs(database, entry);
  const lostBefore = (await left.read())?.lostBefore;
  if (!lostBefore) return;
  const unservedSince = await history.unservedSince(lostBefore).catch((error: unknown) => {
    log.warn({ error: describeError(error) }, "Earlier runs could not be looked up");
  });
  if (unservedSince === undefined) return;
  const since = unservedSince && latestTime(unservedSince, toTime(now() - LONGEST_LOOK_BACK_MS));
  if (since && entry.installedAt && since <= entry.installedAt) {
    await database.updateEntry(entry, { installedAt: since });
    const place = { list: "issues", since, cursor: null, startedAt: toTime(now()), upTo: since } as const;
    await queue.enqueue({ ...target, id: `lost-runs-${target.repository.id}`, kind: "catch-up", place });
    await queue.save();
  }
  await left.update((stored) => ({ waiting: [], ...stored, lostBefore: undefined }));
}
