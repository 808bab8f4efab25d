import { Octokit } from "@octokit/rest";
import pMemoize from "p-memoize";
import * as z from "zod";
import { GitHubError } from "../errors.ts";
import { fullName } from "../names.ts";
import type { Installations, Repository, RepositoryName } from "../tracker.ts";
import { GitHubClient, type OctokitRequest } from "./client.ts";
import { isForbidden, isGone, nullIf } from "./errors.ts";
import { listOwned } from "./owners.ts";
import { RepositoryApi, repositoryPath } from "./repository.ts";
import { repositoryShape } from "./shapes.ts";
import { GitHubTracker } from "./tracker.ts";

const ignore = (): void => {};
/** Octokit's default log is the console, which belongs to the command's own output. */
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export interface TokenOptions {
  token: string | null;
  baseUrl: string;
}

/** Opens a repository with a personal token or none, under its current name. */
export async function connectWithToken(name: RepositoryName, options: TokenOptions): Promise<GitHubTracker> {
  const { token } = options;
  const request = requestWith(options);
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

/** An owner's repositories, as a personal token or none sees them. Null if there is no such owner. */
export function listWithToken(owner: string, options: TokenOptions): Promise<RepositoryName[] | null> {
  return listOwned(new GitHubClient(requestWith(options)), owner);
}

/** For the requests about a repository that are no tracker's business. */
export function repositoryApi(repository: Repository, options: TokenOptions): RepositoryApi {
  return new RepositoryApi(new GitHubClient(requestWith(options)), repository);
}

/** GitHub as one token sees it, in place of an app's installations. `botLogin` is for a token that is no person's. */
export function tokenInstallations(options: TokenOptions, botLogin: string): Installations {
  const request = requestWith(options);
  const selfLogin = pMemoize(async () => {
    const answer = await nullIf(new GitHubClient(request).send({ url: "/user" }), isForbidden, isGone);
    return answer?.as(z.object({ login: z.string() })).login ?? botLogin;
  });
  return {
    open: async (_, repository) => new GitHubTracker(request, repository, { credentials: "token", selfLogin }),
    createdAt: async () => null,
    covers: async () => true,
  };
}

function requestWith({ token, baseUrl }: TokenOptions): OctokitRequest {
  return new Octokit({
    ...(token && { auth: token }),
    baseUrl: baseUrl.endsWith("/") ? baseUrl.slice(0, -1) : baseUrl,
    userAgent: "inquest",
    log: SILENT,
    request: { log: SILENT },
  }).request;
}
