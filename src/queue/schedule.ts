import { jobGroup } from "./job.ts";
import type { SavedJob } from "./saved-job.ts";

/** Decides which job runs next. It does no I/O, and to decide it never looks through all the waiting jobs. */
export class Schedule {
  /** Each group's jobs, in order. */
  readonly #groups = new Map<string, SavedJob[]>();
  /** Groups whose first job may be able to run, longest waiting first. */
  readonly #issueTurns = new Set<string>();
  readonly #repositoryTurns = new Set<string>();
  readonly #holds = new Map<string, number>();
  /** Jobs with a time to wait for, soonest first. */
  readonly #timed: SavedJob[] = [];

  get nextDueAt(): number | null {
    return this.#timed[0]?.dueAt ?? null;
  }

  /** The lowest order among the jobs that wait for a turn or a retry. Infinite if none does. */
  get lowestOrder(): number {
    return [...this.#groups.values()].reduce((lowest, [first]) => Math.min(lowest, first?.order ?? lowest), Infinity);
  }

  add(saved: SavedJob): void {
    if (saved.dueAt > 0) insertSorted(this.#timed, saved, ({ dueAt }) => dueAt);
    if (!saved.isDelayed) this.#join(saved);
  }

  /** Keeps a group's jobs from starting until the returned function is called. */
  hold(group: string): () => void {
    this.#holds.set(group, (this.#holds.get(group) ?? 0) + 1);
    return () => {
      const left = (this.#holds.get(group) ?? 1) - 1;
      if (left > 0) this.#holds.set(group, left);
      else this.#holds.delete(group);
      this.#markReady(group);
    };
  }

  /** Removes the next job that may run, and holds its group until `release` is called. */
  take(now: number): { saved: SavedJob; release: () => void } | null {
    this.#advance(now);
    for (const turns of [this.#issueTurns, this.#repositoryTurns]) {
      for (const group of turns) {
        turns.delete(group);
        const jobs = this.#groups.get(group) ?? [];
        const [saved] = jobs;
        if (!saved || saved.dueAt > 0 || this.#holds.has(group)) continue;
        jobs.shift();
        if (jobs.length === 0) this.#groups.delete(group);
        return { saved, release: this.hold(group) };
      }
    }
    return null;
  }

  #advance(now: number): void {
    const firstNotDue = this.#timed.findIndex(({ dueAt }) => dueAt > now);
    for (const saved of this.#timed.splice(0, firstNotDue === -1 ? this.#timed.length : firstNotDue)) {
      saved.dueAt = 0;
      if (saved.isDelayed) this.#join(saved);
      else this.#markReady(jobGroup(saved.job));
    }
  }

  #join(saved: SavedJob): void {
    saved.isDelayed = false;
    const group = jobGroup(saved.job);
    const jobs = this.#groups.get(group) ?? [];
    insertSorted(jobs, saved, ({ order }) => order);
    this.#groups.set(group, jobs);
    this.#markReady(group);
  }

  #markReady(group: string): void {
    const first = this.#groups.get(group)?.[0];
    if (first) ("issue" in first.job ? this.#issueTurns : this.#repositoryTurns).add(group);
  }
}

/** Searches from the end, where nearly every new item belongs. */
function insertSorted<T>(items: T[], item: T, rank: (item: T) => number): void {
  items.splice(items.findLastIndex((other) => rank(other) <= rank(item)) + 1, 0, item);
}
