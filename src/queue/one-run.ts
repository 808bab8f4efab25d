import * as z from "zod";
import { type Job, jobSchema } from "./job.ts";
import { messageOf } from "./log.ts";
import type { JobRunner, Queue } from "./queue.ts";

/** The pause after each failed attempt. After one more failure than there are pauses, the job is given up. */
const RETRY_DELAYS_MS = [2000, 60_000, 600_000, 1_800_000, 3_600_000];
/** A job that meets an outage is tried once more after this pause, and then by the next run. */
const OUTAGE_PAUSE_MS = 2000;
/** An outage that one job meets for longer than three days is taken for a fault of that job's. */
const LONGEST_OUTAGE_MS = 72 * 3_600_000;
/** A runner's time is paid for, so a job that is due later than this is left to the next run. */
const LONGEST_IDLE_MS = 10_000;
/** Two waiting jobs of one of these kinds would do the same work. */
const MERGED_KINDS: readonly Job["kind"][] = ["backfill", "fold", "reanalyze"];

export const waitingJobSchema = z.object({
  job: jobSchema,
  dueAt: z.number(),
  failures: z.number().int(),
  /** Set while it waits only for an outage or a rate limit. That may be over, so the next run tries it at once. */
  heldUpSince: z.number().optional(),
});
export type WaitingJob = z.infer<typeof waitingJobSchema>;

export interface Failure {
  job: Job;
  error: string;
  isGivenUp: boolean;
}

export interface OneRunOptions {
  /** What earlier runs left. */
  waiting: WaitingJob[];
  /** Saves what is waiting now. `known` has the id of each job that this run has had, so that others' can be kept. */
  save(waiting: WaitingJob[], known: ReadonlySet<string>): Promise<void>;
  /** Of the jobs that are due, the lowest runs first. Equals run in the order that they came. */
  rank(job: Job): number;
  /** Whether a job's error tells of an outage, which does not count among its failures. */
  isOutage(error: string): boolean;
  now: () => number;
  sleep: (ms: number) => Promise<void>;
}

/** The queue of a process that must soon end: it runs one job at a time, and saves the rest for the next process. */
export class OneRunQueue implements Queue {
  readonly #options: OneRunOptions;
  readonly #waiting: WaitingJob[];
  readonly #known: Set<string>;
  readonly #failures = new Map<string, Failure>();

  constructor(options: OneRunOptions) {
    this.#options = options;
    this.#waiting = options.waiting.map((left) => (left.heldUpSince ? { ...left, dueAt: 0 } : left));
    this.#known = new Set(options.waiting.map(({ job }) => job.id));
  }

  get waiting(): readonly WaitingJob[] {
    return this.#waiting;
  }

  /** The jobs whose latest attempt in this run failed. */
  get failures(): Failure[] {
    return [...this.#failures.values()];
  }

  async enqueue(job: Job, delayMs = 0): Promise<void> {
    const isMerged = MERGED_KINDS.includes(job.kind) && !("held" in job && job.held);
    if (this.#known.has(job.id) || (isMerged && this.#waiting.some((other) => other.job.kind === job.kind))) return;
    // Each run brings a catch-up, and through an outage they would pile up.
    if (isNewCatchUp(job) && this.#waiting.some((other) => other.heldUpSince && isNewCatchUp(other.job))) return;
    this.#known.add(job.id);
    this.#waiting.push({ job, dueAt: this.#options.now() + delayMs, failures: 0 });
  }

  save(): Promise<void> {
    return this.#options.save(this.#waiting, this.#known);
  }

  /** Runs jobs until none is nearly due. It starts none after the deadline, and throws once `signal` is aborted. */
  async drain(run: JobRunner, deadline: number, signal: AbortSignal): Promise<void> {
    const { now, rank, sleep } = this.#options;
    for (;;) {
      signal.throwIfAborted();
      await this.save();
      const soonest = this.#waiting.reduce((time, { dueAt }) => Math.min(time, dueAt), Infinity);
      const startAt = Math.max(soonest, now());
      if (startAt > Math.min(deadline, now() + LONGEST_IDLE_MS)) return;
      if (soonest > now()) await sleep(soonest - now());
      const next = this.#waiting
        .filter(({ dueAt }) => dueAt <= startAt)
        .reduce((best, other) => (rank(other.job) < rank(best.job) ? other : best));
      this.#waiting.splice(this.#waiting.indexOf(next), 1);
      await this.#attempt(next, run);
    }
  }

  async #attempt(waiting: WaitingJob, run: JobRunner): Promise<void> {
    const { now, isOutage } = this.#options;
    const { job, failures, heldUpSince = now() } = waiting;
    const holdUp = (delayMs: number): void => {
      this.#waiting.push({ job, dueAt: now() + delayMs, failures, heldUpSince });
    };
    try {
      const outcome = await run(job);
      this.#failures.delete(job.id);
      if (outcome.status === "wait") holdUp(outcome.delayMs);
    } catch (thrown) {
      const error = messageOf(thrown);
      const isRepeat = this.#failures.has(job.id);
      const delayMs = RETRY_DELAYS_MS[failures];
      this.#failures.set(job.id, { job, error, isGivenUp: false });
      if (isOutage(error) && now() - heldUpSince < LONGEST_OUTAGE_MS) {
        holdUp(isRepeat ? LONGEST_OUTAGE_MS : OUTAGE_PAUSE_MS);
      } else if (delayMs === undefined) this.#failures.set(job.id, { job, error, isGivenUp: true });
      else this.#waiting.push({ job, dueAt: now() + delayMs, failures: failures + 1 });
    }
  }
}

function isNewCatchUp(job: Job): boolean {
  return job.kind === "catch-up" && !job.place;
}
