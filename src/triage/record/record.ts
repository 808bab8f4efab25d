import { collectEvidence } from "../../catalog/records/evidence.ts";
import {
  blankRecord,
  hasOldAnalysis,
  type IssueRecord,
  type LinkedLog,
  type Post,
} from "../../catalog/records/record.ts";
import type { Loaded } from "../../catalog/records/records.ts";
import { searchTerms } from "../../catalog/search/terms.ts";
import type { Terms } from "../../catalog/search/view.ts";
import type { Fix } from "../../fixes/fix.ts";
import { mergeFixes } from "../../fixes/status.ts";
import { redact } from "../../logs/secrets/scanner.ts";
import type { LogLink } from "../../sources/links.ts";
import type { Comment, Issue } from "../../tracker/tracker.ts";
import { readMarks } from "../analyze/marks.ts";
import type { Pattern } from "../analyze/patterns.ts";
import { readPosts } from "../analyze/posts.ts";
import type { RepositoryContext } from "../context.ts";
import { cappedUntil, spend } from "../gather/hourly-cap.ts";
import { fetchLogs, unfollowedLog, type WantedLog } from "../gather/logs.ts";
import { isStale, linksWithinLimit, mergeLogs, overlay, type Reading, toHeader } from "../gather/reading.ts";

export interface RecordOptions {
  /** Whether links are fetched at all. */
  follow: boolean;
  /** Null where the repository's settings are not at hand: what the record says of patterns then stands. */
  patterns: Pattern[] | null;
  isMaintainer(comment: Comment): Promise<boolean>;
  /** Looks up a closed issue's fix. Without it, the look-up is left for later. */
  findFix?: (issue: Issue) => Promise<Fix | null>;
  /** Analyse every text again, and fetch again each log that was last fetched before this time. */
  refetchBefore?: string | null;
  /** Whether new downloads count against the hourly cap. */
  capped?: boolean;
  /** Whether the issue is known to be newer than the installation. */
  sinceInstallation?: boolean;
}

/** Gathers and analyses what a reading holds, and records it. Maintainers' verdicts and the bot's state are kept. */
export async function recordReading(
  context: RepositoryContext,
  loaded: Loaded,
  reading: Reading,
  options: RecordOptions,
): Promise<Loaded> {
  const { catalog, host, tracker } = context;
  const { record: stored } = loaded;
  const { issue, comments } = reading;
  const markSinceInstallation = (record: IssueRecord): IssueRecord =>
    options.sinceInstallation && !record.bot.sinceInstallation
      ? { ...record, bot: { ...record.bot, sinceInstallation: true } }
      : record;
  if (isStale(reading, stored)) return catalog.records.update(loaded, markSinceInstallation);

  const afresh = stored.bot.refetchPending && reading.complete && options.follow;
  const isFull = Boolean(options.refetchBefore);
  const read = readPosts(issue, comments, {
    host,
    patterns: options.patterns,
    stored: stored.posts,
    afresh: afresh || isFull,
  });
  const { posts } = read;
  const keys = linksWithinLimit(overlay(reading, stored.posts, posts), host.limits.links);
  const { logs, spends } = await gatherLogs(context, wantedLogs(keys, read.links, stored), stored, afresh, options);
  const marks = await readMarks(comments, { ...options, repository: tracker.repository, stored: stored.marks });
  const fix = issue?.state === "closed" ? await options.findFix?.(issue) : undefined;

  return catalog.records.update(loaded, (current) => {
    if (isStale(reading, current)) return markSinceInstallation(current);
    const allPosts = overlay(reading, current.posts, posts);
    const next: IssueRecord = {
      ...current,
      ...fixState(current, issue, fix, tracker.repository.id !== null),
      issue: issue ? { ...current.issue, ...toHeader(issue) } : current.issue,
      readAt: reading.complete ? reading.readAt : current.readAt,
      posts: allPosts,
      logs: mergeLogs(linksWithinLimit(allPosts, host.limits.links), current.logs, logs),
      marks: overlay(reading, current.marks, marks),
      bot: {
        ...current.bot,
        refetchPending: current.bot.refetchPending && !afresh,
        quietSince: quietSince(current, reading, posts, isFull),
        downloadTimes: spends ? spend(current.bot.downloadTimes, context.now()) : current.bot.downloadTimes,
      },
    };
    const [before, after] = [current.posts[0], allPosts[0]];
    const isSameBody = before?.digest === after?.digest && before?.analysis === after?.analysis;
    const isSameText = logs.length === 0 && isSameBody && !afresh && !isFull;
    return markSinceInstallation(issue && !isSameText ? { ...next, terms: issueTerms(issue, next) } : next);
  });
}

/** Empties the record of an issue that was deleted or transferred. What is left keeps older readings out. */
export function forgetIssue(
  { catalog }: Pick<RepositoryContext, "catalog">,
  loaded: Loaded,
  readAt: string,
): Promise<Loaded> {
  return catalog.records.update(loaded, (current) => ({ ...blankRecord(current.number), readAt }));
}

/** Starts the bot's silence when old text is analysed again, and ends it when somebody adds evidence. */
function quietSince(record: IssueRecord, { comments }: Reading, posts: Post[], isFull: boolean): string | null {
  const { bot, issue } = record;
  const hasSaidNothing = bot.comment === null && bot.commentInputs === null;
  // A log that is still to be tried again is a first answer that the bot still owes.
  const startsNow = (isFull || hasOldAnalysis(record)) && hasSaidNothing && !record.logs.some((log) => log.retryAt);
  const since = bot.quietSince ?? (startsNow && issue ? issue.updatedAt : null);
  if (since === null) return null;
  const isNews = ({ comment, digest }: Post): boolean =>
    comment === null
      ? digest !== record.posts[0]?.digest
      : comments.some(({ id, updatedAt }) => id === comment && updatedAt > since);
  return posts.some(isNews) ? null : since;
}

function wantedLogs(keys: string[], links: Map<string, LogLink>, stored: IssueRecord): WantedLog[] {
  return keys.flatMap((key) => {
    const link = links.get(key);
    return link ? { key, link, stored: stored.logs.find((log) => log.key === key) } : [];
  });
}

/** Fetches the links that are new or due, unless the hourly cap puts them off. */
async function gatherLogs(
  { host, now }: RepositoryContext,
  wanted: WantedLog[],
  { bot }: IssueRecord,
  afresh: boolean,
  { follow, capped = false, patterns, refetchBefore }: RecordOptions,
): Promise<{ logs: LinkedLog[]; spends: boolean }> {
  if (!follow)
    return { logs: wanted.filter((log) => !log.stored).map((log) => unfollowedLog(log, null)), spends: false };
  const due = wanted.filter(({ stored }) => {
    if (afresh || !stored || (refetchBefore && (stored.fetchedAt ?? "") < refetchBefore)) return true;
    return stored.retryAt ? Date.parse(stored.retryAt) <= now() : stored.attempts === 0;
  });
  // A download that was put off still counts when its turn comes, whichever event brings the turn.
  const counted = afresh ? [] : due.filter(({ stored }) => (stored?.retryAt ? stored.attempts === 0 : capped));
  const until = counted.length > 0 ? cappedUntil(bot.downloadTimes, now()) : null;
  const putOff = until ? counted : [];
  const fetched = await fetchLogs(
    due.filter((log) => !putOff.includes(log)),
    { host, now, patterns },
  );
  return {
    logs: [...fetched, ...putOff.map((log) => unfollowedLog(log, until))],
    spends: counted.length > putOff.length,
  };
}

function fixState(
  current: IssueRecord,
  issue: Issue | null,
  found: Fix | null | undefined,
  isFromGitHub: boolean,
): Pick<IssueRecord, "fix" | "fixChecked"> {
  if (found !== undefined && isFromGitHub) return { fix: found, fixChecked: true };
  // A file has no changelog and no pull requests, so it can only add to what is known, and the look-up is still owed.
  if (found) return { fix: mergeFixes([found, current.fix]), fixChecked: false };
  if (issue?.state === "open") return { fix: null, fixChecked: false };
  const isUnchanged = !issue || issue.updatedAt === current.issue?.updatedAt;
  return { fix: current.fix, fixChecked: current.fixChecked && isUnchanged };
}

export function issueTerms(issue: Pick<Issue, "title" | "body">, record: IssueRecord): Terms {
  // The body alone, so that the terms are the same whether or not the comments have been read yet.
  const { facts, crashes } = collectEvidence({ ...record, posts: record.posts.slice(0, 1) });
  return searchTerms({
    title: redact(issue.title),
    body: redact(issue.body),
    facts: [
      ...facts.errors.filter(({ symptom }) => !symptom).map(({ summary }) => summary),
      ...facts.resourceTypes,
      ...crashes.flatMap(({ crash }) => [crash.message, crash.culprit?.function ?? ""]),
    ],
  });
}
