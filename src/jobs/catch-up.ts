// Finds what changed while no event reached the bot, and queues the jobs that the events would have. Each page of a
// list is a job. The place is saved by the last of them, so nothing counts as seen before its job is safely queued.

import pMap from "p-map";
import type { Catalog } from "../catalog/catalog.ts";
import type { RepositoryEntry } from "../catalog/database.ts";
import { STORE_CONCURRENCY } from "../catalog/records/records.ts";
import { kindOfComment } from "../commands/lines.ts";
import { DAY_MS, MINUTE_MS } from "../model/durations.ts";
import type { JobOf } from "../queue/job.ts";
import { latestTime, toTime } from "../tracker/time.ts";
import type { Comment, Issue, Page, Tracker } from "../tracker/tracker.ts";
import { answeredCommands } from "./answered-commands.ts";
import { childId, type FollowUp, type Handled, triageAfter } from "./follow-up.ts";
import { importIfMissing } from "./import-jobs.ts";
import { jobsAfterCatchUp } from "./periodic.ts";
import { issuesAwaitingRelease } from "./repository-jobs.ts";
import type { Services } from "./services.ts";
import { findInstalledAt } from "./services.ts";

type CatchUp = JobOf<"catch-up">;
type Place = NonNullable<CatchUp["place"]>;

/** GitHub's lists can lag, so each catch-up looks again at the end of what the last one saw. */
const OVERLAP_MS = 5 * MINUTE_MS;
/** With no saved place, as after a restore, an older issue is past the time when an answer would be welcome. */
const FIRST_LOOK_BACK_MS = 3 * DAY_MS;

interface Step extends Services {
  job: CatchUp;
  entry: RepositoryEntry;
  catalog: Catalog;
  tracker: Tracker;
  installedAt: string;
}

export async function handleCatchUp(job: CatchUp, services: Services): Promise<Handled> {
  const { database, installations } = services;
  const found = await database.findById(job.repository.id);
  // A token can still read a public repository that has left the installation.
  if (!found || (!job.place && !(await installations.covers(job.repository)))) return { outcome: "uninstalled" };
  const imports = job.place ? [] : await importIfMissing(job, found, services);
  const entry = { ...found, importing: found.importing || imports.length > 0 };
  const tracker = await installations.open(job.installation, job.repository);
  const installedAt = toTime(await findInstalledAt(job.installation, found, services));
  const step = { ...services, job, entry, catalog: database.catalog(entry), tracker, installedAt };
  const place = job.place ?? firstPlace(step);

  if (place.list === "releases") {
    const followUps = await missedRelease(step);
    await database.updateEntry(entry, { caughtUpTo: latestTime(place.upTo, entry.caughtUpTo ?? null) });
    return { outcome: "caught-up", followUps: [...followUps, ...jobsAfterCatchUp(job, entry, services.now())] };
  }
  const [page, missed] = place.list === "issues" ? await missedIssues(step, place) : await missedCommands(step, place);
  const next = { job: { ...job, id: childId(job, "next"), place: placeAfter(place, page) } };
  return {
    outcome: "catching-up",
    details: { list: place.list, missed: missed.length },
    followUps: [...imports, ...missed, next],
  };
}

function firstPlace({ entry, installedAt, now }: Step): Place {
  const upTo = entry.caughtUpTo ?? latestTime(installedAt, toTime(now() - FIRST_LOOK_BACK_MS));
  const since = latestTime(wholeSeconds(installedAt), toTime(Date.parse(upTo) - OVERLAP_MS));
  return { list: "issues", since, cursor: null, startedAt: toTime(now()), upTo };
}

function placeAfter(place: Place, { items, next }: Page<Issue | Comment>): Place {
  // Pull requests fill pages but are not among the items, so after a long list the place moves on by the clock.
  if (next) return { ...place, cursor: next, upTo: latestTime(place.upTo, place.startedAt) };
  if (place.list === "comments") return { ...place, list: "releases", cursor: null };
  return { ...place, list: "comments", cursor: null, upTo: latestTime(place.upTo, items.at(-1)?.updatedAt ?? null) };
}

async function missedIssues(
  { job, entry, catalog, tracker, installedAt }: Step,
  place: Place,
): Promise<[Page<Issue>, FollowUp[]]> {
  const check = async (issue: Issue): Promise<FollowUp[]> => {
    const { issue: stored, bot } = (await catalog.records.load(issue.number)).record;
    const awaitsImport = !stored && entry.importing;
    // In the very second of the installation, an issue is new if the import did not find it.
    const isNew = issue.createdAt >= (stored || awaitsImport ? installedAt : wholeSeconds(installedAt));
    // The import records new issues too, but answers none.
    const isUnanswered = isNew && issue.createdAt >= place.since && !bot.sinceInstallation;
    // The digest's own comments change its issue, and call for no work.
    const hasSameThread =
      issue.number === entry.digestIssue ||
      (stored?.updatedAt === issue.updatedAt && stored.commentCount === issue.commentCount);
    const isRecorded = hasSameThread && stored?.state === issue.state;
    if (!isUnanswered && (isRecorded || awaitsImport)) return [];
    const next = triageAfter(job, issue.number, isUnanswered ? "opened" : "edited").job;
    // Who made the change is not known, so the limits on the issue's author apply.
    return [{ job: { ...next, by: issue.author.login } }];
  };
  const page = await tracker.issuePage(place);
  return [page, (await pMap(page.items, check, { concurrency: STORE_CONCURRENCY })).flat()];
}

async function missedCommands(
  { job, entry, catalog, tracker, database }: Step,
  place: Place,
): Promise<[Page<Comment>, FollowUp[]]> {
  const { installation, repository } = job;
  const page = await tracker.commentPage(place);
  const answered = await answeredCommands(database, entry);
  const missed: FollowUp[] = [];
  for (const { id, issue, body, author, createdAt, updatedAt } of page.items) {
    // An edit runs no command, and what an edited comment first said is lost.
    if (updatedAt !== createdAt || kindOfComment(body, author.isBot) !== "command" || answered.includes(id)) continue;
    if ((await catalog.records.load(issue)).record.bot.handled.includes(id)) continue;
    const about = { installation, repository, issue, by: author.login };
    missed.push({ job: { ...about, id: childId(job, `command ${id}`), kind: "command", comment: id } });
  }
  return [page, missed];
}

/** A release that a workflow publishes starts no other workflow, so the Action often learns of it only here. */
async function missedRelease({ job, entry, catalog, tracker, installedAt, now }: Step): Promise<FollowUp[]> {
  if ((await issuesAwaitingRelease(catalog, now())).length === 0) return [];
  const [newest] = await tracker.releases();
  if (!newest || newest.publishedAt < wholeSeconds(entry.releasesCheckedAt ?? installedAt)) return [];
  return [
    {
      job: { id: childId(job, "release"), installation: job.installation, repository: job.repository, kind: "release" },
    },
  ];
}

/** GitHub's times have no fraction, so what happens just after a time of ours can be stamped just before it. */
function wholeSeconds(time: string): string {
  return toTime(Math.floor(Date.parse(time) / 1000) * 1000);
}
