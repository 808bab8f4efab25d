import type { Job } from "../queue/job.ts";
import type { JobOutcome, JobRunner, Queue } from "../queue/queue.ts";
import { RateLimitError, RefusedError } from "../tracker/errors.ts";
import { fullName } from "../tracker/names.ts";
import { type Handled, originalDelivery } from "./follow-up.ts";
import { handleCommand, handleTriage } from "./issue-jobs.ts";
import { describeError } from "./log.ts";
import { handleReanalyze } from "./reanalysis.ts";
import {
  handleBackfill,
  handleErase,
  handleFold,
  handleInstall,
  handleRelease,
  handleRename,
  handleUninstall,
} from "./repository-jobs.ts";
import type { Services } from "./services.ts";

const SPENDS_RATE_LIMIT: readonly Job["kind"][] = ["triage", "command", "backfill"];

/** Runs one job, queues what follows from it, and writes one log line. */
export function createJobRunner(services: Services, queue: Queue): JobRunner {
  const { log, now } = services;
  // GitHub wants no requests while a limit lasts, and each waiting job would spend several before it met the limit.
  const limitedUntil = new Map<number, number>();
  return async (job): Promise<JobOutcome> => {
    const started = now();
    const line = (outcome: string): object => ({
      delivery: originalDelivery(job),
      job: job.kind,
      repository: job.repository && fullName(job.repository),
      issue: "issue" in job ? job.issue : undefined,
      cause: "cause" in job ? job.cause : undefined,
      outcome,
      totalMs: now() - started,
    });
    const putOff = (delayMs: number): JobOutcome => {
      log.info({ ...line("rate-limited"), waitMs: delayMs }, "Job put off");
      return { status: "wait", delayMs };
    };
    const limitedMs = (limitedUntil.get(job.installation) ?? 0) - started;
    if (limitedMs > 0 && SPENDS_RATE_LIMIT.includes(job.kind)) return putOff(limitedMs);
    try {
      const { outcome, followUps = [], details } = await handle(job, services);
      const workMs = now() - started;
      for (const next of followUps) await queue.enqueue(next.job, next.delayMs);
      log.info({ ...line(outcome), workMs, followUps: followUps.length, ...details }, "Job done");
      return { status: "done" };
    } catch (error) {
      if (error instanceof RateLimitError) {
        limitedUntil.set(job.installation, now() + error.waitMs);
        return putOff(error.waitMs);
      }
      if (error instanceof RefusedError) {
        log.info(line(error.why), "Job dropped");
        return { status: "done" };
      }
      const failure = new Error(describeError(error));
      log.error({ ...line("failed"), error: failure.message }, "Job failed");
      throw failure;
    }
  };
}

function handle(job: Job, services: Services): Promise<Handled> {
  switch (job.kind) {
    case "triage":
      return handleTriage(job, services);
    case "command":
      return handleCommand(job, services);
    case "install":
      return handleInstall(job, services);
    case "backfill":
      return handleBackfill(job, services);
    case "reanalyze":
      return handleReanalyze(job, services);
    case "release":
      return handleRelease(job, services);
    case "fold":
      return handleFold(job, services);
    case "rename":
      return handleRename(job, services);
    case "erase":
      return handleErase(job, services);
    case "uninstall":
      return handleUninstall(job, services);
  }
}
