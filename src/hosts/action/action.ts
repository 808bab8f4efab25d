import { appendFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { explain } from "../../config/explain-error.ts";
import { type Environment, positiveNumber } from "../../config/host.ts";
import { createLog, describeError } from "../../jobs/log.ts";
import { failureSummary, RATE_LIMITED_SUMMARY, runSummary } from "../../jobs/run-summary.ts";
import { runWorkflow, type WorkflowRun } from "../../jobs/workflow-run.ts";
import { MINUTE_MS } from "../../model/durations.ts";
import { openStore } from "../../store/open.ts";
import { RateLimitError } from "../../tracker/errors.ts";
import { repositoryApi, tokenInstallations } from "../../tracker/github/connect.ts";
import { findUnservedSince } from "../../tracker/github/workflow-runs.ts";
import { fullName } from "../../tracker/names.ts";
import { WORKFLOW_LOGIN } from "../../triage/own-comments.ts";
import { withoutWrites } from "./dry-run.ts";
import { refOpener } from "./git.ts";
import { prepare } from "./prepare.ts";
import { createRetry } from "./retry.ts";
import { errorAnnotation, readRunner, withoutRunnerCommands } from "./runner.ts";

export interface ActionOptions {
  store?: string;
  minutes: string;
}

/** A run's time and output, which a simulation replaces. */
export interface Machine {
  now: () => number;
  sleep: (ms: number) => Promise<void>;
  print: (text: string) => void;
  /** The pause before a request or a git command is first tried again. */
  firstPauseMs: number;
}

const THIS_MACHINE: Machine = { now: Date.now, sleep, print: (text) => process.stdout.write(text), firstPauseMs: 1000 };

/** One run of the GitHub Action. Returns the exit status. */
export async function runAction(options: ActionOptions, env: Environment, machine = THIS_MACHINE): Promise<number> {
  const { now, print } = machine;
  const deadline = now() + (positiveNumber({ "--minutes": options.minutes }, "--minutes", MINUTE_MS) ?? 0);
  const runner = await readRunner(env);
  const { credentials, host, event, workflow } = runner;
  const log = createLog(env, { write: (line) => print(withoutRunnerCommands(line)) });
  const retry = createRetry(machine.firstPauseMs, log);
  const summarize = async (markdown: string): Promise<void> => {
    if (env.GITHUB_STEP_SUMMARY) await appendFile(env.GITHUB_STEP_SUMMARY, markdown);
  };
  const git = { runner, directory: await mkdtemp(join(env.RUNNER_TEMP || tmpdir(), "inquest-")), env, retry };
  try {
    const { repository, settings } = await prepare(git, log);
    const { problems, isDryRun } = settings;
    for (const problem of problems) print(errorAnnotation(problem));
    const run: WorkflowRun = {
      id: crypto.randomUUID(),
      repository,
      event,
      deadline,
      open: options.store ? bucketOpener(options.store, env) : refOpener(git),
      ownsStore: !options.store,
      hasInvalidSettings: problems.length > 0,
      history: workflow && {
        runNumber: workflow.runNumber,
        unservedSince: (before) =>
          retry(() => findUnservedSince(repositoryApi(repository, credentials), workflow.file, before)),
      },
      installations: tokenInstallations(credentials, WORKFLOW_LOGIN),
      host,
      now,
      sleep: machine.sleep,
      log,
    };
    const report = await runWorkflow(isDryRun ? withoutWrites(run) : run);
    await summarize(runSummary(report, `${host.webUrl}/${fullName(repository)}/issues`, problems));
    return report.failures.length + problems.length > 0 ? 1 : 0;
  } catch (error) {
    if (error instanceof RateLimitError) {
      log.warn({ waitMs: error.waitMs }, "The rate limit is used up, so a later run will catch up");
      await summarize(RATE_LIMITED_SUMMARY);
      return 0;
    }
    const cause = describeError(explain(error));
    await summarize(failureSummary(cause));
    throw new Error(withoutRunnerCommands(cause));
  } finally {
    await rm(git.directory, { recursive: true, force: true });
  }
}

/** A bucket takes each write as it is made, so nothing is left to save. */
function bucketOpener(location: string, env: Environment): WorkflowRun["open"] {
  return async () => ({ store: await openStore(location, env), save: async () => {} });
}
