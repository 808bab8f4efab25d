import { MemoryStore } from "../store/memory.ts";
import { Bugs } from "./bugs/bugs.ts";
import { type Summary, toIndexEntry } from "./bugs/summary.ts";
import type { IssueRecord } from "./records/record.ts";
import { Records } from "./records/records.ts";
import { MemoryIndex } from "./search/memory-index.ts";
import type { IndexEntry, IndexView } from "./search/view.ts";

export interface Index {
  readonly needsFold: boolean;
  view(): Promise<IndexView<Summary>>;
  sync(entries: IndexEntry<Summary>[]): Promise<IndexView<Summary>>;
  absorb(entries: IndexEntry<Summary>[]): Promise<void>;
  fold(): Promise<void>;
  rebuild(): Promise<void>;
}

/** One repository's signature database. */
export class Catalog {
  readonly records: Records;
  readonly index: Index;

  constructor(records: Records, index: Index) {
    this.records = records;
    this.index = index;
  }

  async bugs(): Promise<Bugs> {
    return new Bugs(await this.index.view());
  }

  /** Makes sure that the index holds this record, and returns the bugs as they then stand. */
  async publish(record: IssueRecord): Promise<Bugs> {
    // A record that was never written has nothing to add.
    return record.revision === 0 ? this.bugs() : new Bugs(await this.index.sync([toIndexEntry(record)]));
  }
}

/** An empty catalog that lasts as long as the process. */
export function memoryCatalog(): Catalog {
  const view = new MemoryIndex<Summary>();
  const sync = async (entries: IndexEntry<Summary>[]): Promise<IndexView<Summary>> => {
    for (const entry of entries) view.put(entry);
    return view;
  };
  // Nothing is stored, so there is nothing to fold or to rebuild.
  const settled = async (): Promise<void> => {};
  return new Catalog(new Records(new MemoryStore(), "issues/"), {
    needsFold: false,
    view: async () => view,
    sync,
    absorb: (entries) => sync(entries).then(settled),
    fold: settled,
    rebuild: settled,
  });
}
