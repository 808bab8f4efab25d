import { LruMap } from "toad-cache";

const REMEMBERED_MS = 60 * 60 * 1000;
const MOST_REMEMBERED = 20_000;

/**
 * The ids of jobs that ended in the last hour, so that a webhook which is delivered twice runs once. A repeat that comes
 * later, or after a restart, runs again, which is harmless.
 */
export class RecentIds {
  // The cache's own expiry would go by the system's clock, and the queue is given its clock.
  readonly #endedAt = new LruMap<number>(MOST_REMEMBERED);

  add(id: string, now: number): void {
    this.#endedAt.set(id, now);
  }

  has(id: string, now: number): boolean {
    const endedAt = this.#endedAt.get(id);
    return endedAt !== undefined && now - endedAt < REMEMBERED_MS;
  }
}
