import { Database } from "../catalog/database.ts";
import type { Host } from "../config/host.ts";
import type { Store } from "../store/store.ts";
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
