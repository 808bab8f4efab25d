import { pMapIterable } from "p-map";
import { toIndexEntry } from "../catalog/bugs/index-entry.ts";
import type { Summary } from "../catalog/bugs/summary.ts";
import type { IssueRecord } from "../catalog/records/record.ts";
import { STORE_CONCURRENCY } from "../catalog/records/records.ts";
import type { IndexEntry } from "../catalog/search/view.ts";
import { standingDuplicateMark } from "../evidence/authority.ts";
import { FixFinder } from "../fixes/find-fix.ts";
import type { Gap } from "../tracker/file/issue-file.ts";
import { RecordedTracker } from "../tracker/file/recorded.ts";
import { toTime } from "../tracker/time.ts";
import type { RepositoryName, Thread } from "../tracker/tracker.ts";
import type { RepositoryContext } from "../triage/context.ts";
import type { GatherOptions } from "../triage/gather/gather.ts";
import { recordReading } from "../triage/triage.ts";

export interface ImportCounts {
  issues: number;
  crashes: number;
  duplicates: number;
  fixes: number;
}

export interface ImportOptions extends Omit<RepositoryContext, "tracker"> {
  repository: RepositoryName;
  follow: boolean;
  /** Whether to analyse every text again, and with `follow` to fetch every log again. */
  full?: boolean;
  onProgress(counts: ImportCounts): void;
}

type ImportedThread = Thread & { gaps?: Gap[] };

/** As objects, entries take several times the memory that they do in the index. */
const INDEX_BATCH = 2500;

/** Records whole threads, as from a file of issues. Running it again writes only what differs. */
export async function importThreads(
  threads: AsyncIterable<ImportedThread>,
  options: ImportOptions,
): Promise<ImportCounts> {
  const { catalog, repository, follow, onProgress } = options;
  const tracker = new RecordedTracker({ ...repository, id: null });
  const context = { ...options, tracker };
  const fixes = new FixFinder(tracker);
  const gatherOptions = historyOptions(follow, options.full ? toTime(options.now()) : null);
  const record = async ({ issue, comments, gaps = [] }: ImportedThread): Promise<IssueRecord> => {
    const complete =
      comments.length >= issue.commentCount && !gaps.includes("comments") && !gaps.includes("later-comments");
    // A file tells how things stood at the issue's last change, not how they stand now.
    const reading = { issue, comments, complete, readAt: issue.updatedAt };
    const loaded = await catalog.records.load(issue.number);
    const findFix = (): ReturnType<FixFinder["find"]> => fixes.find(issue, comments);
    return (await recordReading(context, loaded, reading, { ...gatherOptions, findFix })).record;
  };

  const counts: ImportCounts = { issues: 0, crashes: 0, duplicates: 0, fixes: 0 };
  let batch: IndexEntry<Summary>[] = [];
  for await (const recorded of pMapIterable(threads, record, { concurrency: STORE_CONCURRENCY })) {
    const entry = toIndexEntry(recorded);
    batch.push(entry);
    counts.issues += 1;
    if (entry.content?.summary.crashes.length) counts.crashes += 1;
    if (standingDuplicateMark(recorded)) counts.duplicates += 1;
    if (recorded.fix) counts.fixes += 1;
    onProgress(counts);
    if (batch.length === INDEX_BATCH) {
      await catalog.index.absorb(batch);
      batch = [];
    }
  }
  await catalog.index.absorb(batch);
  await catalog.index.fold();
  return counts;
}

/** How the past is recorded: without the repository's settings, which are not at hand. */
export function historyOptions(follow: boolean, refetchBefore: string | null = null): GatherOptions {
  return { follow, refetchBefore, patterns: null };
}
