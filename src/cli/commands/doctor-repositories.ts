// What `doctor` checks in each repository. They are listed by GitHub, since the store may never have heard of one.
import pMap from "p-map";
import type { Probot } from "probot";
import * as z from "zod";
import { Database } from "../../catalog/database.ts";
import { SETTINGS_PATH } from "../../config/settings.ts";
import { loadSettings } from "../../config/settings-file.ts";
import { checkpointIn } from "../../history/backfill.ts";
import { openStore } from "../../store/open.ts";
import { GitHubClient } from "../../tracker/github/client.ts";
import { ProbotInstallations } from "../../tracker/github/installations.ts";
import { listAll } from "../../tracker/github/pages.ts";
import { repositoryShape } from "../../tracker/github/shapes.ts";
import { fullName } from "../../tracker/names.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";

/** Thrown by a check whose finding does not stop the bot from working. */
export class Warning extends Error {}

type Installed = RepositoryName & { id: number; installation: number };

const repositoriesShape = z.object({ repositories: z.array(repositoryShape) }).transform((page) => page.repositories);
const READS_AT_ONCE = 4;

export async function listRepositories(probot: Probot, installations: number[]): Promise<Installed[]> {
  const listOne = async (installation: number): Promise<Installed[]> => {
    const client = new GitHubClient((await probot.auth(installation)).request);
    const repositories = await listAll(client, "/installation/repositories", repositoriesShape);
    return repositories.map((repository) => ({ ...repository, installation }));
  };
  return (await pMap(installations, listOne, { concurrency: READS_AT_ONCE })).flat();
}

export async function checkImports(repositories: Installed[], location: string): Promise<string> {
  const database = new Database(await openStore(location), () => {});
  const missing: string[] = [];
  const unfinished: string[] = [];
  for (const repository of repositories) {
    const entry = await database.findById(repository.id);
    const checkpoint = entry && (await checkpointIn(database, entry).read());
    if (!checkpoint) missing.push(fullName(repository));
    // A run with a `since` only adds to an import that has finished.
    else if (checkpoint.phase !== "done" && checkpoint.since === null) unfinished.push(fullName(repository));
  }
  const findings = [
    missing.length > 0 &&
      `${location} has no import of ${missing.join(", ")}: check --store, or run \`inquest backfill\` on each.`,
    unfinished.length > 0 &&
      `The import of ${unfinished.join(", ")} has not finished: if that lasts, see \`inquest jobs list\`.`,
  ].filter(Boolean);
  if (findings.length > 0) throw new (missing.length > 0 ? Error : Warning)(findings.join(" "));
  return "Every repository's history is imported.";
}

export async function checkSettingsFiles(repositories: Installed[], probot: Probot): Promise<string> {
  const installations = new ProbotInstallations((installation) => probot.auth(installation));
  const nameIfInvalid = async ({ installation, ...repository }: Installed): Promise<string[]> =>
    (await loadSettings(await installations.open(installation, repository))).ok ? [] : [fullName(repository)];
  const invalid = (await pMap(repositories, nameIfInvalid, { concurrency: READS_AT_ONCE })).flat();
  if (invalid.length === 0) return "None is invalid.";
  throw new Error(
    `${SETTINGS_PATH} is invalid for ${invalid.join(", ")}, so the bot is silent there: run \`inquest config check\` on it.`,
  );
}
