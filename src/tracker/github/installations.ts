import pMemoize from "p-memoize";
import type { ProbotOctokit } from "probot";
import * as z from "zod";
import type { Installations, Repository, RepositoryName, Tracker, TrackerWriter } from "../tracker.ts";
import { type Answer, GitHubClient } from "./client.ts";
import { isGone, nullIf, uninstalledError } from "./errors.ts";
import { listCovered } from "./owners.ts";
import { repositoryPath } from "./repository.ts";
import { repositoryShape, timeShape } from "./shapes.ts";
import { GitHubTracker } from "./tracker.ts";

type Auth = (installation?: number) => Promise<ProbotOctokit>;

/** GitHub through a Probot app's credentials. Make one for the process: it remembers what does not change. */
export class ProbotInstallations implements Installations {
  readonly #auth: Auth;

  /** `auth` is `probot.auth`, bound to its Probot. */
  constructor(auth: Auth) {
    this.#auth = auth;
  }

  /** Makes no request. The token is fetched with the first call that needs it. */
  async open(installation: number, repository: Repository): Promise<Tracker & TrackerWriter> {
    const octokit = await this.#auth(installation);
    return new GitHubTracker(octokit.request, repository, {
      credentials: "installation",
      selfLogin: () => this.#botLogin(),
      onUnauthorized: () => this.#refuseIfUninstalled(installation),
    });
  }

  /** Opens a repository under its current name, through the installation that covers it. Null if none does. */
  async openByName(name: RepositoryName): Promise<Tracker | null> {
    const answer = await nullIf(this.#askAsApp(`${repositoryPath(name)}/installation`), isGone);
    if (!answer) return null;
    const { id } = answer.as(z.object({ id: z.number() }));
    const client = new GitHubClient((await this.#auth(id)).request);
    return this.open(id, (await client.send({ url: repositoryPath(name) })).as(repositoryShape));
  }

  /** The repositories of an owner that the app is installed on. Null if it is not installed for that owner. */
  async listByOwner(owner: string): Promise<RepositoryName[] | null> {
    const ask = (kind: string): Promise<Answer | null> =>
      nullIf(this.#askAsApp(`/${kind}/${encodeURIComponent(owner)}/installation`), isGone);
    const installation = ((await ask("orgs")) ?? (await ask("users")))?.as(z.object({ id: z.number() }));
    return installation ? listCovered(new GitHubClient((await this.#auth(installation.id)).request)) : null;
  }

  createdAt(installation: number): Promise<string | null> {
    return this.#createdAt(String(installation));
  }

  async covers(repository: Repository): Promise<boolean> {
    // A suspended installation counts: it can come back, and its history should still be there.
    return (await nullIf(this.#askAsApp(`${repositoryPath(repository)}/installation`), isGone)) !== null;
  }

  /** An uninstall revokes the token, but Octokit keeps it for an hour, and all that shows is a 401. */
  async #refuseIfUninstalled(installation: number): Promise<void> {
    const answer = await nullIf(this.#askAsApp(`/app/installations/${installation}`), isGone);
    if (answer === null || answer.as(z.object({ suspended_at: z.string().nullish() })).suspended_at) {
      throw uninstalledError();
    }
  }

  async #askAsApp(url: string): Promise<Answer> {
    return new GitHubClient((await this.#auth()).request).send({ url });
  }

  readonly #botLogin = pMemoize(async () => {
    const { slug } = (await this.#askAsApp("/app")).as(z.object({ slug: z.string() }));
    return `${slug}[bot]`;
  });

  readonly #createdAt = pMemoize(async (installation: string) => {
    const answer = await nullIf(this.#askAsApp(`/app/installations/${installation}`), isGone);
    return z.object({ created_at: timeShape }).safeParse(answer?.json).data?.created_at ?? null;
  });
}
