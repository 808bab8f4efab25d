import { type Database, type RepositoryEntry, repositoryEntrySchema } from "./database.ts";
import { DamagedDataError, StoredDocument } from "./records/stored-json.ts";

/**
 * Erases all that the store has of any other repository, and returns how many files that was. It goes by the files and
 * not by the list of repositories, so that data whose entry is lost or damaged goes too.
 */
export async function keepOnly({ store }: Database, own: RepositoryEntry): Promise<number> {
  const foreign: string[] = [];
  for await (const key of store.list("data/")) {
    if (!key.startsWith(`data/${own.key}/`)) foreign.push(key);
  }
  for await (const key of store.list("repositories/")) {
    const entry = await new StoredDocument(store, key, repositoryEntrySchema).read().catch(nullIfDamaged);
    if (entry?.key !== own.key) foreign.push(key);
  }
  for (const key of foreign) await store.delete(key);
  return foreign.length;
}

function nullIfDamaged(error: unknown): null {
  if (error instanceof DamagedDataError) return null;
  throw error;
}
