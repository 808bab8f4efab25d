import pMap from "p-map";
import * as z from "zod";
import { type Database, type RepositoryEntry, repositoryEntrySchema } from "../catalog/database.ts";
import { FORMAT, type IssueRecord, recordSchema, toStoredRecord } from "../catalog/records/record.ts";
import { STORE_CONCURRENCY } from "../catalog/records/records.ts";
import { checkJson, type DamagedDataError, NewerFormatError } from "../catalog/records/stored-json.ts";
import { upgradeRecord } from "../catalog/records/upgrade.ts";
import { firstDistinct } from "../model/caps.ts";
import { count } from "../text/markdown.ts";
import { describePlace, type JsonEntry } from "../tracker/file/json-values.ts";
import { type Checkpoint, checkpointIn, checkpointSchema } from "./backfill.ts";

/** One line of an export. Each repository's line comes before its issues, and `end` shows that the file is whole. */
const lineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("repository"), repository: z.unknown(), backfill: z.unknown() }),
  z.object({ type: z.literal("issue"), record: z.unknown() }),
  z.object({
    type: z.literal("end"),
    format: z.number(),
    issues: z.number(),
    /** By repository key, the issues that a backfill has still to read again. */
    lost: z.record(z.string(), z.array(z.int().positive())).default({}),
  }),
]);

type EndLine = Extract<z.infer<typeof lineSchema>, { type: "end" }>;
type RepositoryLine = { type: "repository"; repository: RepositoryEntry; backfill: Checkpoint | null };
type Line = RepositoryLine | { type: "issue"; record: IssueRecord } | EndLine;

export interface ArchiveCounts {
  repositories: number;
  issues: number;
}

const BATCH = 500;
// {"type":"issue","record":{"format":1,"numb
const ISSUE_LINE_START = /^\{\s*"type":\s*"issue"/;

/** The lines of an export: all that cannot be derived. The index is left out, and rebuilt by the import. */
export async function* exportLines(
  database: Database,
  entries: RepositoryEntry[],
  { onDamage, onEnd }: { onDamage(error: DamagedDataError): void; onEnd(counts: ArchiveCounts): void },
): AsyncIterable<string> {
  let issues = 0;
  const lost: EndLine["lost"] = {};
  for (const repository of entries) {
    const catalog = database.catalog(repository);
    const backfill = await checkpointIn(database, repository).read();
    yield JSON.stringify({ type: "repository", repository, backfill });
    for await (const record of catalog.records.all(onDamage)) {
      issues += 1;
      yield JSON.stringify({ type: "issue", record: toStoredRecord(record) });
    }
    await catalog.noteMissing();
    const numbers = await catalog.records.lost.list();
    if (numbers.length > 0) lost[repository.key] = numbers;
  }
  yield JSON.stringify({ type: "end", format: FORMAT, issues, ...(Object.keys(lost).length > 0 && { lost }) });
  onEnd({ repositories: entries.length, issues });
}

/** A repository that is being restored. */
interface Target extends RepositoryLine {
  entry: RepositoryEntry;
  /** Whether the store's own backfill has gone past the export, and so would never bring a restored record up to date. */
  isPastExport: boolean;
}

/**
 * Restores an export, or several in a row. A bad line goes to `onProblem`, and the rest is still restored. Newer records
 * in the store stay. A checkpoint tells a backfill what it need not read, so it is restored last, and only if all else was.
 */
export async function importLines(
  database: Database,
  lines: AsyncIterable<JsonEntry>,
  onProblem: (problem: string) => void,
): Promise<ArchiveCounts> {
  const targets: Target[] = [];
  const lost: EndLine["lost"] = {};
  let target: Target | null = null;
  let batch: IssueRecord[] = [];
  let [issues, issuesAtLastEnd, isClosed, isWhole] = [0, 0, false, true];
  const fail = (problem: string): void => {
    isWhole = false;
    onProblem(problem);
  };
  const flush = async (): Promise<void> => {
    if (target) await restoreRecords(database, target, batch);
    issues += batch.length;
    batch = [];
  };

  for await (const entry of lines) {
    const line = "json" in entry ? parseLine(entry.json) : null;
    if (line?.type === "issue") {
      if (target) batch.push(line.record);
      else fail(`${describePlace(entry)}: an issue with no repository before it`);
      if (batch.length === BATCH) await flush();
      continue;
    }
    if (!line) {
      fail(`${describePlace(entry)}: ${"problem" in entry ? entry.problem : "not a line of an export"}`);
      // After any other bad line, the issues may belong to a repository that could not be read.
      if (ISSUE_LINE_START.test("json" in entry ? JSON.stringify(entry.json) : (entry.text ?? ""))) continue;
    }
    await flush();
    target = line?.type === "repository" ? await restoreRepository(database, line) : null;
    if (target) targets.push(target);
    if (line) isClosed = line.type === "end";
    if (line?.type !== "end") continue;
    const found = issues - issuesAtLastEnd;
    if (found !== line.issues) fail(`the export was written with ${count(line.issues, "issue")}, and gave ${found}`);
    issuesAtLastEnd = issues;
    Object.assign(lost, line.lost);
  }
  await flush();
  if (!isClosed) fail("the file has no closing line, so it is cut short or not an export");
  for (const { entry, repository, backfill } of targets) {
    const catalog = database.catalog(entry);
    for (const number of lost[repository.key] ?? []) await catalog.records.lost.add(number);
    await catalog.noteMissing();
    await catalog.index.rebuild();
    if (isWhole && backfill) await checkpointIn(database, entry).update((stored) => stored ?? backfill);
  }
  return { repositories: new Set(targets.map(({ entry }) => entry.key)).size, issues };
}

function parseLine(json: unknown): Line | null {
  try {
    const line = checkJson("The export", json, lineSchema);
    if (line.type === "end") return line;
    if (line.type === "issue")
      return { type: "issue", record: upgradeRecord(checkJson("The export", line.record, recordSchema)) };
    return {
      type: "repository",
      repository: checkJson("The export", line.repository, repositoryEntrySchema),
      backfill: checkJson("The export", line.backfill, checkpointSchema.nullable()),
    };
  } catch (error) {
    if (error instanceof NewerFormatError) throw error;
    return null;
  }
}

async function restoreRepository(database: Database, line: RepositoryLine): Promise<Target> {
  const { repository, backfill } = line;
  const found = await database.findOrAdd(repository, repository.installation);
  // Jobs are not exported, so no import is under way here.
  const entry = await database.updateEntry(found, { installedAt: found.installedAt ?? repository.installedAt });
  const stored = await checkpointIn(database, entry).read();
  return { ...line, entry, isPastExport: stored?.phase === "done" && (stored.latest ?? "") > (backfill?.latest ?? "") };
}

async function restoreRecords(database: Database, target: Target, batch: IssueRecord[]): Promise<void> {
  const { records } = database.catalog(target.entry);
  const restore = async (record: IssueRecord): Promise<void> => {
    const loaded = await records.load(record.number);
    if (!loaded.blob && record.issue && target.isPastExport) await records.lost.add(record.number);
    await records.update(loaded, (stored) => merged(stored, record));
  };
  await pMap(batch, restore, { concurrency: STORE_CONCURRENCY });
}

/** The later reading, with the verdicts of both and the bot's state from wherever it has acted. */
function merged(stored: IssueRecord, exported: IssueRecord): IssueRecord {
  if (stored.revision === 0) return exported;
  const timeOf = ({ issue, readAt }: IssueRecord): number => Date.parse(issue?.updatedAt ?? readAt ?? "") || 0;
  const later = timeOf(exported) > timeOf(stored) ? exported : stored;
  if (!later.issue && later.readAt) return later;
  const unseen = exported.verdicts.filter(({ comment }) => !stored.bot.handled.includes(comment));
  const handled = [...new Set([...stored.bot.handled, ...exported.bot.handled])];
  const bot =
    stored.bot.comment === null && stored.bot.commentInputs === null && stored.bot.handled.length === 0
      ? exported.bot
      : stored.bot;
  const laterVerdicts = firstDistinct(
    [...stored.laterVerdicts, ...exported.laterVerdicts],
    (each) => JSON.stringify(each),
    Infinity,
  );
  return { ...later, verdicts: [...unseen, ...stored.verdicts], laterVerdicts, bot: { ...bot, handled } };
}
