import { appendFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explain } from "../../config/explain-error.ts";
import { type Environment, positiveNumber } from "../../config/host.ts";
import { createLog, describeError } from "../../jobs/log.ts";
import { runSummary } from "../../jobs/run-summary.ts";
import { runWorkflow, type WorkflowRun } from "../../jobs/workflow-run.ts";
import { MINUTE_MS } from "../../model/durations.ts";
import { GitRefStore } from "../../store/git-ref.ts";
import { GitRemote } from "../../store/git-remote.ts";
import { openStore } from "../../store/open.ts";
import { ConflictError } from "../../store/store.ts";
import { RateLimitError } from "../../tracker/errors.ts";
import { connectWithToken, tokenInstallations } from "../../tracker/github/connect.ts";
import { fullName } from "../../tracker/names.ts";
import { WORKFLOW_LOGIN } from "../../triage/own-comments.ts";
import { type Runner, readRunner, withoutRunnerCommands } from "./runner.ts";

const DATABASE_REF = "refs/inquest/database";

export interface ActionOptions {
  store?: string;
  minutes: string;
}

/** One run of the GitHub Action. Returns the exit status. */
export async function runAction(options: ActionOptions, env: Environment): Promise<number> {
  const deadline = Date.now() + (positiveNumber({ "--minutes": options.minutes }, "--minutes", MINUTE_MS) ?? 0);
  const runner = await readRunner(env);
  const { name, token, host, event } = runner;
  const log = createLog(env, { write: (line) => process.stdout.write(withoutRunnerCommands(line)) });
  const summarize = async (markdown: string): Promise<void> => {
    if (env.GITHUB_STEP_SUMMARY) await appendFile(env.GITHUB_STEP_SUMMARY, markdown);
  };
  const directory = await mkdtemp(join(env.RUNNER_TEMP || tmpdir(), "inquest-"));
  try {
    const credentials = { token, baseUrl: host.apiUrl };
    const { repository } = await connectWithToken(name, credentials);
    const report = await runWorkflow({
      id: crypto.randomUUID(),
      repository: { ...repository, id: Number(repository.id) },
      event,
      deadline,
      open: storeOpener(options.store, runner, directory, env),
      installations: tokenInstallations(credentials, WORKFLOW_LOGIN),
      host,
      now: Date.now,
      log,
    });
    await summarize(runSummary(report, `${host.webUrl}/${fullName(repository)}/issues`));
    return report.failures.length > 0 ? 1 : 0;
  } catch (error) {
    if (!(error instanceof RateLimitError)) throw new Error(withoutRunnerCommands(describeError(explain(error))));
    log.warn({ waitMs: error.waitMs }, "The rate limit is used up, so a later run will catch up");
    await summarize("## Inquest\n\nGitHub's rate limit is used up. A later run will catch up.\n");
    return 0;
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

function storeOpener(
  location: string | undefined,
  runner: Runner,
  directory: string,
  env: Environment,
): WorkflowRun["open"] {
  // A bucket takes each write as it is made, so nothing is left to save.
  if (location) return async () => ({ store: await openStore(location, env), save: async () => {} });
  const remote = new GitRemote({
    url: `${runner.serverUrl}/${fullName(runner.name)}`,
    token: runner.token,
    directory,
    env,
  });
  const advise = (error: unknown): never => {
    if (error instanceof ConflictError) throw error;
    throw new Error(
      `${DATABASE_REF} could not be used: give the workflow \`contents: write\`, or set \`store\`. ${explain(error)}`,
    );
  };
  return async () => {
    const store = await GitRefStore.fetch(remote, DATABASE_REF).catch(advise);
    return { store, save: () => store.push().catch(advise) };
  };
}
