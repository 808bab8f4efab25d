import { ConflictError, type Store, type StoredBlob, type WriteCondition } from "./store.ts";

/** Reads through to another store and keeps every change in memory, so that a dry run leaves no trace. */
export class ScratchStore implements Store {
  readonly location: string;
  readonly #base: Store;
  /** Null marks a deleted key. */
  readonly #changes = new Map<string, StoredBlob | null>();
  #writes = 0;

  constructor(base: Store) {
    this.#base = base;
    this.location = base.location;
  }

  async get(key: string): Promise<StoredBlob | null> {
    const stored = this.#changes.has(key) ? null : await this.#base.get(key);
    const changed = this.#changes.get(key);
    return changed === undefined ? stored : changed;
  }

  async put(key: string, bytes: Uint8Array, condition?: WriteCondition): Promise<string> {
    const seen = await this.get(key);
    // Another call may have written this key while the underlying store was being read.
    const current = this.#changes.has(key) ? this.#changes.get(key) : seen;
    if (condition && condition.ifVersion !== (current?.version ?? null)) throw new ConflictError(key);
    const version = `scratch-${++this.#writes}`;
    this.#changes.set(key, { bytes: new Uint8Array(bytes), version });
    return version;
  }

  async delete(key: string): Promise<void> {
    await this.get(key);
    this.#changes.set(key, null);
  }

  async *list(prefix: string): AsyncIterable<string> {
    const keys = new Set([...this.#changes.keys()].filter((key) => key.startsWith(prefix)));
    for await (const key of this.#base.list(prefix)) keys.add(key);
    yield* [...keys].filter((key) => this.#changes.get(key) !== null).sort();
  }
}
