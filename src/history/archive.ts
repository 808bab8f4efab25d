import pMap from "p-map";
import { z } from "zod";
import { type Database, type RepositoryEntry, repositoryEntrySchema } from "../catalog/database.ts";
import { FORMAT, type IssueRecord, recordSchema, toStoredRecord } from "../catalog/records/record.ts";
import { STORE_CONCURRENCY } from "../catalog/records/records.ts";
import { checkJson, type DamagedDataError, NewerFormatError } from "../catalog/records/stored-json.ts";
import { CHECKPOINT_NAME, checkpointSchema } from "./backfill.ts";

/** One line of an export. Each repository's line comes before its issues, and `end` shows that the file is whole. */
const lineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("repository"), repository: z.unknown(), backfill: z.unknown() }),
  z.object({ type: z.literal("issue"), record: z.unknown() }),
  z.object({ type: z.literal("end"), format: z.number(), issues: z.number() }),
]);

const BATCH = 500;

/** The lines of an export: all that cannot be derived. The index is left out, and rebuilt by the import. */
export async function* exportLines(
  database: Database,
  entries: RepositoryEntry[],
  onDamage: (error: DamagedDataError) => void,
): AsyncIterable<string> {
  let issues = 0;
  for (const repository of entries) {
    const backfill = await database.document(repository, CHECKPOINT_NAME, checkpointSchema).read();
    yield JSON.stringify({ type: "repository", repository, backfill });
    for await (const record of database.catalog(repository).records.all(onDamage)) {
      issues += 1;
      yield JSON.stringify({ type: "issue", record: toStoredRecord(record) });
    }
  }
  yield JSON.stringify({ type: "end", format: FORMAT, issues });
}

/** Restores an export. A bad line goes to `onProblem`, and the rest is still restored. Newer records in the store stay. */
export async function importLines(
  database: Database,
  lines: AsyncIterable<string>,
  onProblem: (problem: string) => void,
): Promise<{ repositories: number; issues: number }> {
  const restored: RepositoryEntry[] = [];
  let target: RepositoryEntry | null = null;
  let batch: IssueRecord[] = [];
  let [lineNumber, issues, isWhole] = [0, 0, false];
  const flush = async (): Promise<void> => {
    if (target) await restoreRecords(database, target, batch);
    issues += batch.length;
    batch = [];
  };

  for await (const text of lines) {
    lineNumber += 1;
    if (!text.trim()) continue;
    const line = parseLine(text);
    if (line.type === "bad") {
      onProblem(`line ${lineNumber}: ${line.problem}`);
      // The issues that follow belong to a repository that could not be read, not to the one before it.
      if (!text.startsWith('{"type":"issue"')) await flush().then(() => (target = null));
    } else if (line.type === "issue") {
      if (target) batch.push(line.record);
      else onProblem(`line ${lineNumber}: an issue with no repository before it`);
      if (batch.length === BATCH) await flush();
    } else {
      await flush();
      isWhole = line.type === "end";
      target = line.type === "repository" ? await restoreRepository(database, line) : null;
      if (target) restored.push(target);
    }
  }
  await flush();
  if (!isWhole) onProblem("the file has no closing line, so it is cut short or not an export");
  for (const entry of restored) await database.catalog(entry).index.rebuild();
  return { repositories: restored.length, issues };
}

type RepositoryLine = {
  type: "repository";
  repository: RepositoryEntry;
  backfill: z.infer<typeof checkpointSchema> | null;
};
type Line =
  RepositoryLine | { type: "issue"; record: IssueRecord } | { type: "end" } | { type: "bad"; problem: string };

function parseLine(text: string): Line {
  try {
    const line = lineSchema.parse(JSON.parse(text.trim()));
    if (line.type === "end") return line;
    if (line.type === "issue") return { type: "issue", record: checkJson("The export", line.record, recordSchema) };
    const repository = checkJson("The export", line.repository, repositoryEntrySchema);
    return {
      type: "repository",
      repository,
      backfill: checkJson("The export", line.backfill, checkpointSchema.nullable()),
    };
  } catch (error) {
    if (error instanceof NewerFormatError) throw error;
    return { type: "bad", problem: "not a line of an export" };
  }
}

async function restoreRepository(
  database: Database,
  { repository, backfill }: RepositoryLine,
): Promise<RepositoryEntry> {
  const entry = await database.findOrAdd(repository, repository.installation);
  if (backfill)
    await database.document(entry, CHECKPOINT_NAME, checkpointSchema).update((stored) => stored ?? backfill);
  // Jobs are not exported, so no import is under way here.
  return database.updateEntry(entry, { installedAt: entry.installedAt ?? repository.installedAt });
}

async function restoreRecords(database: Database, entry: RepositoryEntry, batch: IssueRecord[]): Promise<void> {
  const { records } = database.catalog(entry);
  const restore = async (record: IssueRecord): Promise<void> => {
    await records.update(await records.load(record.number), (stored) => merged(stored, record));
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
  return { ...later, verdicts: [...unseen, ...stored.verdicts], bot: { ...bot, handled } };
}
