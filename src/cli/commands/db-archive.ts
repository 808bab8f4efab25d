import { createWriteStream, statSync } from "node:fs";
import { realpath, rename, rm } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Database, RepositoryEntry } from "../../catalog/database.ts";
import { type ArchiveCounts, exportLines, importLines } from "../../history/archive.ts";
import { count } from "../../text/markdown.ts";
import { readJsonValues } from "../../tracker/file/json-values.ts";
import { fullName } from "../../tracker/names.ts";
import { findRepository, openDatabase, openReadOnly, reportDamage, type StoreOption } from "../context.ts";
import { note, ProblemNotes, print } from "../output/terminal.ts";

async function chosen(database: Database, name: string | undefined): Promise<RepositoryEntry[]> {
  if (name) return [(await findRepository(database, name)).entry];
  const all = await database.repositories();
  if (all.length === 0)
    throw new Error(`The store ${database.store.location} is empty: run \`inquest backfill\`, or check --store.`);
  return all;
}

export async function runExport(name: string | undefined, options: StoreOption & { output?: string }): Promise<void> {
  const database = await openReadOnly(options);
  const { output } = options;
  let [summary, isWhole] = ["", true];
  const lines = exportLines(database, await chosen(database, name), {
    onDamage(error) {
      isWhole = false;
      reportDamage(error);
    },
    onEnd(counts) {
      summary = `Exported ${describeCounts(counts)}`;
      if (output && !isWhole) {
        throw new Error(`${output} was not written: mend the damage first, or leave out --output to print the rest.`);
      }
    },
  });
  if (!output) {
    for await (const line of lines) await print(line);
    return note(`${summary}.`);
  }
  const text = Readable.from(lines).map((line: string) => `${line}\n`);
  const isFile = await writeWhole(output, [text, ...(output.endsWith(".gz") ? [createGzip()] : [])]);
  await (isFile ? print : note)(`${summary} to ${output}.`);
}

/** Replaces a file only once the new one is whole and on disk. Returns false for a pipe or a device, which cannot wait. */
async function writeWhole(output: string, streams: Readable[]): Promise<boolean> {
  const existing = statSync(output, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return pipeline([...streams, createWriteStream(output)]).then(() => false);
  const path = existing ? await realpath(output) : output;
  const partial = `${path}.${process.pid}.partial`;
  try {
    await pipeline([...streams, createWriteStream(partial, { flush: true, mode: existing?.mode })]);
    await rename(partial, path);
    return true;
  } finally {
    await rm(partial, { force: true });
  }
}

export async function runImport(file: string, options: StoreOption): Promise<void> {
  const database = await openDatabase(options);
  const problems = new ProblemNotes(file);
  const counts = await importLines(database, await readJsonValues(file), (problem) => problems.add(`${problem}.`));
  problems.end();
  await print(`Restored ${describeCounts(counts)} in ${database.store.location}.`);
  if (problems.count > 0) {
    throw new Error(
      "Not everything was restored: import a whole export, or run `inquest backfill OWNER/NAME` to read the rest from GitHub.",
    );
  }
}

function describeCounts({ repositories, issues }: ArchiveCounts): string {
  return `${count(issues, "issue")} of ${repositories} ${repositories === 1 ? "repository" : "repositories"}`;
}

export async function runReindex(name: string | undefined, options: StoreOption): Promise<void> {
  const database = await openDatabase(options);
  for (const entry of await chosen(database, name)) {
    const catalog = database.catalog(entry);
    const { index } = catalog;
    const missing = await catalog.noteMissing();
    if (missing.length > 0) {
      const name = fullName(entry);
      note(`${name}: no record is left of ${count(missing.length, "issue")}: run \`inquest backfill ${name}\`.`);
    }
    await index.rebuild();
    await print(`${fullName(entry)}: indexed ${count((await index.view()).size, "issue")}.`);
  }
}
