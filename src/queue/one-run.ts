import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { type Job, jobSchema } from "./job.ts";
import { messageOf } from "./log.ts";
import type { JobRunner, Queue } from "./queue.ts";

/** The pause after each failed attempt. After one more failure than there are pauses, the job is given up. */
const RETRY_DELAYS_MS = [2000, 60_000, 600_000, 1_800_000, 3_600_000];
/** A runner's time is paid for, so a job that is due later than this is left to the next run. */
const LONGEST_IDLE_MS = 10_000;
/** Two waiting jobs of one of these kinds would do the same work. */
const MERGED_KINDS: readonly Job["kind"][] = ["backfill", "fold", "reanalyze"];

export const waitingJobSchema = z.object({ job: jobSchema, dueAt: z.number(), failures: z.number().int() });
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
  now: () => number;
}

/** The queue of a process that must soon end: it runs one job at a time, and saves the rest for the next process. */
export class OneRunQueue implements Queue {
  readonly #options: OneRunOptions;
  readonly #waiting: WaitingJob[];
  readonly #known: Set<string>;
  readonly #failures = new Map<string, Failure>();

  constructor(options: OneRunOptions) {
    this.#options = options;
    this.#waiting = [...options.waiting];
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
    this.#known.add(job.id);
    this.#waiting.push({ job, dueAt: this.#options.now() + delayMs, failures: 0 });
  }

  /** Runs jobs until none is nearly due. It starts none after the deadline. */
  async drain(run: JobRunner, deadline: number): Promise<void> {
    const { now, rank, save } = this.#options;
    for (;;) {
      await save(this.#waiting, this.#known);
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

  async #attempt({ job, failures }: WaitingJob, run: JobRunner): Promise<void> {
    const { now } = this.#options;
    try {
      const outcome = await run(job);
      this.#failures.delete(job.id);
      if (outcome.status === "wait") this.#waiting.push({ job, dueAt: now() + outcome.delayMs, failures });
    } catch (error) {
      const delayMs = RETRY_DELAYS_MS[failures];
      this.#failures.set(job.id, { job, error: messageOf(error), isGivenUp: delayMs === undefined });
      if (delayMs !== undefined) this.#waiting.push({ job, dueAt: now() + delayMs, failures: failures + 1 });
    }
  }
}
