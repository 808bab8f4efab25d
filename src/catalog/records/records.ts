import { posix } from "node:path";
import { pMapIterable } from "p-map";
import type { Store, StoredBlob } from "../../store/store.ts";
import { updateBlob } from "../../store/update.ts";
import { LostIssues } from "./lost-issues.ts";
import { type PackageLists, packageListsSchema } from "./package-lists.ts";
import { blankRecord, type IssueRecord, recordSchema, toStoredRecord } from "./record.ts";
import { DamagedDataError, decodeJson, encodeJson, StoredDocument } from "./stored-json.ts";

/** A record with the blob that it came from, which saves the next update a read. */
export interface Loaded {
  record: IssueRecord;
  blob: StoredBlob | null;
  /** Set if the blob could not be read. The record is then blank. */
  damage?: DamagedDataError;
}

/** How many store requests a walk over a whole repository keeps in flight. */
export const STORE_CONCURRENCY = 16;

const RECORD_REMEDY =
  "run `inquest backfill OWNER/NAME` to read the issue again, or `inquest db import FILE` to restore it from a backup, with its verdicts";

// data/42/issues/17.json, but not a copy that somebody left beside it
const RECORD_KEY = /\/(?<number>[1-9]\d*)\.json$/;

/** One repository's issue records: the truth from which the index is derived. */
export class Records {
  readonly lost: LostIssues;
  readonly packageLists: StoredDocument<PackageLists>;
  readonly #store: Store;
  readonly #prefix: string;

  constructor(store: Store, prefix: string) {
    this.lost = new LostIssues(store, posix.dirname(prefix));
    this.packageLists = new StoredDocument(store, posix.join(prefix, "../packages.json"), packageListsSchema);
    this.#store = store;
    this.#prefix = prefix;
  }

  /** All the packages that the repository is known to have. */
  async packages(): Promise<string[]> {
    const { settings, ...byLanguage } = (await this.packageLists.read()) ?? {};
    return settings?.names.length ? settings.names : Object.values(byLanguage).flatMap(({ names }) => names);
  }

  /** A record to update. It is blank if the issue was never recorded, and if what is stored is damaged. */
  async load(number: number): Promise<Loaded> {
    return this.#decode(number, await this.#store.get(this.#key(number)));
  }

  /** A record to show. Throws `DamagedDataError` if it is damaged. */
  async read(number: number): Promise<IssueRecord> {
    const { record, damage } = await this.load(number);
    if (damage) throw damage;
    return record;
  }

  /**
   * Applies `change` to the record as it is now, however often that takes. A change that alters nothing is not written.
   * A damaged record is set aside first, and its issue is noted as lost.
   */
  update(from: Loaded, change: (current: IssueRecord) => IssueRecord): Promise<Loaded> {
    return this.#write(from, ({ record: current, damage }) => {
      const next = change(current);
      if (next === current) return current;
      // Parsing puts the fields in one order, and makes sure that what is written can be read back.
      const checked = recordSchema.parse(toStoredRecord({ ...next, revision: current.revision }));
      if (isSameApartFromReadTime(checked, current)) return current;
      return { ...checked, revision: damage ? revisionAboveLost(current) : current.revision + 1 };
    });
  }

  /** Raises the revision of a record that was made afresh, so that the index takes it in place of the lost one. */
  outrank(from: Loaded): Promise<Loaded> {
    return this.#write(from, ({ record }) => ({ ...record, revision: revisionAboveLost(record) }));
  }

  /** The issues that have a record, whole or not. */
  async *numbers(): AsyncIterable<number> {
    for await (const key of this.#store.list(this.#prefix)) {
      const number = RECORD_KEY.exec(key)?.groups?.number;
      if (number) yield Number(number);
    }
  }

  /** Every record, in no order. A damaged one is set aside, noted as lost, given to `onDamage` and passed over. */
  async *all(onDamage: (error: DamagedDataError) => void): AsyncIterable<IssueRecord> {
    const loading = pMapIterable(this.numbers(), (number) => this.load(number), { concurrency: STORE_CONCURRENCY });
    for await (const { record, blob, damage } of loading) {
      if (damage) {
        await this.lost.add(record.number, blob?.bytes);
        onDamage(damage);
      } else if (blob) yield record;
    }
  }

  async #write(from: Loaded, change: (current: Loaded) => IssueRecord): Promise<Loaded> {
    const { number } = from.record;
    let result = from;
    const write = async (blob: StoredBlob | null): Promise<Uint8Array | null> => {
      result = blob === from.blob ? from : this.#decode(number, blob);
      if (result.damage) await this.lost.add(number, blob?.bytes);
      const record = change(result);
      if (record === result.record) return null;
      result = { record, blob };
      return encodeJson(toStoredRecord(record));
    };
    const blob = await updateBlob(this.#store, this.#key(number), write, from.blob);
    return { ...result, blob };
  }

  #key(number: number): string {
    return `${this.#prefix}${number}.json`;
  }

  #decode(number: number, blob: StoredBlob | null): Loaded {
    const key = this.#key(number);
    try {
      return { record: blob ? decodeJson(key, blob, recordSchema) : blankRecord(number), blob };
    } catch (error) {
      if (!(error instanceof DamagedDataError)) throw error;
      return { record: blankRecord(number), blob, damage: new DamagedDataError(key, error.problem, RECORD_REMEDY) };
    }
  }
}

/** Nobody knows the revision that a lost record had. The clock is above it, as it counts faster than any writer. */
function revisionAboveLost({ revision }: IssueRecord): number {
  return Math.max(revision + 1, Date.now());
}

function isSameApartFromReadTime(a: IssueRecord, b: IssueRecord): boolean {
  return a === b || JSON.stringify({ ...a, readAt: null }) === JSON.stringify({ ...b, readAt: null });
}
