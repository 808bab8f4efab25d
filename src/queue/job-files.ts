import pMap from "p-map";
import type * as z from "zod";
import { ConflictError, type Store } from "../store/store.ts";
import type { Job } from "./job.ts";
import { messageOf, type QueueLog } from "./log.ts";
import {
  type DeadLetter,
  deadLetterSchema,
  decode,
  encode,
  FOLDERS,
  jobFileName,
  type SavedJob,
  savedJobSchema,
} from "./saved-job.ts";

const READS_AT_ONCE = 16;

/**
 * The queue's files in the store. Only `create` throws when the store fails. Once a job is saved, the worst that a
 * failed write can do is make it run once more.
 */
export class JobFiles {
  readonly #store: Store;
  readonly #log: QueueLog;
  /** Jobs that have ended, but whose files could not be removed because the store failed. Removal is tried again. */
  readonly #unsettled = new Map<string, { job: Job; letter: DeadLetter | null }>();

  constructor(store: Store, log: QueueLog) {
    this.#store = store;
    this.#log = log;
  }

  get hasUnsettled(): boolean {
    return this.#unsettled.size > 0;
  }

  isUnsettled(id: string): boolean {
    return this.#unsettled.has(id);
  }

  /** Saves a new job. If an earlier process or a write that only seemed to fail has saved it, returns that copy. */
  async create(saved: SavedJob): Promise<SavedJob> {
    const key = waitingKey(saved.job);
    try {
      await this.#store.put(key, encode(saved), { ifVersion: null });
      return saved;
    } catch (error) {
      const existing = error instanceof ConflictError && (await this.#read(key, savedJobSchema));
      if (!existing) throw error;
      return existing;
    }
  }

  async update(saved: SavedJob): Promise<void> {
    await this.#attempt(() => this.#store.put(waitingKey(saved.job), encode(saved)));
  }

  /** Removes a job that has ended, leaving a dead letter if one is given. */
  async settle(job: Job, letter: DeadLetter | null): Promise<void> {
    const isSettled = await this.#attempt(async () => {
      if (letter) await this.#store.put(FOLDERS.dead + jobFileName(job), encode(letter));
      await this.#store.delete(waitingKey(job));
    });
    if (isSettled) this.#unsettled.delete(job.id);
    else this.#unsettled.set(job.id, { job, letter });
  }

  async settleAgain(): Promise<void> {
    for (const { job, letter } of [...this.#unsettled.values()]) await this.settle(job, letter);
  }

  /** Reads the waiting jobs, in order. `isComplete` is false if the store failed to give some. */
  async loadWaiting(): Promise<{ jobs: SavedJob[]; isComplete: boolean }> {
    const { values, isComplete } = await this.#readAll(FOLDERS.waiting, savedJobSchema);
    return { jobs: values.sort((a, b) => a.order - b.order), isComplete };
  }

  /** Passes each job from `inquest jobs retry` to `accept`, and deletes those it saved. Returns false on a failure. */
  async adoptRevived(accept: (job: Job) => Promise<boolean>): Promise<boolean> {
    const { values, isComplete } = await this.#readAll(FOLDERS.revived, deadLetterSchema);
    const isAdopted = await this.#attempt(async () => {
      for (const { job } of values.sort((a, b) => Date.parse(a.failedAt) - Date.parse(b.failedAt))) {
        if (await accept(job)) await this.#store.delete(FOLDERS.revived + jobFileName(job));
      }
    });
    return isComplete && isAdopted;
  }

  async #readAll<T>(folder: string, schema: z.ZodType<T>): Promise<{ values: T[]; isComplete: boolean }> {
    const keys: string[] = [];
    const values: T[] = [];
    const isListed = await this.#attempt(async () => {
      for await (const key of this.#store.list(folder)) keys.push(key);
    });
    const collect = async (key: string): Promise<void> => {
      const value = await this.#read(key, schema);
      if (value) values.push(value);
    };
    const reads = await pMap(keys, (key) => this.#attempt(() => collect(key)), { concurrency: READS_AT_ONCE });
    return { values, isComplete: isListed && reads.every(Boolean) };
  }

  async #read<T>(key: string, schema: z.ZodType<T>): Promise<T | null> {
    const blob = await this.#store.get(key);
    if (!blob) return null;
    const value = decode(schema, blob.bytes);
    if (value) return value;

    const movedTo = FOLDERS.damaged + key.slice(key.lastIndexOf("/") + 1);
    await this.#store.put(movedTo, blob.bytes);
    await this.#store.delete(key);
    this.#log.error({ key, movedTo }, "Set aside a job file that could not be read");
    return null;
  }

  async #attempt(action: () => Promise<unknown>): Promise<boolean> {
    try {
      await action();
      return true;
    } catch (error) {
      this.#log.warn({ store: this.#store.location, error: messageOf(error) }, "The store failed the queue");
      return false;
    }
  }
}

function waitingKey(job: Job): string {
  return FOLDERS.waiting + jobFileName(job);
}
