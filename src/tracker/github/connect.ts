import { Octokit } from "@octokit/rest";
import { GitHubError } from "../errors.ts";
import { fullName } from "../names.ts";
import type { RepositoryName } from "../tracker.ts";
import { GitHubClient } from "./client.ts";
import { isGone } from "./errors.ts";
import { repositoryPath } from "./repository.ts";
import { repositoryShape } from "./shapes.ts";
import { GitHubTracker } from "./tracker.ts";

const ignore = (): void => {};
/** Octokit's default log is the console, which belongs to the command's own output. */
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Opens a repository with a personal token or none, under its current name. */
export async function connectWithToken(
  name: RepositoryName,
  options: { token: string | null; baseUrl: string },
): Promise<GitHubTracker> {
  const { token, baseUrl } = options;
  const { request } = new Octokit({
    ...(token && { auth: token }),
    baseUrl: baseUrl.endsWith("/") ? baseUrl.slice(0, -1) : baseUrl,
    userAgent: "inquest",
    log: SILENT,
    request: { log: SILENT },
  });
  try {
    const repository = (await new GitHubClient(request).send({ url: repositoryPath(name) })).as(repositoryShape);
    return new GitHubTracker(request, repository, { credentials: token ? "token" : "none" });
  } catch (error) {
    if (isGone(error)) {
      const hint = token ? "or the token cannot read it" : "or it is private and needs GITHUB_TOKEN";
      throw new GitHubError(404, `The repository ${fullName(name)} was not found, ${hint}.`);
    }
    if (error instanceof GitHubError && error.status === 401) {
      const problem = token
        ? "did not accept the token: it is wrong, expired or revoked"
        : "needs a token: set GITHUB_TOKEN";
      throw new GitHubError(401, `GitHub ${problem}.`);
    }
    throw error;
  }
}
