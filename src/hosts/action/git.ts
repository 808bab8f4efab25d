// What a run does with git: keep its database in a ref, and read settings while the API is of no use.
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../../config/host.ts";
import type { WorkflowRun } from "../../jobs/workflow-run.ts";
import { GitError, type GitFault, isRefusal } from "../../store/git-error.ts";
import { fetchFile } from "../../store/git-file.ts";
import { GitRefStore } from "../../store/git-ref.ts";
import { GitRemote } from "../../store/git-remote.ts";
import { decodeText } from "../../text/decode.ts";
import { fullName } from "../../tracker/names.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import type { Retry } from "./retry.ts";
import type { Runner } from "./runner.ts";
import type { SettingsFiles } from "./settings.ts";

const DATABASE_REF = "refs/inquest/database";

const CAUSES: Record<GitFault, string> = {
  refused: ", as the token was refused: give the workflow `contents: write`, or set `store`.",
  declined: ", as a rule or a hook on the server declined it: allow that ref, or set `store`.",
  outage: ", because of an outage of GitHub or of the network. A later run will catch up.",
  unknown: ".",
};

export interface GitOptions {
  runner: Runner;
  /** Where the scratch repositories go. */
  directory: string;
  env: Environment;
  retry: Retry;
}

export function refOpener(options: GitOptions): WorkflowRun["open"] {
  const { runner, retry } = options;
  return async () => {
    // A fetch that broke off can leave locks behind, so each starts afresh.
    const fetchRef = async (): Promise<GitRefStore> =>
      GitRefStore.fetch(await openRemote(runner.name, options), DATABASE_REF);
    const store = await retry(fetchRef).catch(nameCause(`${DATABASE_REF} could not be fetched`));
    return { store, save: () => retry(() => store.push()).catch(nameCause(`${DATABASE_REF} could not be saved`)) };
  };
}

/** Git has no hourly limit, and is often up while the API is down. */
export function filesByGit(options: GitOptions): SettingsFiles {
  const { runner, retry } = options;
  const read = async (name: RepositoryName, path: string): Promise<string | null> => {
    const bytes = await retry(async () => fetchFile(await openRemote(name, options), path));
    return bytes && decodeText(bytes);
  };
  return {
    readFile: (path) => read(runner.name, path),
    // Git is refused a repository that does not exist.
    readOwnerFile: (path) =>
      read({ ...runner.name, name: ".github" }, path).catch((error: unknown) =>
        isRefusal(error) ? null : Promise.reject(error),
      ),
  };
}

async function openRemote(name: RepositoryName, { runner, directory, env }: GitOptions): Promise<GitRemote> {
  const url = `${runner.serverUrl}/${fullName(name)}`;
  return new GitRemote({
    url,
    token: runner.credentials.token,
    directory: await mkdtemp(join(directory, "git-")),
    env,
  });
}

function nameCause(failure: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof GitError ? new Error(`${failure}${CAUSES[error.fault]} ${error.message}`) : error;
  };
}
