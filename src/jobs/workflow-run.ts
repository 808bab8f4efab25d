// One run of a workflow: what earlier runs left, what was missed since, and the event that started it.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { RepositoryEntry } from "../catalog/database.ts";
import { keepOnly } from "../catalog/keep-only.ts";
import { type Job, NO_INSTALLATION } from "../queue/job.ts";
import type { Failure, OneRunQueue, WaitingJob } from "../queue/one-run.ts";
import type { JobRunner } from "../queue/queue.ts";
import { ConflictError, type Store } from "../store/store.ts";
import { toTime } from "../tracker/time.ts";
import { jobsForEvent } from "./events.ts";
import type { Handled } from "./follow-up.ts";
import { leftJobs, resumeQueue } from "./left-jobs.ts";
import { describeError } from "./log.ts";
import { noteLostRuns, type RunHistory, recoverLostRuns } from "./lost-runs.ts";
import { periodicJobs } from "./periodic.ts";
import type { Target } from "./reanalysis.ts";
import { createJobRunner } from "./runner.ts";
import { openDatabase, type Services } from "./services.ts";

/** The events that call for jobs of their own. Any other only gives the occasion to catch up. */
export const WORKFLOW_EVENTS = ["issues", "issue_comment", "release"];

const MOST_ATTEMPTS = 10;
/** After a lost race the jobs get at least this long, even if the run's time is up. */
const SHORTEST_REPEAT_MS = 30_000;
/** How long an import that has not begun goes before the issues, whose first comment is the one that people read. */
const IMPORT_HEAD_START_MS = 30_000;

const created = z.object({ created_at: z.iso.datetime() }).optional().catch(undefined);
const creationSchema = z.object({ action: z.string(), issue: created, comment: created });

export interface WorkflowRun extends Omit<Services, "database"> {
  /** Different for each run. */
  id: string;
  repository: Target["repository"];
  event: { name: string; payload: object };
  deadline: number;
  /** Gives the store as it is now. `save` throws `ConflictError` if another run has saved since. */
  open(): Promise<{ store: Store; save(): Promise<void> }>;
  /** Whether the store is this repository's alone, as its git ref is. Any other's data there came with a copy. */
  ownsStore?: boolean;
  /** Whether nothing that the run does is kept. */
  isDryRun?: boolean;
  hasInvalidSettings?: boolean;
  history?: RunHistory;
  sleep?: (ms: number) => Promise<void>;
}

/** One go at a run's jobs, on the database as it was opened. */
interface Attempt extends WorkflowRun, Services {
  save(): Promise<void>;
  /** Aborted by a save that fails inside a job, which ends the whole attempt. */
  signal: AbortSignal;
}

export interface RunReport {
  done: ({ job: Job } & Handled)[];
  failures: Failure[];
  waiting: readonly WaitingJob[];
  isImporting: boolean;
  /** Whether the last job was put off by a rate limit. */
  isRateLimited: boolean;
  isDryRun: boolean;
}

/** Runs the jobs and saves the store. If another run saved first, it runs them again on what that one saved. */
export async function runWorkflow(run: WorkflowRun): Promise<RunReport> {
  const done: RunReport["done"] = [];
  for (let attempt = 1; ; attempt++) {
    const { store, save } = await run.open();
    const deadline = attempt === 1 ? run.deadline : Math.max(run.deadline, run.now() + SHORTEST_REPEAT_MS);
    const failure = new AbortController();
    const flush = async (): Promise<void> => {
      await save().catch((error: unknown) => failure.abort(error));
      failure.signal.throwIfAborted();
    };
    const database = openDatabase(Object.assign(store, { flush }), run.log);
    try {
      const report = await runJobs({ ...run, deadline, database, save, signal: failure.signal }, done);
      await save();
      return report;
    } catch (error) {
      if (!(error instanceof ConflictError) || attempt === MOST_ATTEMPTS) throw error;
      run.log.info({ attempt }, "Another run saved first, so the jobs run again");
    }
  }
}

async function runJobs(run: Attempt, done: RunReport["done"]): Promise<RunReport> {
  const { repository, database, now, isDryRun = false } = run;
  const eventJobs = jobsForRun(run);
  let found = await database.findOrAdd(repository);
  const erased = run.ownsStore ? await keepOnly(database, found) : 0;
  if (erased > 0) run.log.info({ files: erased }, "Another repository's data is erased");
  if ((await leftJobs(database, found).load()).isDamaged) {
    run.log.warn({}, "The list of jobs is damaged, so the catch-up looks further back");
    found = await database.updateEntry(found, {
      caughtUpTo: undefined,
      releasesCheckedAt: undefined,
      importLease: undefined,
    });
  }

  const beginsImport = !found.imported && !found.importing;
  const queue = await openQueue(run, found, done, (job) => rank(job, beginsImport, hasHeadStart()));
  const isImportUnderWay = queue.waiting.some(({ job }) => job.kind === "backfill");
  const headStartEnd = found.imported || isImportUnderWay ? 0 : now() + IMPORT_HEAD_START_MS;
  const hasHeadStart = (): boolean => now() < headStartEnd;
  const periodic = await periodicJobs(targetOf(run), found, database, now());
  for (const job of [...eventJobs, ...periodic]) await queue.enqueue(job);
  await queue.save();
  const entry = found.installedAt === null ? await adopt(run, found) : found;
  if (run.history) await recoverLostRuns({ target: targetOf(run), entry, queue }, run.history, run);

  const runner = createJobRunner(run, queue, (job, handled) => done.push({ job, ...handled }));
  let isRateLimited = false;
  const runJob: JobRunner = async (job) => {
    // What a dry run imports is thrown away, so it spends no requests on more than its issues wait for.
    if (isDryRun && job.kind === "backfill" && !job.held && !hasHeadStart()) return { status: "done" };
    const outcome = await runner(job);
    isRateLimited = outcome.status === "wait";
    return outcome;
  };
  await queue.drain(runJob, run.deadline, run.signal);
  const isImporting = (await database.findById(repository.id))?.importing ?? false;
  return { done, failures: queue.failures, waiting: queue.waiting, isImporting, isRateLimited, isDryRun };
}

/** The jobs that earlier runs left, with those of the issues that were left alone while the settings were invalid. */
async function openQueue(
  run: Attempt,
  entry: RepositoryEntry,
  done: RunReport["done"],
  rank: (job: Job) => number,
): Promise<OneRunQueue> {
  const left = leftJobs(run.database, entry);
  const resumed = run.hasInvalidSettings ? [] : ((await left.read())?.awaitingSettings ?? []);
  const queue = await resumeQueue(left, {
    rank,
    now: run.now,
    sleep: run.sleep ?? sleep,
    awaitingSettings: (stored) => [
      ...stored.filter((issue) => !resumed.includes(issue)),
      ...done.flatMap(({ job, outcome }) => (outcome === "invalid-settings" && "issue" in job ? job.issue : [])),
    ],
  });
  for (const issue of resumed) {
    await queue.enqueue({ ...targetOf(run), id: `${run.id}/${issue}`, kind: "triage", issue, cause: "edited" });
  }
  return queue;
}

/** Saves the first run's time and its event before any job, since no catch-up could tell a later run of them. */
async function adopt(run: Attempt, found: RepositoryEntry): Promise<RepositoryEntry> {
  if (run.history) await noteLostRuns(leftJobs(run.database, found), run.history);
  const installedAt = adoptedAt(run.event.payload, run.now());
  const entry = await run.database.updateEntry(found, { installedAt, caughtUpTo: installedAt });
  await run.save().catch((error: unknown) => {
    if (error instanceof ConflictError) throw error;
    // The issue can be answered all the same, and the last save may succeed.
    run.log.warn({ error: describeError(error) }, "The first save failed");
  });
  return entry;
}

function targetOf({ repository }: WorkflowRun): Target {
  return { installation: NO_INSTALLATION, repository };
}

/** A workflow's event is a webhook's payload with no installation. */
function jobsForRun({ id, event, repository, now }: WorkflowRun): Job[] {
  if (!WORKFLOW_EVENTS.includes(event.name)) return [];
  const added = {
    installation: { id: NO_INSTALLATION },
    repository: { ...repository, owner: { login: repository.owner } },
  };
  try {
    return jobsForEvent(id, event.name, { ...event.payload, ...added }, toTime(now()));
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    throw new Error(`The payload of this ${event.name} event has no valid "${error.issues[0]?.path.join(".")}".`);
  }
}

/**
 * Nothing tells a workflow when it was added, so its first event stands for that. The run may start a minute later,
 * and the runs for issues opened in between may be cancelled.
 */
function adoptedAt(payload: object, now: number): string {
  const { action, issue, comment } = creationSchema.safeParse(payload).data ?? {};
  const time = action === "opened" ? issue?.created_at : action === "created" ? comment?.created_at : undefined;
  return toTime(time ? Math.min(Date.parse(time) + 1000, now) : now);
}

/**
 * First what was missed, then issues from the oldest, so that a repeat finds its original on record. A command goes
 * before its issue's triage, which it may call off. After its head start, the import gets the time that is left.
 * If it has yet to begin, an issue's own job begins it, and not the catch-up.
 */
function rank(job: Job, beginsImport: boolean, hasHeadStart: boolean): number {
  if (job.kind === "backfill" && hasHeadStart) return -1;
  if (job.kind === "catch-up") return beginsImport && !job.place ? Infinity : 0;
  if ("issue" in job) return job.issue - (job.kind === "command" ? 0.5 : 0);
  return Number.MAX_SAFE_INTEGER;
}
