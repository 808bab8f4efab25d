import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Store } from "../../store/store.ts";

/** Copies of files that could not be read, as `damaged/NAME-HASH.json`. They are for the operator, and nothing reads them. */
export class DamagedFiles {
  readonly #store: Store;
  readonly #prefix: string;

  constructor(store: Store, folder: string) {
    this.#store = store;
    this.#prefix = posix.join(folder, "damaged/");
  }

  /** `name` is an issue's number, or a document's name. */
  async add(name: string | number, bytes: Uint8Array): Promise<void> {
    const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 12);
    await this.#store.put(`${this.#prefix}${name}-${hash}.json`, bytes);
  }

  /** The copies' file names, each with its issue, or null for a document's. */
  async list(): Promise<{ file: string; issue: number | null }[]> {
    const files: string[] = [];
    for await (const key of this.#store.list(this.#prefix)) files.push(posix.basename(key));
    return files.map((file) => ({ file, issue: Number.parseInt(file, 10) || null }));
  }

  remove(file: string): Promise<void> {
    return this.#store.delete(this.#prefix + file);
  }
}
