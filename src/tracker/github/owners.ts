import * as z from "zod";
import type { RepositoryName } from "../tracker.ts";
import type { Answer, GitHubClient } from "./client.ts";
import { isForbidden, isGone, nullIf } from "./errors.ts";
import { PAGE_SIZE } from "./repository.ts";

const listedShape = z.array(
  z.object({ name: z.string(), owner: z.object({ login: z.string() }), has_issues: z.boolean().nullish() }),
);
const coveredShape = z.object({ repositories: listedShape }).transform(({ repositories }) => repositories);

/** An owner's repositories that have issues turned on, and that the client can see. Null if there is no such owner. */
export async function listOwned(client: GitHubClient, owner: string): Promise<RepositoryName[] | null> {
  const name = encodeURIComponent(owner);
  const ofOrganization = await nullIf(list(client, `/orgs/${name}/repos?`, listedShape), isGone);
  if (ofOrganization) return ofOrganization;
  // A person's list by name has only public repositories, even for that person.
  const self = (await nullIf(client.send({ url: "/user" }), isForbidden, isGone))?.as(z.object({ login: z.string() }));
  const isSelf = self?.login.toLowerCase() === owner.toLowerCase();
  return nullIf(list(client, isSelf ? "/user/repos?affiliation=owner&" : `/users/${name}/repos?`, listedShape), isGone);
}

/** The same for those that an installation covers, with a client that has its token. */
export function listCovered(client: GitHubClient): Promise<RepositoryName[]> {
  return list(client, "/installation/repositories?", coveredShape);
}

/** `start` is a path, up to where one more query parameter can follow. */
async function list(
  client: GitHubClient,
  start: string,
  shape: z.ZodType<z.output<typeof listedShape>>,
): Promise<RepositoryName[]> {
  const items: z.output<typeof listedShape> = [];
  const visited = new Set<string>();
  for (let url: string | null = `${start}per_page=${PAGE_SIZE}`; url !== null && !visited.has(url); ) {
    visited.add(url);
    const answer: Answer = await client.send({ url });
    items.push(...answer.as(shape));
    url = answer.nextPage;
  }
  return items.flatMap(({ name, owner, has_issues }) => (has_issues === false ? [] : { owner: owner.login, name }));
}
