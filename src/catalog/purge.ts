import { pMapIterable } from "p-map";
import { toIndexEntry } from "./bugs/index-entry.ts";
import type { Catalog } from "./catalog.ts";
import type { IssueRecord } from "./records/record.ts";
import type { Records } from "./records/records.ts";
import { STORE_CONCURRENCY } from "./records/records.ts";
import type { Retraction } from "./records/retractions.ts";
import { ANY_REVISION } from "./records/retractions.ts";

export interface DueRetraction {
  note: Retraction;
  record: IssueRecord;
}

/** The retractions whose record has been written, each with that record as it is now. A note comes before its write. */
export async function dueRetractions(records: Records, most: number): Promise<DueRetraction[]> {
  const load = async (note: Retraction): Promise<DueRetraction> => ({
    note,
    record: (await records.load(note.issue)).record,
  });
  const due = [];
  for await (const each of pMapIterable(records.retractions.list(), load, { concurrency: STORE_CONCURRENCY })) {
    if (each.record.revision >= each.note.revision && due.push(each) === most) break;
  }
  return due;
}

/** Leaves nothing of these records' earlier states in the store: not in the index, and not in a damaged copy. */
export async function purgeStore({ records, index }: Catalog, due: DueRetraction[]): Promise<void> {
  await index.sync(due.map(({ record }) => toIndexEntry(record)));
  await index.fold();
  // The write that set a copy aside is no reason to delete it, unless that write emptied the record.
  const taken = due.filter(({ note, record }) => note.revision !== ANY_REVISION || (!record.issue && record.readAt));
  for (const { file, issue } of await records.damaged.list()) {
    if (taken.some(({ note }) => note.issue === issue)) await records.damaged.remove(file);
  }
}
