import { outdatedAmong } from "../catalog/bugs/comment-inputs.ts";
import { KEYS } from "../catalog/bugs/summary.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { Backfill, type Checkpoint } from "../history/backfill.ts";
import type { JobOf } from "../queue/job.ts";
import { RefusedError } from "../tracker/errors.ts";
import type { Tracker } from "../tracker/tracker.ts";
import { childId, type FollowUp, foldAfter, type Handled, jobAfter, refreshesAfter, triageAfter } from "./follow-up.ts";
import type { Services } from "./services.ts";

/** The share of the hourly rate limit that an import leaves for live triage. */
const LIVE_RESERVE = 0.3;
/** Between the look-ups that a release sets off, so that they do not crowd out new issues. */
const RELEASE_SPACING_MS = 500;
/** How long after an issue was closed by hand a changelog may still come to cite its fix. */
const UNFIXED_WATCH_MS = 120 * 24 * 60 * 60 * 1000;

export async function handleInstall(
  job: JobOf<"install">,
  { database, installations, host, now }: Services,
): Promise<Handled> {
  if (!(await installations.covers(job.repository))) return { outcome: "uninstalled" };
  const tracker = await installations.open(job.installation, job.repository);
  const entry = await database.findOrAdd(job.repository, job.installation);
  await database.updateEntry(entry, { installedAt: entry.installedAt ?? job.at, importing: true });
  const { run } = await new Backfill(database, entry, { tracker, host, now }).begin();
  // If this job is repeated after its import has ended, the new run's first step must not pass for a duplicate.
  return { outcome: "installed", followUps: [jobAfter(job, "backfill", `${run}`)] };
}

export async function handleBackfill(
  job: JobOf<"backfill">,
  { database, installations, host, now }: Services,
): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (!entry) return { outcome: "uninstalled" };
  const tracker = await installations.open(job.installation, job.repository);
  const catalog = database.catalog(entry);
  const mustPause = (): boolean => reserveWaitMs(tracker, now()) > 0;
  const { phase, issues, comments } = await new Backfill(database, entry, { tracker, host, now })
    .step(mustPause)
    .catch(endIfGone);
  const details = { phase, issues, comments };
  if (phase !== "done") {
    const next = { ...jobAfter(job, "backfill"), delayMs: reserveWaitMs(tracker, now()) };
    return { outcome: "importing", details, followUps: [...foldAfter(job, catalog), next] };
  }
  await database.updateEntry(entry, { importing: false });
  return {
    outcome: "imported",
    details,
    followUps: [...(await refreshesAfterImport(job, catalog)), ...foldAfter(job, catalog)],
  };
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

/** Looks again at each fix that a release could have shipped. */
export async function handleRelease(job: JobOf<"release">, { database, now }: Services): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (!entry) return { outcome: "unchanged" };
  const view = await database.catalog(entry).index.view();
  const isRecent = (issue: number): boolean =>
    Date.parse(view.summary(issue)?.closedAt ?? "") > now() - UNFIXED_WATCH_MS;
  const waiting = [...new Set([...view.withKey(KEYS.unfixed).filter(isRecent), ...view.withKey(KEYS.awaitsRelease)])];
  return {
    outcome: "rechecking",
    followUps: waiting
      .toReversed()
      .map((issue, index) => ({ ...triageAfter(job, issue, "state"), delayMs: index * RELEASE_SPACING_MS })),
  };
}

export async function handleFold(job: JobOf<"fold">, { database }: Services): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (entry) await database.catalog(entry).index.fold();
  return { outcome: "folded" };
}

export async function handleRename(job: JobOf<"rename">, { database }: Services): Promise<Handled> {
  if (await database.findById(job.repository.id)) await database.findOrAdd(job.repository, job.installation);
  return { outcome: "renamed" };
}

/** A late or replayed webhook must not erase a repository that has the app again, so GitHub is asked first. */
export async function handleErase(job: JobOf<"erase">, { database, installations }: Services): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (!entry) return { outcome: "unchanged" };
  if (await installations.covers(job.repository)) return { outcome: "still-installed" };
  await database.erase(entry);
  return { outcome: "erased" };
}

export async function handleUninstall(job: JobOf<"uninstall">, { database }: Services): Promise<Handled> {
  const followUps = (await database.repositories()).flatMap(({ id, owner, name, installation }): FollowUp[] => {
    if (id === null || installation !== job.installation) return [];
    return [{ job: { id: childId(job, `erase ${id}`), installation, repository: { id, owner, name }, kind: "erase" } }];
  });
  return { outcome: "erasing", followUps };
}
