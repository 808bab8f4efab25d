// An accepted command is noted in its issue's record. One that was refused, or only replied to, changes no record, so
// it is noted here. Otherwise a catch-up would answer it a second time.
import * as z from "zod";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import { storedObject } from "../catalog/records/stored-object.ts";

const NAME = "commands";
const MOST_REMEMBERED = 1000;
const schema = storedObject({ answered: z.array(z.number()) });

/** The ids of the comments. */
export async function answeredCommands(database: Database, entry: RepositoryEntry): Promise<number[]> {
  return (await database.document(entry, NAME, schema).read())?.answered ?? [];
}

export async function noteAnswered(database: Database, entry: RepositoryEntry, comment: number): Promise<void> {
  await database
    .document(entry, NAME, schema)
    .update((stored) => ({ ...stored, answered: [...(stored?.answered ?? []), comment].slice(-MOST_REMEMBERED) }));
}
