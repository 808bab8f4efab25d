// One run of a workflow: what earlier runs left, what was missed since, and the event that started it.
import * as z from "zod";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import { type Job, NO_INSTALLATION } from "../queue/job.ts";
import { type Failure, OneRunQueue, type WaitingJob, waitingJobSchema } from "../queue/one-run.ts";
import { ConflictError, type Store } from "../store/store.ts";
import { toTime } from "../tracker/time.ts";
import { jobsForEvent } from "./events.ts";
import type { Handled } from "./follow-up.ts";
import { periodicJobs } from "./periodic.ts";
import type { Target } from "./reanalysis.ts";
import { createJobRunner } from "./runner.ts";
import { openDatabase, type Services } from "./services.ts";

/** The events that call for jobs of their own. Any other only gives the occasion to catch up. */
export const WORKFLOW_EVENTS = ["issues", "issue_comment", "release"];

const MOST_ATTEMPTS = 10;
/** After a lost race the jobs get at least this long, even if the run's time is up. */
const SHORTEST_REPEAT_MS = 30_000;

/** A job that this release cannot read is kept as it is, for the release that wrote it. */
const savedJobsSchema = storedObject({ waiting: z.array(z.looseObject({ job: z.looseObject({ id: z.string() }) })) });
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
}

export interface RunReport {
  done: ({ job: Job } & Handled)[];
  failures: Failure[];
  waiting: readonly WaitingJob[];
  isImporting: boolean;
}

/** Runs the jobs and saves the store. If another run saved first, it runs them again on what that one saved. */
export async function runWorkflow(run: WorkflowRun): Promise<RunReport> {
  const done: RunReport["done"] = [];
  for (let attempt = 1; ; attempt++) {
    const { store, save } = await run.open();
    const deadline = attempt === 1 ? run.deadline : Math.max(run.deadline, run.now() + SHORTEST_REPEAT_MS);
    const report = await runJobs({ ...run, deadline }, openDatabase(store, run.log), done);
    try {
      await save();
      return report;
    } catch (error) {
      if (!(error instanceof ConflictError) || attempt === MOST_ATTEMPTS) throw error;
      run.log.info({ attempt }, "Another run saved first, so the jobs run again");
    }
  }
}

async function runJobs(run: WorkflowRun, database: Database, done: RunReport["done"]): Promise<RunReport> {
  const { repository, event, now } = run;
  const eventJobs = jobsForRun(run);
  const found = await database.findOrAdd(repository);
  const isFirstRun = found.installedAt === null;
  const installedAt = found.installedAt ?? adoptedAt(event.payload, now());
  const entry = isFirstRun ? await database.updateEntry(found, { installedAt, caughtUpTo: installedAt }) : found;
  await noteLabels(database, entry, done);

  const saved = database.document(entry, "jobs", savedJobsSchema);
  const queue = new OneRunQueue({
    waiting: ((await saved.read())?.waiting ?? []).flatMap((item) => waitingJobSchema.safeParse(item).data ?? []),
    async save(waiting, known) {
      await saved.update((stored) => {
        const others = stored?.waiting.filter(({ job }) => !known.has(job.id)) ?? [];
        return { ...stored, waiting: [...others, ...waiting] };
      });
    },
    rank: (job) => rank(job, isFirstRun),
    now,
  });
  const periodic = await periodicJobs({ installation: NO_INSTALLATION, repository }, entry, database, now());
  for (const job of [...eventJobs, ...periodic]) await queue.enqueue(job);
  const runner = createJobRunner({ ...run, database }, queue, (job, handled) => done.push({ job, ...handled }));
  await queue.drain(runner, run.deadline);
  const isImporting = (await database.findById(repository.id))?.importing ?? false;
  return { done, failures: queue.failures, waiting: queue.waiting, isImporting };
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
 * before its issue's triage, which it may call off. The import gets the time that is left. On the first run nothing
 * has been missed, and the event's own job starts the import and waits for it.
 */
function rank(job: Job, isFirstRun: boolean): number {
  if (job.kind === "catch-up") return isFirstRun ? Infinity : 0;
  if ("issue" in job) return job.issue - (job.kind === "command" ? 0.5 : 0);
  return Number.MAX_SAFE_INTEGER;
}

/** Only the record shows which of a workflow's labels are the bot's, so it takes over those of a lost attempt. */
async function noteLabels(database: Database, entry: RepositoryEntry, done: RunReport["done"]): Promise<void> {
  const catalog = database.catalog(entry);
  for (const { job, labelled = [] } of done) {
    if (!("issue" in job) || labelled.length === 0) continue;
    const { record } = await catalog.records.update(await catalog.records.load(job.issue), (current) => ({
      ...current,
      bot: { ...current.bot, labels: [...new Set([...current.bot.labels, ...labelled])] },
    }));
    await catalog.publish(record);
  }
}
