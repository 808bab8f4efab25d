// What a run must know before it opens its database, whatever state GitHub's API is in.
import { describeError, type Log } from "../../jobs/log.ts";
import type { WorkflowRun } from "../../jobs/workflow-run.ts";
import { GitHubError, RateLimitError } from "../../tracker/errors.ts";
import { connectWithToken } from "../../tracker/github/connect.ts";
import { isOutage } from "../../tracker/github/errors.ts";
import { filesByGit, type GitOptions } from "./git.ts";
import { type RunSettings, readRunSettings } from "./settings.ts";

interface Prepared {
  repository: WorkflowRun["repository"];
  settings: RunSettings;
}

/**
 * With the API down or its limit used up, the runner names the repository and git gives the settings, so that the run
 * can still save its event. If the settings cannot be had either way it throws, since they may ask for a dry run.
 */
export async function prepare(options: GitOptions, log: Log): Promise<Prepared> {
  const { runner, retry } = options;
  let repository = runner.repositoryId === null ? null : { ...runner.name, id: runner.repositoryId };
  try {
    const tracker = await retry(() => connectWithToken(runner.name, runner.credentials));
    repository = { ...tracker.repository, id: Number(tracker.repository.id) };
    return { repository, settings: await retry(() => readRunSettings(tracker)) };
  } catch (error) {
    if (!repository || !(error instanceof RateLimitError || isOutage(error))) throw nameCause(error);
    log.warn({ error: describeError(error) }, "The API cannot be used, so git reads the settings");
    const settings = await readRunSettings(filesByGit(options)).catch((gitError: unknown) => {
      const causes = `${describeError(nameCause(error))}. ${describeError(gitError)}`;
      throw new Error(`The settings could not be read, so nothing was written. ${causes}`);
    });
    return { repository, settings };
  }
}

function nameCause(error: unknown): unknown {
  if (isOutage(error)) return new Error(`There is an outage of GitHub or of the network: ${describeError(error)}`);
  const isRefused = error instanceof GitHubError && error.status === 403;
  return isRefused
    ? new Error(`${error.message}. To read its settings, the workflow needs \`contents: read\`.`)
    : error;
}
