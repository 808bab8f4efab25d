// This queue is written here so that `inquest serve` needs nothing but its store, a directory or a bucket. Durable
// queues such as BullMQ and pg-boss need Redis or Postgres, and p-queue forgets its jobs when the process ends.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Store } from "../store/store.ts";
import { type Job, jobGroup } from "./job.ts";
import { JobFiles } from "./job-files.ts";
import { messageOf, type QueueLog } from "./log.ts";
import type { JobRunner, Queue } from "./queue.ts";
import { RecentIds } from "./recent-ids.ts";
import type { SavedJob } from "./saved-job.ts";
import { Schedule } from "./schedule.ts";

const DEFAULT_CONCURRENCY = 4;
const DEFAULT_RETRY_DELAYS_MS = [5_000, 30_000, 120_000, 600_000, 1_800_000];
/** How often the queue looks for jobs from `inquest jobs retry`, and repeats store calls that failed. */
const SWEEP_MS = 30_000;
/** A job that was running at this many crashes runs alone, so that if it is the cause it interrupts no others. */
const INTERRUPTIONS_TO_RUN_ALONE = 2;
const MOST_INTERRUPTIONS = 5;
/** A job's order is its time in microseconds, which leaves room for the jobs of one millisecond. */
const ORDER_PER_MS = 1000;

export interface StoredQueueOptions {
  store: Store;
  now: () => number;
  log: QueueLog;
  /** How many jobs run at once. */
  concurrency?: number;
  /** The pause after each failed attempt. One more failure than there are pauses makes a dead letter. */
  retryDelaysMs?: number[];
}

export interface Backlog {
  /** Jobs that have not ended. */
  depth: number;
  /** How long the oldest job has waited for its turn or a retry. One that was set for later waits from that time. */
  ageMs: number;
}

type ClaimedJob = NonNullable<ReturnType<Schedule["take"]>>;

/** The queue of `inquest serve`: jobs are saved in the store and run at least once. One process runs a store's queue. */
export class StoredQueue implements Queue {
  readonly #now: () => number;
  readonly #log: QueueLog;
  readonly #concurrency: number;
  readonly #retryDelaysMs: number[];
  readonly #files: JobFiles;
  readonly #schedule = new Schedule();
  readonly #recent = new RecentIds();
  /** Every job that has not ended, by id, with the promise of its being saved. */
  readonly #open = new Map<string, Promise<void>>();
  readonly #resumed = new WeakSet<Job>();
  readonly #running = new Set<ClaimedJob>();
  readonly #activity = new Set<Promise<unknown>>();
  #run: JobRunner | null = null;
  #nextClaimed: ClaimedJob | null = null;
  #timer: NodeJS.Timeout | undefined;
  #lastOrder = 0;
  #sweepAt = 0;
  #isSweeping = false;
  #isLoaded = false;
  #hasUnreadJobs = false;

  constructor(options: StoredQueueOptions) {
    this.#now = options.now;
    this.#log = options.log;
    this.#concurrency = options.concurrency ?? DEFAULT_CONCURRENCY;
    this.#retryDelaysMs = options.retryDelaysMs ?? DEFAULT_RETRY_DELAYS_MS;
    this.#files = new JobFiles(options.store, options.log);
  }

  async enqueue(job: Job, delayMs = 0): Promise<void> {
    if (this.#isKnown(job.id)) await this.#open.get(job.id);
    else await this.#admit(job, delayMs);
  }

  /** Resumes the saved jobs, and runs jobs until `stop`. */
  async start(run: JobRunner): Promise<void> {
    const loading = this.#track(this.#sweep());
    this.#run = run;
    await loading;
  }

  /** Starts no more jobs, and waits for those that are running. The rest stay saved. */
  async stop(): Promise<void> {
    this.#run = null;
    clearTimeout(this.#timer);
    await this.idle();
  }

  /** Resolves once nothing is running or due. */
  async idle(): Promise<void> {
    this.#dispatch();
    while (this.#activity.size > 0) await Promise.all(this.#activity);
  }

  /** The next time at which something becomes due. */
  nextDueAt(): number | null {
    const dueAt = this.#schedule.nextDueAt;
    return this.#hasUnreadJobs || this.#files.hasUnsettled ? Math.min(dueAt ?? this.#sweepAt, this.#sweepAt) : dueAt;
  }

  backlog(): Backlog {
    const oldest = Math.min(this.#schedule.lowestOrder, this.#nextClaimed?.saved.order ?? Infinity);
    return { depth: this.#open.size, ageMs: Math.max(0, Math.round(this.#now() - oldest / ORDER_PER_MS)) };
  }

  /** Looks at the clock and the store now, without waiting for a timer. */
  wake(): void {
    this.#sweepAt = 0;
    this.#dispatch();
  }

  #isKnown(id: string): boolean {
    return this.#open.has(id) || this.#files.isUnsettled(id) || this.#recent.has(id, this.#now());
  }

  #admit(job: Job, delayMs: number): Promise<void> {
    const now = this.#now();
    const isDelayed = delayMs > 0;
    this.#lastOrder = Math.max(this.#lastOrder + 1, now * ORDER_PER_MS);
    const order = this.#lastOrder + (isDelayed ? delayMs * ORDER_PER_MS : 0);
    // Saves finish in any order, so the job's group is paused until this one is saved, or a later job could run first.
    const release = this.#schedule.hold(jobGroup(job));
    const saving = this.#files
      .create({ job, order, dueAt: isDelayed ? now + delayMs : 0, isDelayed, failures: 0, interruptions: 0 })
      .then(
        (saved) => this.#schedule.add(saved),
        (error: unknown) => {
          this.#open.delete(job.id);
          throw error;
        },
      )
      .finally(release);
    this.#open.set(job.id, saving);
    // A failed save is thrown to the caller, so it is ignored here.
    this.#track(saving.catch(() => {}));
    return saving;
  }

  /** Makes `idle` wait for this work, and starts any jobs that can run once it is done. */
  #track(work: Promise<void>): Promise<void> {
    const tracked = work
      .catch((error: unknown) => this.#log.error({ error: messageOf(error) }, "The queue failed unexpectedly"))
      .finally(() => {
        this.#activity.delete(tracked);
        this.#dispatch();
      });
    this.#activity.add(tracked);
    return tracked;
  }

  #dispatch(): void {
    const run = this.#run;
    if (!run) return;
    const now = this.#now();
    if (now >= this.#sweepAt && !this.#isSweeping) this.#track(this.#sweep());
    // Nothing starts until the saved jobs are loaded, since they must run before any that arrive meanwhile.
    if (this.#isSweeping && !this.#isLoaded) return;

    while (this.#running.size < this.#concurrency) {
      this.#nextClaimed ??= this.#schedule.take(now);
      const claimed = this.#nextClaimed;
      if (!claimed || (this.#running.size > 0 && [claimed, ...this.#running].some(mustRunAlone))) break;
      this.#nextClaimed = null;
      this.#track(this.#runClaimed(claimed, run));
    }

    // A job that is already due needs no timer: it waits for a running job, whose end calls this again.
    const times = [this.#schedule.nextDueAt ?? 0, this.#sweepAt].filter((time) => time > now);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#dispatch(), Math.min(...times, now + SWEEP_MS) - now).unref();
  }

  async #runClaimed(claimed: ClaimedJob, run: JobRunner): Promise<void> {
    this.#running.add(claimed);
    try {
      // Lets the webhook be answered before its job takes the processor.
      await yieldToEventLoop();
      await this.#attempt(claimed.saved, run);
    } finally {
      this.#running.delete(claimed);
      claimed.release();
    }
  }

  async #attempt(saved: SavedJob, run: JobRunner): Promise<void> {
    const { job, failures, interruptions } = saved;
    if (interruptions >= MOST_INTERRUPTIONS) return this.#end(job, "The process died each time that this job ran");
    // Counts starts, to find a job that crashes the process. Only jobs resumed after a restart need the extra write.
    if (this.#resumed.has(job)) await this.#files.update({ ...saved, interruptions: interruptions + 1 });

    try {
      const outcome = await run(job);
      return outcome.status === "done" ? this.#end(job, null) : this.#putOff(saved, outcome.delayMs);
    } catch (error) {
      const delayMs = this.#retryDelaysMs[failures];
      if (delayMs === undefined) return this.#end(job, messageOf(error));
      this.#log.warn({ job: job.id, attempt: failures + 1, delayMs, error: messageOf(error) }, "A job will be retried");
      return this.#putOff({ ...saved, failures: failures + 1 }, delayMs);
    }
  }

  async #putOff(saved: SavedJob, delayMs: number): Promise<void> {
    const later = { ...saved, dueAt: delayMs > 0 ? this.#now() + delayMs : 0, interruptions: 0 };
    await this.#files.update(later);
    this.#schedule.add(later);
  }

  async #end(job: Job, error: string | null): Promise<void> {
    if (error !== null) this.#log.error({ job: job.id, kind: job.kind, error }, "A job became a dead letter");
    const failedAt = new Date(this.#now()).toISOString();
    await this.#files.settle(job, error === null ? null : { job, error, failedAt });
    this.#recent.add(job.id, this.#now());
    this.#open.delete(job.id);
  }

  async #sweep(): Promise<void> {
    this.#isSweeping = true;
    this.#sweepAt = this.#now() + SWEEP_MS;
    try {
      if (!this.#isLoaded) this.#isLoaded = await this.#resume();
      await this.#files.settleAgain();
      const isAdopted = await this.#files.adoptRevived(async (job) => {
        if (this.#open.has(job.id) || this.#files.isUnsettled(job.id)) return false;
        await this.#admit(job, 0);
        return true;
      });
      this.#hasUnreadJobs = !this.#isLoaded || !isAdopted;
    } finally {
      this.#isSweeping = false;
    }
  }

  /** Returns whether every saved job could be read. */
  async #resume(): Promise<boolean> {
    const { jobs, isComplete } = await this.#files.loadWaiting();
    const resumed = jobs.filter(({ job }) => !this.#isKnown(job.id));
    for (const saved of resumed) {
      if (!saved.isDelayed) this.#lastOrder = Math.max(this.#lastOrder, saved.order);
      this.#open.set(saved.job.id, Promise.resolve());
      this.#resumed.add(saved.job);
      this.#schedule.add(saved);
    }
    if (resumed.length > 0) this.#log.info({ jobs: resumed.length }, "Resumed saved jobs");
    return isComplete;
  }
}

function mustRunAlone({ saved }: ClaimedJob): boolean {
  return saved.interruptions >= INTERRUPTIONS_TO_RUN_ALONE;
}
