// The search index is written here because of where it runs. A cold Lambda must answer from a few reads of S3 while
// other instances write, and a replay must rank as if later issues did not exist. Libraries such as MiniSearch and
// Lunr parse and save the whole index as one JSON document, and take their term statistics from every document in it.
import type { Store } from "../../store/store.ts";
import { IndexFiles, type IndexState } from "./index-files.ts";
import { LayeredView } from "./layered-view.ts";
import { addLayer, countSettled, hasRevision, rowsMissingFrom, stackSegments } from "./layers.ts";
import { buildSegment, isRemoved, mergeLayers, type Segment } from "./segment.ts";
import { cachingSummaryReader } from "./summary-cache.ts";
import type { IndexEntry, IndexView } from "./view.ts";

export { NewerIndexError } from "./encoding.ts";

export interface StoredIndexOptions<Summary> {
  store: Store;
  /** Ends in `/`. */
  prefix: string;
  /** A whole number. Raise it when entries are derived differently, and older indexes are rebuilt. */
  version: number;
  parseSummary: (json: unknown) => Summary;
  /** Reads every issue's entry from the records, to rebuild the index. */
  allEntries: () => AsyncIterable<IndexEntry<Summary>>;
}

/** Every triage reads and writes the whole journal, so it is merged into a snapshot while it is still small. */
const FOLD_AT_ENTRIES = 64;
/** A rebuild packs entries this many at a time, because as objects they take several times the memory. */
const REBUILD_BATCH = 4000;
/** A write is retried only when another process wrote first, so this many retries mean that something else is wrong. */
const ATTEMPTS = 100;

/**
 * One repository's index in a store: a snapshot that is cached between calls, and a short journal of later changes.
 * Any number of calls and processes may use it at once. One that finds it damaged or out of date rebuilds it, and
 * one that finds it written by a later release throws `NewerIndexError`.
 */
export class StoredIndex<Summary> {
  readonly #files: IndexFiles;
  readonly #allEntries: () => AsyncIterable<IndexEntry<Summary>>;
  readonly #readSummary: (segment: Segment, row: number) => Summary;
  readonly #withJournalLock = oneAtATime();
  readonly #withSnapshotLock = oneAtATime();
  readonly #withRepairLock = oneAtATime();
  #needsFold = false;

  constructor({ store, prefix, version, parseSummary, allEntries }: StoredIndexOptions<Summary>) {
    this.#files = new IndexFiles(store, prefix, version);
    this.#allEntries = allEntries;
    this.#readSummary = cachingSummaryReader(parseSummary);
  }

  /** Whether `fold` is due: the last read found a long journal, a removed issue's data, or several snapshots. */
  get needsFold(): boolean {
    return this.#needsFold;
  }

  /** The index as it is now. Costs one request, and one more for each snapshot that is not cached. */
  async view(): Promise<IndexView<Summary>> {
    return this.#viewOf(await this.#readWhole());
  }

  /** The issues in as much of the index as can be read. It repairs nothing, so it may name some that have no record. */
  async numbers(): Promise<number[]> {
    const { layers } = await this.#files.read();
    return layers.flatMap(({ segment, current }) => [
      ...segment.numbers.filter((_, row) => current[row] && !isRemoved(segment, row)),
    ]);
  }

  /** Writes the entries that the index lacks at their revision, and returns a view with them and all earlier writes. */
  sync(entries: IndexEntry<Summary>[]): Promise<IndexView<Summary>> {
    // Writers in one process would only make each other's conditional writes fail.
    return this.#withJournalLock(() =>
      untilDone(async () => {
        const state = await this.#files.update(await this.#readWhole(), (latest) => {
          const lacking = lackedBy(latest, entries);
          if (lacking.length === 0 || isDamaged(latest)) return null;
          const segment = mergeLayers(stackSegments([latest.recent, buildSegment(lacking)]));
          return { manifest: latest.manifest, segment };
        });
        return isDamaged(state) ? null : this.#viewOf(state);
      }),
    );
  }

  /** Merges everything into one snapshot, which holds nothing of removed issues, and deletes all other snapshots. */
  async fold(): Promise<void> {
    await this.#changeSnapshots(async (state) => {
      if (state.recent.numbers.length > 0 || state.manifest.snapshots.length > 1) return this.#merge(state, 0);
      // An earlier fold may have been killed before it cleaned up.
      await this.#files.sweep();
      return true;
    });
    this.#needsFold = false;
  }

  /**
   * Adds many entries. They go to a small snapshot on top of the large ones, so a batch does not rewrite the whole
   * index. Call `fold` once after the last batch: until then a new process must read up to four snapshots.
   */
  async absorb(entries: IndexEntry<Summary>[]): Promise<void> {
    await this.#changeSnapshots(async (state) => {
      const lacking = lackedBy(state, entries);
      if (lacking.length === 0) return true;
      const kept = countSettled(state.layers.slice(0, -1), state.recent.numbers.length + lacking.length);
      return this.#merge({ ...state, layers: addLayer(state.layers, buildSegment(lacking)) }, kept);
    });
  }

  /** Replaces the index with `allEntries`, and with whatever is written while those are being read. */
  async rebuild(): Promise<void> {
    await this.#withSnapshotLock(async () => {
      const start = await this.#files.read();
      const segment = await this.#packAllEntries();
      await untilDone(async () => this.#replace(await this.#files.read(), start, segment));
    });
    this.#needsFold = false;
  }

  async #changeSnapshots(attempt: (state: IndexState) => Promise<boolean>): Promise<void> {
    await this.#withSnapshotLock(() => untilDone(async () => attempt(await this.#readWhole())));
  }

  #merge(state: IndexState, kept: number): Promise<boolean> {
    return this.#files.publish(state, {
      kept,
      segment: mergeLayers(state.layers.slice(kept)),
      recent: (latest) => rowsMissingFrom(stackSegments([latest.recent]), state.layers),
    });
  }

  /** Publishes a rebuilt segment. What was written since `start` may be newer than it, and goes to the journal. */
  #replace(base: IndexState, start: IndexState, segment: Segment): Promise<boolean> {
    return this.#files.publish(base, {
      kept: 0,
      segment,
      recent: (latest) => rowsMissingFrom(latest.layers, start.layers, stackSegments([segment])),
    });
  }

  /** Reads the index, repairing it first if need be. It is absent only if there is nothing to index. */
  async #readWhole(): Promise<IndexState> {
    const state = await this.#files.read();
    return state.isWhole ? state : this.#withRepairLock(() => this.#repair());
  }

  async #repair(): Promise<IndexState> {
    const start = await this.#files.read();
    if (start.isWhole) return start;
    const segment = await this.#packAllEntries();
    if (start.blob === null && segment.numbers.length === 0) return start;
    return untilDone(async () => {
      // Another process may have repaired it meanwhile.
      const latest = await this.#files.read();
      if (latest.isWhole) return latest;
      await this.#replace(latest, start, segment);
      return null;
    });
  }

  async #packAllEntries(): Promise<Segment> {
    const segments: Segment[] = [];
    let batch: IndexEntry<Summary>[] = [];
    for await (const entry of this.#allEntries()) {
      if (batch.push(entry) < REBUILD_BATCH) continue;
      segments.push(buildSegment(batch));
      batch = [];
    }
    return mergeLayers(stackSegments([...segments, buildSegment(batch)]));
  }

  #viewOf({ manifest, recent, layers }: IndexState): IndexView<Summary> {
    this.#needsFold =
      manifest.snapshots.length > 1 ||
      recent.numbers.length >= FOLD_AT_ENTRIES ||
      recent.numbers.some((_, row) => isRemoved(recent, row));
    return new LayeredView(layers, this.#readSummary);
  }
}

function isDamaged(state: IndexState): boolean {
  return !state.isWhole && state.blob !== null;
}

function lackedBy<Summary>(state: IndexState, entries: IndexEntry<Summary>[]): IndexEntry<Summary>[] {
  return entries.filter(({ number, revision }) => !hasRevision(state.layers, number, revision));
}

/** Repeats an attempt that another process got ahead of, which it reports as false or null. */
async function untilDone<Result>(attempt: () => Promise<Result | false | null>): Promise<Result> {
  for (let count = 0; count < ATTEMPTS; count++) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`The index changed under each of ${ATTEMPTS} attempts to write it`);
}

/** Returns a function that runs the tasks given to it in turn, whether or not earlier ones failed. */
function oneAtATime(): <Result>(task: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  };
}
