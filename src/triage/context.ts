import type { Catalog } from "../catalog/catalog.ts";
import type { Database } from "../catalog/database.ts";
import type { Host } from "../config/host.ts";
import type { Tracker } from "../tracker/tracker.ts";

/** What the stages need in order to work on one repository. */
export interface RepositoryContext<T extends Tracker = Tracker> {
  tracker: T;
  catalog: Catalog;
  /** The store's other repositories. A replay or an import has none. */
  database?: Database;
  host: Host;
  now: () => number;
}
