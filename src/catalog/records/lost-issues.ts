import { posix } from "node:path";
import type { Store } from "../../store/store.ts";

/**
 * The issues whose record was found damaged or missing. A backfill reads only what has changed on GitHub, so without
 * this list it would never come back to them. Each is an empty note, `lost/NUMBER`, until its issue has been read again.
 */
export class LostIssues {
  readonly #store: Store;
  readonly #folder: string;

  constructor(store: Store, folder: string) {
    this.#store = store;
    this.#folder = folder;
  }

  async add(number: number): Promise<void> {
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
