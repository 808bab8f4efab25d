// Posts on the issue that `digestIssue` names. A repository's digest jobs run one at a time. Each notes in the store
// what it has dealt with, which keeps a deleted comment away, and gives up on an issue that takes no comment.

import * as z from "zod";
import type { Bug, Bugs } from "../catalog/bugs/bugs.ts";
import { type Burst, currentBurst } from "../catalog/bugs/bursts.ts";
import type { RepositoryEntry } from "../catalog/database.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import type { Settings } from "../config/settings.ts";
import { loadSettings } from "../config/settings-file.ts";
import { buildDigest, type DigestOptions, isEmpty, toItem } from "../digest/digest.ts";
import type { Place } from "../digest/markdown.ts";
import { type Period, WEEK_MS, weekStart } from "../digest/period.ts";
import {
  burstComment,
  burstIdentity,
  type DigestComment,
  isSameBurst,
  postOnce,
  weeklyComment,
} from "../digest/post.ts";
import { digestIssues } from "../digest/purge.ts";
import { DAY_MS } from "../model/durations.ts";
import type { JobOf } from "../queue/job.ts";
import { describeBugs } from "../report/overview.ts";
import { fullName } from "../tracker/names.ts";
import { latestTime, toTime } from "../tracker/time.ts";
import type { Tracker, TrackerWriter } from "../tracker/tracker.ts";
import { childId, type FollowUp, type Handled, type RepositoryJob } from "./follow-up.ts";
import type { Services } from "./services.ts";
import { findInstalledAt } from "./services.ts";

/** After downtime, one digest covers the weeks that were missed, up to this many. */
const MOST_WEEKS = 4;
/** An older report's burst is left to the weekly digest. */
const NEWS_MS = 2 * DAY_MS;
const MOST_BURSTS_KEPT = 100;

const announcedSchema = storedObject({ bursts: z.array(z.array(z.number())) });

interface Run extends Services {
  entry: RepositoryEntry;
  tracker: Tracker & TrackerWriter;
}

/** The whole weeks that no digest has covered. Those from before the installation get none. */
function duePeriod({ digestedUpTo, installedAt }: RepositoryEntry, now: number): Period | null {
  const until = weekStart(now);
  const covered = digestedUpTo ? Date.parse(digestedUpTo) : weekStart(installedAt ? Date.parse(installedAt) : now);
  const since = Math.max(covered, until - MOST_WEEKS * WEEK_MS);
  return since < until ? { since: toTime(since), until: toTime(until) } : null;
}

export function weeklyDigestIfDue(parent: RepositoryJob, entry: RepositoryEntry, now: number): FollowUp[] {
  return !entry.importing && duePeriod(entry, now) ? [digestJob(parent)] : [];
}

/** What a triage queues if its issue is part of a burst. During an import, a bug's usual rate is not known yet. */
export function burstAfter(
  parent: JobOf<"triage">,
  { bugs, entry, settings }: { bugs: Bugs; entry: RepositoryEntry; settings: Settings | null },
  now: number,
): FollowUp[] {
  // A refresh that a neighbour's triage asked for brings no new report.
  if (!settings?.digestIssue || entry.importing || parent.stale !== undefined) return [];
  return burstsJoinedBy(bugs, parent.issue, toTime(now - NEWS_MS)).length > 0 ? [digestJob(parent, parent.issue)] : [];
}

function digestJob(parent: RepositoryJob, burstIn?: number): FollowUp {
  const { installation, repository } = parent;
  return { job: { id: childId(parent, "digest"), installation, repository, kind: "digest", burstIn } };
}

/** The bursts under way of those bugs that the issue has reported since this time. */
function burstsJoinedBy(bugs: Bugs, issue: number, since: string): { bug: Bug; burst: Burst }[] {
  return bugs.allOfIssue(issue).flatMap((bug) => {
    const isNews = bug.reports.some((report) => report.issue === issue && report.reportedAt >= since);
    const burst = isNews ? currentBurst(bug) : null;
    return burst ? { bug, burst } : [];
  });
}

export async function handleDigest(job: JobOf<"digest">, services: Services): Promise<Handled> {
  const entry = await services.database.findById(job.repository.id);
  if (!entry) return { outcome: "uninstalled" };
  const run = { ...services, entry, tracker: await services.installations.open(job.installation, job.repository) };
  if (job.burstIn === undefined) return postWeekly(run);
  return postBursts(run, job.burstIn, await findInstalledAt(job.installation, entry, services));
}

async function postWeekly(run: Run): Promise<Handled> {
  const { database, entry, tracker, now } = run;
  const period = duePeriod(entry, now());
  if (!period) return { outcome: "unchanged" };
  const parsed = await loadSettings(tracker);
  // The week stays due, so mending the file brings its digest.
  if (!parsed.ok) return { outcome: "invalid-settings" };
  const { settings } = parsed;
  const digest = settings.digestIssue ? await buildDigest(database.catalog(entry), period, optionsFor(run)) : null;
  const handled =
    digest && !isEmpty(digest)
      ? await post(run, settings, weeklyComment(digest, period, optionsFor(run)))
      : { outcome: digest ? "empty-week" : "no-digest-issue" };
  await database.updateEntry(entry, { digestedUpTo: period.until, ...withDigestIssue(entry, settings.digestIssue) });
  return handled;
}

async function postBursts(run: Run, issue: number, installedAt: string): Promise<Handled> {
  const { database, entry, tracker, now } = run;
  const catalog = database.catalog(entry);
  const announced = database.document(entry, "bursts", announcedSchema);
  const earlier = (await announced.read())?.bursts ?? [];
  const due = burstsJoinedBy(
    await catalog.bugs(),
    issue,
    latestTime(toTime(installedAt), toTime(now() - NEWS_MS)),
  ).filter(({ burst }) => !earlier.some((identity) => isSameBurst(burst, identity)));
  let handled: Handled = { outcome: "unchanged" };
  if (due.length === 0) return handled;
  const parsed = await loadSettings(tracker);
  if (!parsed.ok) return { outcome: "invalid-settings" };
  const options = optionsFor(run);
  for (const { bug, burst } of due) {
    const [described] = await describeBugs(catalog, [bug], options);
    if (!described) continue;
    const item = toItem(options.repository, described, burst.issues, toTime(now() + DAY_MS));
    handled = await post(run, parsed.settings, burstComment({ ...item, ...burst }, options));
    await announced.update((stored) => ({
      ...stored,
      bursts: [...(stored?.bursts ?? []), burstIdentity(burst)].slice(-MOST_BURSTS_KEPT),
    }));
  }
  return handled;
}

async function post(run: Run, { digestIssue, dryRun }: Settings, comment: DigestComment): Promise<Handled> {
  const { database, entry, tracker, log } = run;
  if (!digestIssue) return { outcome: "no-digest-issue" };
  if (dryRun) return { outcome: "dry-run", details: { digestIssue, comment: comment.body } };
  if (entry.digestIssue !== digestIssue) await database.updateEntry(entry, withDigestIssue(entry, digestIssue));
  const outcome = await postOnce(tracker, digestIssue, comment);
  if (outcome !== "posted" && outcome !== "unchanged")
    log.warn({ repository: fullName(entry), digestIssue, outcome }, "The digest issue takes no comment");
  return { outcome, details: { digestIssue } };
}

/** Old digests quote issues too, so their place is remembered. */
function withDigestIssue(entry: RepositoryEntry, issue: number | false): Partial<RepositoryEntry> {
  const former = digestIssues(entry).filter((other) => other !== issue);
  return { digestIssue: issue || undefined, formerDigestIssues: former.length > 0 ? former : undefined };
}

function optionsFor({ tracker, host, log }: Run): DigestOptions & Place {
  return {
    repository: tracker.repository,
    webUrl: host.webUrl,
    onDamage: (error) => log.error({ error: error.message }, "Record left out of the digest"),
  };
}
