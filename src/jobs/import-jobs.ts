import { outdatedAmong } from "../catalog/bugs/comment-inputs.ts";
import { KEYS } from "../catalog/bugs/summary.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { RepositoryEntry } from "../catalog/database.ts";
import { Backfill, type Checkpoint, checkpointIn } from "../history/backfill.ts";
import { HOUR_MS } from "../model/durations.ts";
import type { IssueJob, JobOf } from "../queue/job.ts";
import { RateLimitError, RefusedError } from "../tracker/errors.ts";
import { toTime } from "../tracker/time.ts";
import type { Tracker } from "../tracker/tracker.ts";
import {
  childId,
  type FollowUp,
  type Handled,
  jobAfter,
  type RepositoryJob,
  refreshesAfter,
  triageAfter,
  upkeepAfter,
} from "./follow-up.ts";
import { describeError } from "./log.ts";
import type { Services } from "./services.ts";

/** The share of the hourly rate limit that an import leaves for live triage. */
const LIVE_RESERVE = 0.3;
/** How long the issue that showed an import to be missing waits for it. An edit notifies nobody, so it is worth a wait. */
const HOLD_MS = 30_000;
/** Longer than a step's retries and the hourly rate limit together. */
const LEASE_MS = 2 * HOUR_MS;

export async function handleInstall(job: JobOf<"install">, services: Services): Promise<Handled> {
  const { database, installations } = services;
  if (!(await installations.covers(job.repository))) return { outcome: "uninstalled" };
  const entry = await database.findOrAdd(job.repository, job.installation);
  await database.updateEntry(entry, {
    installedAt: entry.installedAt ?? job.at,
    caughtUpTo: entry.caughtUpTo ?? job.at,
  });
  return { outcome: "installed", followUps: [{ job: await beginImport(job, entry, services) }] };
}

/** Starts the import of a repository whose installation's webhook was lost, or whose import stalled. */
export async function importIfMissing(
  job: RepositoryJob,
  entry: RepositoryEntry,
  services: Services,
): Promise<FollowUp[]> {
  return (await isImportMissing(job, entry, services)) ? [{ job: await beginImport(job, entry, services) }] : [];
}

/** Starts the import, and has it queue this job again when it ends, or when the job has waited long enough. */
export async function importBefore(job: IssueJob, entry: RepositoryEntry, services: Services): Promise<FollowUp> {
  const held = { job: { ...job, id: childId(job, "held"), wasHeld: true }, until: services.now() + HOLD_MS };
  return { job: { ...(await beginImport(job, entry, services)), held } };
}

export async function isImportMissing(
  job: RepositoryJob,
  entry: RepositoryEntry,
  { database, installations, now }: Services,
): Promise<boolean> {
  if (entry.importing) {
    const lease = entry.importLease;
    // If the job that began the import runs again, it may have died before it could queue the first step.
    if (lease && lease.job !== job.id && Date.parse(lease.until) > now()) return false;
  } else {
    if (entry.imported) return false;
    const checkpoint = await checkpointIn(database, entry).read();
    if (checkpoint && (checkpoint.phase === "done" || checkpoint.run > 1)) {
      await database.updateEntry(entry, { imported: true });
      return false;
    }
  }
  return installations.covers(job.repository);
}

async function beginImport(
  job: RepositoryJob,
  entry: RepositoryEntry,
  { database, installations, host, now }: Services,
): Promise<JobOf<"backfill">> {
  const { installation, repository } = job;
  const tracker = await installations.open(installation, repository);
  await database.updateEntry(entry, { importing: true, importLease: { job: job.id, until: toTime(now() + LEASE_MS) } });
  const { run } = await new Backfill(database, entry, { tracker, host, now }).begin();
  // If this job is repeated after its import has ended, the new run's first step must not pass for a duplicate.
  return { id: childId(job, `backfill ${run}`), installation, repository, kind: "backfill" };
}

export async function handleBackfill(job: JobOf<"backfill">, services: Services): Promise<Handled> {
  if (!job.held) return importStep(job, services);
  try {
    return await importStep(job, services);
  } catch (error) {
    if (error instanceof RateLimitError || error instanceof RefusedError) throw error;
    // The held job must not share the retries of an import that may never succeed.
    const followUps = [{ job: job.held.job }, jobAfter(job, "backfill")];
    return { outcome: "importing", details: { error: describeError(error) }, followUps };
  }
}

async function importStep(job: JobOf<"backfill">, { database, installations, host, now }: Services): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (!entry) return { outcome: "uninstalled" };
  const tracker = await installations.open(job.installation, job.repository);
  const catalog = database.catalog(entry);
  const mustPause = (): boolean => reserveWaitMs(tracker, now()) > 0;
  const { phase, issues, comments } = await new Backfill(database, entry, { tracker, host, now })
    .step(mustPause)
    .catch(endIfGone);
  const details = { phase, issues, comments };
  const released = job.held ? [{ job: job.held.job }] : [];
  if (phase === "done") {
    await database.updateEntry(entry, { importing: false, imported: true, importLease: undefined });
    const followUps = [...released, ...(await refreshesAfterImport(job, catalog)), ...upkeepAfter(job, catalog)];
    return { outcome: "imported", details, followUps };
  }
  const delayMs = reserveWaitMs(tracker, now());
  if (entry.importing) {
    await database.updateEntry(entry, { importLease: { job: job.id, until: toTime(now() + delayMs + LEASE_MS) } });
  }
  const held = job.held && delayMs === 0 && now() < job.held.until ? job.held : undefined;
  const next = { job: { ...job, id: childId(job, "backfill"), held }, delayMs };
  return { outcome: "importing", details, followUps: [...(held ? [] : released), ...upkeepAfter(job, catalog), next] };
}

/** A repository with its issues turned off has no history, and its import must still come to an end. */
function endIfGone(error: unknown): Pick<Checkpoint, "phase" | "issues" | "comments"> {
  if (error instanceof RefusedError && error.why === "gone") return { phase: "done", issues: 0, comments: 0 };
  throw error;
}

function reserveWaitMs(tracker: Tracker, now: number): number {
  const quota = tracker.quota();
  if (!quota || quota.remaining > quota.limit * LIVE_RESERVE) return 0;
  return Math.max(0, Date.parse(quota.resetsAt) - now);
}

async function refreshesAfterImport(job: JobOf<"backfill">, catalog: Catalog): Promise<FollowUp[]> {
  const bugs = await catalog.bugs();
  const provisional = bugs.view.withKey(KEYS.provisional);
  const settled = bugs.view.withKey(KEYS.answered).filter((issue) => !provisional.includes(issue));
  return [
    ...provisional.map((issue) => triageAfter(job, issue, "refresh")),
    ...refreshesAfter(job, outdatedAmong(bugs, settled)),
  ];
}
