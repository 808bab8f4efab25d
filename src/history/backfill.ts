import { isDeepStrictEqual } from "node:util";
import { group } from "d3-array";
import pMap from "p-map";
import * as z from "zod";
import { issueNumbers } from "../catalog/bugs/bugs.ts";
import { toIndexEntry } from "../catalog/bugs/index-entry.ts";
import { KEYS } from "../catalog/bugs/summary.ts";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import { FORMAT, type IssueRecord } from "../catalog/records/record.ts";
import type { Loaded } from "../catalog/records/records.ts";
import type { StoredDocument } from "../catalog/records/stored-json.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import { FixFinder } from "../fixes/find-fix.ts";
import { ANALYSIS_VERSION, FIRST_ANALYSIS_VERSION } from "../model/facts.ts";
import { toTime } from "../tracker/time.ts";
import type { Issue } from "../tracker/tracker.ts";
import type { RepositoryContext } from "../triage/context.ts";
import type { GatherOptions } from "../triage/gather/gather.ts";
import { forgetIssue } from "../triage/record/forget.ts";
import { noteReleases } from "../triage/record/record.ts";
import { recordReading } from "../triage/triage.ts";
import { historyOptions } from "./import-threads.ts";

export const checkpointSchema = storedObject({
  format: z.literal(FORMAT),
  /** Counts the runs, from 1. */
  run: z.number(),
  phase: z.enum(["issues", "comments", "fixes", "done"]),
  /** The version of the analysis that this run began with. */
  analysis: z.number().default(FIRST_ANALYSIS_VERSION),
  /** When a full run began. It fetches again every log that is older. Null for any other run. */
  refetchBefore: z.string().nullable().default(null),
  /** This run reads what changed from then on. */
  since: z.string().nullable(),
  /** The latest change to an issue that has been seen, by GitHub's clock. The next run starts there. */
  latest: z.string().nullable(),
  /** The tracker's place in its list. */
  cursor: z.string().nullable(),
  /** The last issue whose fix was looked up. */
  lookedUpTo: z.number(),
  issues: z.number(),
  comments: z.number(),
  fixes: z.number(),
  /** How many more of each the run expects. */
  commentsExpected: z.number(),
  fixesLeft: z.number(),
});

export type Checkpoint = z.infer<typeof checkpointSchema>;

export function checkpointIn(database: Database, entry: RepositoryEntry): StoredDocument<Checkpoint> {
  return database.document(entry, "backfill", checkpointSchema);
}

const PARALLEL_ISSUES = 8;
const FIXES_PER_STEP = 50;
/** A step starts nothing new after this long, so that a page full of slow logs fits in one run of a Lambda. */
const STEP_MS = 120_000;

/** A run reads what changed since the last, unless it is a full one or the analysis has changed. */
function runAfter(last: Checkpoint | null, refetchBefore: string | null): Checkpoint {
  const since = last && !refetchBefore && !isOfOldAnalysis(last) ? last.latest : null;
  const counts = { lookedUpTo: 0, issues: 0, comments: 0, fixes: 0, commentsExpected: 0, fixesLeft: 0 };
  const start = { phase: "issues", since, latest: since, cursor: null, ...counts } as const;
  return { ...last, format: FORMAT, run: (last?.run ?? 0) + 1, analysis: ANALYSIS_VERSION, refetchBefore, ...start };
}

function isOfOldAnalysis({ analysis }: Checkpoint): boolean {
  return analysis < ANALYSIS_VERSION;
}

/**
 * Imports a repository's history from GitHub in short steps, each of which may be repeated: first the issues, then the
 * comments, a hundred to a request, and then the fixes of those that have a crash. It writes nothing to GitHub.
 */
export class Backfill {
  readonly #context: RepositoryContext;
  readonly #checkpoint: StoredDocument<Checkpoint>;
  readonly #fixes: FixFinder;

  constructor(database: Database, entry: RepositoryEntry, context: Omit<RepositoryContext, "catalog">) {
    this.#context = { ...context, catalog: database.catalog(entry) };
    this.#checkpoint = checkpointIn(database, entry);
    this.#fixes = new FixFinder(context.tracker);
  }

  /** Reads every record, so that the next run also restores damaged and missing ones that nothing has met yet. */
  async findLost(): Promise<void> {
    const { catalog } = this.#context;
    await catalog.noteMissing();
    for await (const _ of catalog.records.all(() => {}));
  }

  /** Takes up an unfinished run, or starts one. A full run reads every issue again, and fetches every log again. */
  begin({ full = false }: { full?: boolean } = {}): Promise<Checkpoint> {
    return this.#checkpoint.update((last) => {
      const canResume = last && last.phase !== "done" && !isOfOldAnalysis(last) && (!full || last.refetchBefore);
      return canResume ? last : runAfter(last, full ? toTime(this.#context.now()) : null);
    });
  }

  /** Does the next piece of work, and saves its place. It stops early when `mustPause` says so. */
  async step(mustPause: () => boolean = () => false): Promise<Checkpoint> {
    const saved = await this.#checkpoint.read();
    const from = saved && !isOfOldAnalysis(saved) ? saved : await this.begin();
    if (from.phase === "done") return from;
    const deadline = this.#context.now() + STEP_MS;
    const isLate = (): boolean => this.#context.now() > deadline;
    const steps = {
      issues: () => this.#readIssues(from, isLate),
      comments: () => this.#readComments(from, isLate),
      fixes: () => this.#lookUpFixes(from, () => isLate() || mustPause()),
    };
    const next = await steps[from.phase]();
    // Another backfill may have gone further, or begun a new run. This step's work is stored, so only its place gives way.
    return this.#checkpoint.update((current) => (!current || isDeepStrictEqual(current, from) ? next : current));
  }

  async #readIssues(from: Checkpoint, isLate: () => boolean): Promise<Checkpoint> {
    const { tracker, catalog, now } = this.#context;
    const readAt = toTime(now());
    const { items, next } = await tracker.issuePage(from);
    const isWhole = await this.#recordEach(items, isLate, async (issue) => {
      const loaded = await catalog.records.load(issue.number);
      if (mayHaveLostComment(loaded.record, issue)) return this.#recordThread(loaded, issue, readAt, from);
      const reading = { issue, comments: [], complete: issue.commentCount === 0, readAt };
      return recordReading(this.#context, loaded, reading, gatherOptions(from));
    });
    if (!isWhole) return from;
    return {
      ...from,
      phase: next ? "issues" : "comments",
      cursor: next,
      latest: [from.latest ?? [], ...items.map(({ updatedAt }) => updatedAt)].flat().sort().at(-1) ?? null,
      issues: from.issues + items.length,
      commentsExpected: from.commentsExpected + items.reduce((sum, { commentCount }) => sum + commentCount, 0),
    };
  }

  async #readComments(from: Checkpoint, isLate: () => boolean): Promise<Checkpoint> {
    const { tracker, catalog, now } = this.#context;
    const readAt = toTime(now());
    const { items, next } = await tracker.commentPage(from);
    const byIssue = group(items, (comment) => comment.issue);
    const isWhole = await this.#recordEach([...byIssue], isLate, async ([number, comments]) => {
      const reading = { issue: null, comments, complete: false, readAt };
      return recordReading(this.#context, await catalog.records.load(number), reading, gatherOptions(from));
    });
    return isWhole
      ? { ...from, phase: next ? "comments" : "fixes", cursor: next, comments: from.comments + items.length }
      : from;
  }

  /**
   * Reads again each closed report of a crash, for its fix; each issue with a log whose host had failed; and each that
   * still has an old analysis, because the lists did not hold it or because it was restored from an old export. Issues
   * whose record was lost come before all of these, since they may belong to any bug.
   */
  async #lookUpFixes(from: Checkpoint, mustStop: () => boolean): Promise<Checkpoint> {
    const { catalog } = this.#context;
    const bugs = await catalog.bugs();
    const lost = await catalog.records.lost.list();
    if (lost.length > 0) return this.#readLost(from, lost, mustStop);
    const unchecked = bugs
      .all()
      .flatMap(issueNumbers)
      .filter((number) => bugs.view.summary(number)?.state === "closed" && !bugs.view.summary(number)?.fixChecked);
    const flagged = [KEYS.awaitsRelease, KEYS.retry, KEYS.oldAnalysis].flatMap((key) => bugs.view.withKey(key));
    const pending = [...new Set([...unchecked, ...flagged])]
      .filter((number) => number > from.lookedUpTo)
      .sort((a, b) => a - b);
    const done: number[] = [];
    // One at a time: GitHub's secondary limit counts concurrent requests.
    const lookUp = (number: number): Promise<Loaded> => {
      done.push(number);
      return this.#readAgain(number, from);
    };
    await this.#recordEach(pending.slice(0, FIXES_PER_STEP), () => done.length > 0 && mustStop(), lookUp, 1);
    if (done.length > 0) await noteReleases(catalog, await this.#fixes.releasedVersions());
    const fixesLeft = pending.length - done.length;
    const lookedUpTo = done.at(-1) ?? from.lookedUpTo;
    return { ...from, phase: fixesLeft > 0 ? "fixes" : "done", lookedUpTo, fixes: from.fixes + done.length, fixesLeft };
  }

  async #readLost(from: Checkpoint, lost: number[], mustStop: () => boolean): Promise<Checkpoint> {
    const { catalog } = this.#context;
    let done = 0;
    for (const number of lost.slice(0, FIXES_PER_STEP)) {
      if (done > 0 && mustStop()) break;
      const { record } = await catalog.records.outrank(await this.#readAgain(number, from));
      await catalog.publish(record);
      await catalog.records.lost.remove(number);
      done += 1;
    }
    return { ...from, issues: from.issues + done };
  }

  async #readAgain(number: number, run: Checkpoint): Promise<Loaded> {
    const { tracker, catalog, now } = this.#context;
    const readAt = toTime(now());
    const [issue, loaded] = await Promise.all([tracker.issue(number), catalog.records.load(number)]);
    return issue ? this.#recordThread(loaded, issue, readAt, run) : forgetIssue(catalog, number, readAt);
  }

  async #recordThread(loaded: Loaded, issue: Issue, readAt: string, run: Checkpoint): Promise<Loaded> {
    const comments = issue.commentCount > 0 ? await this.#context.tracker.comments(issue.number) : [];
    const findFix = run.phase === "fixes" ? () => this.#fixes.find(issue, comments) : undefined;
    return recordReading(
      this.#context,
      loaded,
      { issue, comments, complete: true, readAt },
      { ...gatherOptions(run), findFix },
    );
  }

  /** Records items until it must stop, indexes what it has, and returns whether that was all of them. */
  async #recordEach<Item>(
    items: Item[],
    mustStop: () => boolean,
    record: (item: Item) => Promise<Loaded>,
    concurrency = PARALLEL_ISSUES,
  ): Promise<boolean> {
    const records: IssueRecord[] = [];
    const failures: unknown[] = [];
    // After a failure those under way are awaited: left behind on Lambda, they would freeze, and wake with their time up.
    const recordOne = async (item: Item): Promise<void> => {
      if (failures.length > 0 || mustStop()) return;
      await record(item).then(
        (loaded) => records.push(loaded.record),
        (error: unknown) => failures.push(error),
      );
    };
    await pMap(items, recordOne, { concurrency });
    // Also after a rate limit, so that the look-ups made before it are not made again.
    await this.#context.catalog.index.absorb(records.filter(({ revision }) => revision > 0).map(toIndexEntry));
    if (failures.length > 0) throw failures[0];
    return records.length === items.length;
  }
}

function gatherOptions({ refetchBefore }: Checkpoint): GatherOptions {
  return historyOptions(true, refetchBefore);
}

/** A deleted comment is in no list of changes, so a changed issue that owes something to its comments is read whole. */
function mayHaveLostComment({ issue: stored, posts, marks }: IssueRecord, issue: Issue): boolean {
  const owesToComments = posts.length > 1 || marks.length > 0;
  const hasChanged =
    stored !== null && (stored.updatedAt < issue.updatedAt || stored.commentCount > issue.commentCount);
  return owesToComments && hasChanged && issue.commentCount > 0;
}
