import type { Job } from "./job.ts";

export interface Queue {
  /** Resolves once the job is saved. Until a delayed job is due, later jobs of the same issue may pass it. */
  enqueue(job: Job, delayMs?: number): Promise<void>;
}

/** `wait` asks for the same job to run again later, as after a rate limit. It does not count as a failed attempt. */
export type JobOutcome = { status: "done" } | { status: "wait"; delayMs: number };

/** Runs one job. Throwing is a failed attempt; after several, the job is set aside as a dead letter. */
export type JobRunner = (job: Job) => Promise<JobOutcome>;
