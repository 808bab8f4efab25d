import { randomUUID } from "node:crypto";
import type { Store } from "../../store/store.ts";
import { decodeFile, encodeFile, type Manifest, NO_SNAPSHOTS } from "./encoding.ts";
import type { Segment } from "./segment.ts";

/** The snapshot files of one index. Each is named `GENERATION-RANDOM`, is written once, and so can be cached. */
export class Snapshots {
  readonly #store: Store;
  readonly #prefix: string;
  readonly #version: number;
  readonly #cache = new Map<string, Promise<Segment | null>>();

  constructor(store: Store, prefix: string, version: number) {
    this.#store = store;
    this.#prefix = prefix;
    this.#version = version;
  }

  /** Loads a manifest's snapshots, with null for each missing or damaged one, and forgets those it has replaced. */
  load({ generation, snapshots }: Manifest): Promise<(Segment | null)[]> {
    for (const name of this.#cache.keys()) {
      if (generationOf(name) <= generation && !snapshots.includes(name)) this.#cache.delete(name);
    }
    return Promise.all(
      snapshots.map((name) => {
        const loading = this.#cache.get(name) ?? this.#download(name);
        this.#cache.set(name, loading);
        return loading;
      }),
    );
  }

  async #download(name: string): Promise<Segment | null> {
    let segment: Segment | null = null;
    try {
      const blob = await this.#store.get(this.#prefix + name);
      segment = (blob && decodeFile(blob.bytes, this.#version)?.segment) ?? null;
      return segment;
    } finally {
      // A failed download is removed from the cache, in a microtask because `load` may not have added it yet.
      if (!segment) queueMicrotask(() => this.#cache.delete(name));
    }
  }

  /** Writes a snapshot for the manifest of this generation to list, and returns its name. */
  async save(segment: Segment, generation: number): Promise<string> {
    const name = `${generation}-${randomUUID()}`;
    await this.#store.put(this.#prefix + name, encodeFile({ manifest: NO_SNAPSHOTS, segment }, this.#version));
    this.#cache.set(name, Promise.resolve(segment));
    return name;
  }

  async delete(name: string): Promise<void> {
    this.#cache.delete(name);
    await this.#store.delete(this.#prefix + name);
  }

  async list(): Promise<string[]> {
    const names: string[] = [];
    for await (const key of this.#store.list(this.#prefix)) names.push(key.slice(this.#prefix.length));
    return names;
  }
}

export function generationOf(name: string): number {
  return Number.parseInt(name, 10) || 0;
}
