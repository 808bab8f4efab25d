import type { Catalog } from "../catalog/catalog.ts";
import type { Host } from "../config/host.ts";
import type { Tracker } from "../tracker/tracker.ts";

/** What the stages need in order to work on one repository. */
export interface RepositoryContext<T extends Tracker = Tracker> {
  tracker: T;
  catalog: Catalog;
  host: Host;
  now: () => number;
}
