import * as z from "zod";
import { RefusedError } from "../errors.ts";
import { fullName, sameRepository } from "../names.ts";
import type { Repository, RepositoryName } from "../tracker.ts";
import type { Answer, Call, GitHubClient } from "./client.ts";
import { listAll } from "./pages.ts";
import { repositoryShape } from "./shapes.ts";

export function repositoryPath({ owner, name }: RepositoryName): string {
  return `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
}

/**
 * Calls below one repository's path. GitHub redirects both for a renamed repository and for a transferred issue.
 * Following blindly would read another repository's issue as ours, or write to it, so this tells them apart.
 */
export class RepositoryApi {
  readonly client: GitHubClient;
  #repository: Repository;

  constructor(client: GitHubClient, repository: Repository) {
    this.client = client;
    this.#repository = repository;
  }

  /** Under its new name, once a rename has shown. */
  get repository(): Repository {
    return this.#repository;
  }

  /** `call.url` is a path below the repository's, or the whole URL of a next page. */
  async send(call: Call): Promise<Answer> {
    const asked = this.#repository;
    const isPath = call.url.startsWith("/");
    if (!isPath) return this.client.send(call);
    const answer = await this.client.send({ ...call, url: repositoryPath(asked) + call.url, redirect: "manual" });
    if (answer.status < 300) return answer;

    const current = (await this.client.send({ url: repositoryPath(asked) })).as(repositoryShape);
    if (sameRepository(current, asked) || (asked.id !== null && asked.id !== current.id)) {
      throw new RefusedError("gone", `${call.url.split("?", 1)[0]} has moved out of ${fullName(asked)}`);
    }
    // GitHub does not carry out a write that it redirects, so sending it again cannot write twice.
    this.#repository = { ...asked, owner: current.owner, name: current.name };
    return this.send(call);
  }

  list<Shape extends z.ZodType>(path: string, shape: Shape, limit?: number): Promise<z.output<Shape>[]> {
    return listAll(this, path, z.array(shape), limit);
  }
}
