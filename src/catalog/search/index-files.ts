import type { Store, StoredBlob } from "../../store/store.ts";
import { updateBlob } from "../../store/update.ts";
import { decodeFile, encodeFile, type IndexFile, type Manifest, NO_SNAPSHOTS } from "./encoding.ts";
import { addLayer, type Layers, stackSegments } from "./layers.ts";
import { EMPTY_SEGMENT, type Segment } from "./segment.ts";
import { generationOf, Snapshots } from "./snapshots.ts";

/** The stored index at one moment, as far as it could be read. */
export interface IndexState {
  /** The journal as stored, or null if there is none. */
  blob: StoredBlob | null;
  /** False if the journal or a snapshot is missing, damaged or out of date. */
  isWhole: boolean;
  manifest: Manifest;
  /** The changes that are in no snapshot yet. */
  recent: Segment;
  /** The snapshots, then `recent`. */
  layers: Layers;
}

/**
 * The protocol between the processes that share an index. The journal is the only file that changes, always by
 * conditional write, and it names the snapshots: so each change takes effect at once or not at all.
 */
export class IndexFiles {
  readonly #store: Store;
  readonly #journalKey: string;
  readonly #version: number;
  readonly #snapshots: Snapshots;
  #stacked: Layers = [];

  constructor(store: Store, prefix: string, version: number) {
    this.#store = store;
    this.#journalKey = `${prefix}journal`;
    this.#version = version;
    this.#snapshots = new Snapshots(store, `${prefix}snapshots/`, version);
  }

  async read(): Promise<IndexState> {
    return this.#open(await this.#store.get(this.#journalKey));
  }

  /** Replaces the journal with what `change` makes of the latest state, or leaves it if that is null. */
  async update(known: IndexState, change: (state: IndexState) => IndexFile | null): Promise<IndexState> {
    let state = known;
    const blob = await updateBlob(
      this.#store,
      this.#journalKey,
      async (current) => {
        if (current !== state.blob) state = await this.#open(current);
        const journal = change(state);
        return journal && encodeFile(journal, this.#version);
      },
      known.blob,
    );
    return blob === state.blob ? state : this.#open(blob);
  }

  /**
   * Saves a snapshot on top of the snapshots of `base` that are named in `kept`, in place of the others. `recent` gives the
   * changes that stay in the journal. Returns false if another process changed the snapshots first.
   */
  async publish(
    base: IndexState,
    change: { kept: string[]; segment: Segment; recent: (latest: IndexState) => Segment },
  ): Promise<boolean> {
    // The generation must keep rising even if the journal was lost, so the snapshots' names are consulted too.
    const leftovers = base.isWhole ? [] : await this.#snapshots.list();
    const generation = Math.max(base.manifest.generation, ...leftovers.map(generationOf)) + 1;
    const name = await this.#snapshots.save(change.segment, generation);
    const manifest = { generation, snapshots: [...change.kept, name] };
    let isWritten = false;
    const result = await this.update(await this.read(), (latest) => {
      isWritten = haveSameSnapshots(latest.manifest, base.manifest);
      return isWritten ? { manifest, segment: change.recent(latest) } : null;
    });
    // If the store's client retried a write that had succeeded, the conflict is with our own write.
    const isPublished = isWritten || result.manifest.snapshots.includes(name);
    await (isPublished ? this.sweep() : this.#snapshots.delete(name));
    return isPublished;
  }

  /** Deletes the snapshots that no journal can name again. One of a later generation may be about to be published. */
  async sweep(): Promise<void> {
    const names = await this.#snapshots.list();
    const manifest = this.#decode(await this.#store.get(this.#journalKey))?.manifest;
    if (!manifest) return;
    for (const name of names) {
      const isReplaced = generationOf(name) <= manifest.generation && !manifest.snapshots.includes(name);
      if (isReplaced) await this.#snapshots.delete(name);
    }
  }

  async #open(blob: StoredBlob | null): Promise<IndexState> {
    const journal = this.#decode(blob);
    if (!journal) return { blob, isWhole: false, manifest: NO_SNAPSHOTS, recent: EMPTY_SEGMENT, layers: [] };
    const { manifest, segment: recent } = journal;
    const snapshots = (await this.#snapshots.load(manifest)).filter((segment) => segment !== null);
    const isWhole = snapshots.length === manifest.snapshots.length;
    if (!isWhole) {
      // A missing snapshot is not damage if another process has merged it away since the journal was read.
      const latest = await this.#store.get(this.#journalKey);
      if (!haveSameSnapshots(this.#decode(latest)?.manifest ?? NO_SNAPSHOTS, manifest)) return this.#open(latest);
    }
    return { blob, isWhole, manifest, recent, layers: addLayer(this.#stack(snapshots), recent) };
  }

  /** Stacking looks up every row, and the snapshots seldom change between two reads, so the last result is kept. */
  #stack(snapshots: Segment[]): Layers {
    const isSame =
      snapshots.length === this.#stacked.length && this.#stacked.every(({ segment }, at) => segment === snapshots[at]);
    if (!isSame) this.#stacked = stackSegments(snapshots);
    return this.#stacked;
  }

  #decode(blob: StoredBlob | null): IndexFile | null {
    return blob && decodeFile(blob.bytes, this.#version);
  }
}

function haveSameSnapshots(a: Manifest, b: Manifest): boolean {
  return a.snapshots.join() === b.snapshots.join();
}
