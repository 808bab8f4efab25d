import type { RepositoryEntry } from "../catalog/database.ts";
import { Database } from "../catalog/database.ts";
import type { Host } from "../config/host.ts";
import type { Store } from "../store/store.ts";
import { toTime } from "../tracker/time.ts";
import type { Installations } from "../tracker/tracker.ts";
import type { Log } from "./log.ts";

/** What jobs work with. */
export interface Services {
  database: Database;
  installations: Installations;
  host: Host;
  now: () => number;
  log: Log;
}

export function openDatabase(store: Store, log: Log): Database {
  return new Database(store, (error) => log.error({ error: error.message }, "Record left out of the index"));
}

/** When the bot came to the repository. If no webhook said, GitHub is asked once. */
export async function findInstalledAt(
  installation: number,
  entry: RepositoryEntry,
  { database, installations, now }: Services,
): Promise<string> {
  if (entry.installedAt) return entry.installedAt;
  const installedAt = (await installations.createdAt(installation)) ?? toTime(now());
  await database.updateEntry(entry, { installedAt });
  return installedAt;
}
