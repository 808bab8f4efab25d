// The search index is written here because of where it runs. A cold Lambda must answer from a few reads of S3 while
// other instances write, and a replay must rank as if later issues did not exist. Libraries such as MiniSearch and
// Lunr parse and save the whole index as one JSON document, and take their term statistics from every document in it.

import { LruMap } from "toad-cache";
import type { Store } from "../../store/store.ts";
import { IndexFiles, type IndexState } from "./index-files.ts";
import { LayeredView } from "./layered-view.ts";
import { addLayer, countSettled, hasRevision, rowsMissingFrom, stackSegments } from "./layers.ts";
import { buildSegment, isRemoved, type Layer, mergeLayers, type Segment } from "./segment.ts";
import { textAt } from "./texts.ts";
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
  fullSnapshot?: number;
}

/** Every triage reads and writes the whole journal, so it is merged into a snapshot while it is still small. */
const FOLD_AT_ENTRIES = 64;
/** A rebuild packs entries this many at a time, because as objects they take several times the memory. */
const REBUILD_BATCH = 1000;
/** A merge holds its input, its output and the file at once, so a snapshot with this many issues takes no more. */
const FULL_SNAPSHOT = 25_000;
/** A write is retried only when another process wrote first, so this many retries mean that something else is wrong. */
const ATTEMPTS = 100;

/**
 * One repository's index in a store: snapshots that are cached between calls, and a short journal of later changes.
 * Any number of calls and processes may use it at once. One that finds it damaged or out of date rebuilds it, and
 * one that finds it written by a later release throws `NewerIndexError`.
 */
export class StoredIndex<Summary> {
  readonly #files: IndexFiles;
  readonly #allEntries: () => AsyncIterable<IndexEntry<Summary>>;
  readonly #readSummary: (segment: Segment, row: number) => Summary;
  readonly #fullSnapshot: number;
  readonly #withJournalLock = oneAtATime();
  readonly #withSnapshotLock = oneAtATime();
  readonly #withRepairLock = oneAtATime();
  #needsFold = false;

  constructor({ store, prefix, version, parseSummary, allEntries, fullSnapshot }: StoredIndexOptions<Summary>) {
    this.#files = new IndexFiles(store, prefix, version);
    this.#allEntries = allEntries;
    this.#fullSnapshot = fullSnapshot ?? FULL_SNAPSHOT;
    this.#readSummary = cachingSummaryReader(parseSummary);
  }

  /** Whether `fold` is due: the last read found a long journal, a removed issue's data, or snapshots to merge. */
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

  /**
   * Merges the journal and the small snapshots into one, and writes again each full one that has replaced rows. After it
   * no file holds anything of a removed issue.
   */
  async fold(): Promise<void> {
    let full: string[] = [];
    await this.#changeSnapshots(async (state) => {
      const small = this.#smallSnapshots(state);
      full = state.manifest.snapshots.filter((_, position) => !small.some((layer) => layer === state.layers[position]));
      if (state.recent.numbers.length > 0 || small.length > 1) {
        return this.#merge(state, [...small, ...state.layers.slice(-1)]);
      }
      // An earlier fold may have been killed before it cleaned up.
      await this.#files.sweep();
      return true;
    });
    for (const name of full) {
      await this.#changeSnapshots(async (state) => {
        const layer = state.layers[state.manifest.snapshots.indexOf(name)];
        return layer && countOldRows([layer]) > 0 ? this.#merge(state, [layer]) : true;
      });
    }
    this.#needsFold = false;
  }

  /**
   * Adds many entries. They go to a small snapshot on top of the large ones, so a batch does not rewrite the whole
   * index. Call `fold` once after the last batch: until then a new process must read up to four small snapshots.
   */
  async absorb(entries: IndexEntry<Summary>[]): Promise<void> {
    await this.#changeSnapshots(async (state) => {
      const lacking = lackedBy(state, entries);
      if (lacking.length === 0) return true;
      const next = { ...state, layers: addLayer(state.layers, buildSegment(lacking)) };
      const small = this.#smallSnapshots(next);
      const settled = countSettled(small, state.recent.numbers.length + lacking.length);
      return this.#merge(next, [...small.slice(settled), ...next.layers.slice(state.manifest.snapshots.length)]);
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

  #smallSnapshots({ layers, manifest }: IndexState): Layer[] {
    return layers.slice(0, manifest.snapshots.length).filter(({ current }) => current.length < this.#fullSnapshot);
  }

  /** Puts one snapshot in place of some of the state's layers. */
  #merge(state: IndexState, merged: Layer[]): Promise<boolean> {
    const isMerged = state.layers.map((layer) => merged.includes(layer));
    // If the journal is not among them, all of its rows stay in it.
    const saved = isMerged[state.manifest.snapshots.length] ? state.layers : [];
    return this.#files.publish(state, {
      kept: state.manifest.snapshots.filter((_, position) => !isMerged[position]),
      segment: mergeLayers(merged),
      recent: (latest) => rowsMissingFrom(stackSegments([latest.recent]), saved),
    });
  }

  /** Publishes a rebuilt segment. What was written since `start` may be newer than it, and goes to the journal. */
  #replace(base: IndexState, start: IndexState, segment: Segment): Promise<boolean> {
    return this.#files.publish(base, {
      kept: [],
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

  #viewOf(state: IndexState): IndexView<Summary> {
    const { recent, layers } = state;
    this.#needsFold =
      this.#smallSnapshots(state).length > 1 ||
      countOldRows(layers) > recent.numbers.length ||
      recent.numbers.length >= FOLD_AT_ENTRIES ||
      recent.numbers.some((_, row) => isRemoved(recent, row));
    return new LayeredView(layers, this.#readSummary);
  }
}

/** The rows that a later one has replaced. */
function countOldRows(layers: readonly Layer[]): number {
  let count = 0;
  for (const { current } of layers) for (let at = current.indexOf(0); at >= 0; at = current.indexOf(0, at + 1)) count++;
  return count;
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

/** Enough for every candidate of many triages, and a few tens of megabytes at most. */
const MAX_CACHED = 20_000;

/** Returns a reader that parses a row's summary on first use. A segment's cache is freed with the segment. */
export function cachingSummaryReader<Summary>(
  parse: (json: unknown) => Summary,
): (segment: Segment, row: number) => Summary {
  const caches = new WeakMap<Segment, LruMap<Summary>>();
  return (segment, row) => {
    let cache = caches.get(segment);
    const cached = cache?.get(row);
    if (cached !== undefined) return cached;
    if (!cache) {
      cache = new LruMap(MAX_CACHED);
      caches.set(segment, cache);
    }
    const summary = parse(JSON.parse(textAt(segment.summaries, row)));
    cache.set(row, summary);
    return summary;
  };
}
