import { pMapIterable } from "p-map";
import { indexEntryOf, type Summary } from "../catalog/bugs/summary.ts";
import { duplicateMarkOf, type IssueRecord } from "../catalog/records/record.ts";
import { STORE_CONCURRENCY } from "../catalog/records/records.ts";
import type { IndexEntry } from "../catalog/search/view.ts";
import { FixFinder } from "../fixes/find-fix.ts";
import { RecordedTracker } from "../tracker/file/recorded.ts";
import { toTime } from "../tracker/time.ts";
import type { RepositoryName, Thread } from "../tracker/tracker.ts";
import type { Workspace } from "../triage/context.ts";
import { recordReading } from "../triage/record/record.ts";
import { historyOptions } from "./options.ts";

export interface ImportCounts {
  issues: number;
  crashes: number;
  duplicates: number;
  fixes: number;
}

export interface ImportOptions extends Omit<Workspace, "tracker"> {
  repository: RepositoryName;
  follow: boolean;
  /** Whether to analyse every text again, and with `follow` to fetch every log again. */
  full?: boolean;
  onProgress(counts: ImportCounts): void;
}

const INDEX_BATCH = 10_000;

/** Records whole threads, as from a file of issues. Running it again writes only what differs. */
export async function importThreads(threads: AsyncIterable<Thread>, options: ImportOptions): Promise<ImportCounts> {
  const { catalog, repository, follow, onProgress } = options;
  const tracker = new RecordedTracker({ ...repository, id: null });
  const workspace = { ...options, tracker };
  const fixes = new FixFinder(tracker);
  const recordOptions = historyOptions(follow, options.full ? toTime(options.now()) : null);
  const record = async ({ issue, comments }: Thread): Promise<IssueRecord> => {
    // A file tells how things stood at the issue's last change, not how they stand now.
    const reading = { issue, comments, complete: comments.length >= issue.commentCount, readAt: issue.updatedAt };
    const loaded = await catalog.records.load(issue.number);
    const findFix = (): ReturnType<FixFinder["find"]> => fixes.find(issue, comments);
    return (await recordReading(workspace, loaded, reading, { ...recordOptions, findFix })).record;
  };

  const counts: ImportCounts = { issues: 0, crashes: 0, duplicates: 0, fixes: 0 };
  let batch: IndexEntry<Summary>[] = [];
  for await (const recorded of pMapIterable(threads, record, { concurrency: STORE_CONCURRENCY })) {
    const entry = indexEntryOf(recorded);
    batch.push(entry);
    counts.issues += 1;
    if (entry.content?.summary.crashes.length) counts.crashes += 1;
    if (duplicateMarkOf(recorded)) counts.duplicates += 1;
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
