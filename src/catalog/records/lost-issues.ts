import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Store } from "../../store/store.ts";

/**
 * The issues whose record was found damaged or missing. A backfill reads only what has changed on GitHub, so without
 * this list it would never come back to them.
 *
 *     lost/NUMBER                 an empty note, until a backfill has read the whole issue again
 *     damaged/NUMBER-HASH.json    the damaged bytes, which nothing reads
 */
export class LostIssues {
  readonly #store: Store;
  readonly #folder: string;

  constructor(store: Store, folder: string) {
    this.#store = store;
    this.#folder = folder;
  }

  async add(number: number, damaged?: Uint8Array): Promise<void> {
    if (damaged) {
      const hash = createHash("sha256").update(damaged).digest("hex").slice(0, 12);
      await this.#store.put(posix.join(this.#folder, `damaged/${number}-${hash}.json`), damaged);
    }
    await this.#store.put(this.#noteKey(number), new Uint8Array());
  }

  remove(number: number): Promise<void> {
    return this.#store.delete(this.#noteKey(number));
  }

  async list(): Promise<number[]> {
    const numbers: number[] = [];
    for await (const key of this.#store.list(this.#noteKey(""))) numbers.push(Number(posix.basename(key)));
    return numbers.filter(Number.isInteger);
  }

  #noteKey(number: number | ""): string {
    return posix.join(this.#folder, `lost/${number}`);
  }
}
