import { pMapIterable } from "p-map";
import type { Store, StoredBlob } from "../../store/store.ts";
import { updateBlob } from "../../store/update.ts";
import { blankRecord, type IssueRecord, recordSchema, toStoredRecord } from "./record.ts";
import { DamagedDataError, decodeJson, encodeJson } from "./stored-json.ts";

/** A record with the blob that it came from, which saves the next update a read. */
export interface Loaded {
  record: IssueRecord;
  blob: StoredBlob | null;
}

/** How many store requests a walk over a whole repository keeps in flight. */
export const STORE_CONCURRENCY = 16;

/** One repository's issue records: the truth from which the index is derived. */
export class Records {
  readonly #store: Store;
  readonly #prefix: string;

  constructor(store: Store, prefix: string) {
    this.#store = store;
    this.#prefix = prefix;
  }

  /** An issue that was never recorded has a blank record. */
  async load(number: number): Promise<Loaded> {
    return this.#decode(number, await this.#store.get(this.#key(number)));
  }

  /** Applies `change` to the record as it is now, however often that takes. A change that alters nothing is not written. */
  async update(from: Loaded, change: (current: IssueRecord) => IssueRecord): Promise<Loaded> {
    const { number } = from.record;
    let record = from.record;
    const write = (blob: StoredBlob | null): Uint8Array | null => {
      const current = blob === from.blob ? from.record : this.#decode(number, blob).record;
      const next = change(current);
      // Parsing puts the fields in one order, and makes sure that what is written can be read back.
      const checked =
        next === current ? current : recordSchema.parse(toStoredRecord({ ...next, revision: current.revision }));
      record = isSameApartFromReadTime(checked, current) ? current : { ...checked, revision: current.revision + 1 };
      return record === current ? null : encodeJson(toStoredRecord(record));
    };
    const blob = await updateBlob(this.#store, this.#key(number), write, from.blob);
    return { record, blob };
  }

  /** Every record, in no order. A damaged one goes to `onDamage` and is passed over. */
  async *all(onDamage: (error: DamagedDataError) => void): AsyncIterable<IssueRecord> {
    const read = async (key: string): Promise<IssueRecord | null> => {
      const blob = await this.#store.get(key);
      try {
        return blob && decodeJson(key, blob, recordSchema);
      } catch (error) {
        if (!(error instanceof DamagedDataError)) throw error;
        onDamage(error);
        return null;
      }
    };
    for await (const record of pMapIterable(this.#store.list(this.#prefix), read, { concurrency: STORE_CONCURRENCY })) {
      if (record) yield record;
    }
  }

  #key(number: number): string {
    return `${this.#prefix}${number}.json`;
  }

  #decode(number: number, blob: StoredBlob | null): Loaded {
    return { record: blob ? decodeJson(this.#key(number), blob, recordSchema) : blankRecord(number), blob };
  }
}

function isSameApartFromReadTime(a: IssueRecord, b: IssueRecord): boolean {
  return a === b || JSON.stringify({ ...a, readAt: null }) === JSON.stringify({ ...b, readAt: null });
}
