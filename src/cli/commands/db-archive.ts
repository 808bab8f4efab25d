import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Database, RepositoryEntry } from "../../catalog/database.ts";
import { exportLines, importLines } from "../../history/archive.ts";
import { ReadError } from "../../logs/file.ts";
import { count } from "../../text/markdown.ts";
import { readLines } from "../../tracker/file/lines.ts";
import { fullName } from "../../tracker/names.ts";
import { findRepository, openDatabase, reportDamage, type StoreOption } from "../context.ts";
import { print } from "../output/terminal.ts";

async function chosen(database: Database, name: string | undefined): Promise<RepositoryEntry[]> {
  if (name) return [(await findRepository(database, name)).entry];
  const all = await database.repositories();
  if (all.length === 0)
    throw new Error(`The store ${database.store.location} is empty: run \`inquest backfill\`, or check --store.`);
  return all;
}

export async function runExport(name: string | undefined, options: StoreOption & { output?: string }): Promise<void> {
  const database = await openDatabase(options, "read");
  const lines = exportLines(database, await chosen(database, name), reportDamage);
  const { output } = options;
  if (!output) {
    for await (const line of lines) await print(line);
    return;
  }
  // An export that fails half-way must not take the place of the last good one.
  const partial = `${output}.partial`;
  const text = Readable.from(lines).map((line: string) => `${line}\n`);
  try {
    await pipeline([text, ...(output.endsWith(".gz") ? [createGzip()] : []), createWriteStream(partial)]);
    await rename(partial, output);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function runImport(file: string, options: StoreOption): Promise<void> {
  const database = await openDatabase(options, "write");
  const onProblem = (problem: string): void => reportDamage(new Error(`${file}: ${problem}.`));
  const { repositories, issues } = await importLines(database, linesUpToDamage(file), onProblem);
  await print(
    `Restored ${count(issues, "issue")} of ${repositories} ${repositories === 1 ? "repository" : "repositories"} in ${database.store.location}.`,
  );
}

/** What a cut-off gzip still holds is restored, and its missing last line then reports the cut. */
async function* linesUpToDamage(file: string): AsyncIterable<string> {
  try {
    yield* readLines(file);
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
  }
}

export async function runReindex(name: string | undefined, options: StoreOption): Promise<void> {
  const database = await openDatabase(options, "write");
  for (const entry of await chosen(database, name)) {
    const { index } = database.catalog(entry);
    await index.rebuild();
    await print(`${fullName(entry)}: indexed ${count((await index.view()).size, "issue")}.`);
  }
}
