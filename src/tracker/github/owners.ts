import * as z from "zod";
import type { RepositoryName } from "../tracker.ts";
import type { GitHubClient } from "./client.ts";
import { isForbidden, isGone, nullIf } from "./errors.ts";
import { listAll } from "./pages.ts";

const listedShape = z.array(
  z.object({ name: z.string(), owner: z.object({ login: z.string() }), has_issues: z.boolean().nullish() }),
);
const coveredShape = z.object({ repositories: listedShape }).transform(({ repositories }) => repositories);

/** An owner's repositories that have issues turned on, and that the client can see. Null if there is no such owner. */
export async function listOwned(client: GitHubClient, owner: string): Promise<RepositoryName[] | null> {
  const name = encodeURIComponent(owner);
  const ofOrganization = await nullIf(list(client, `/orgs/${name}/repos`, listedShape), isGone);
  if (ofOrganization) return ofOrganization;
  // A person's list by name has only public repositories, even for that person.
  const self = (await nullIf(client.send({ url: "/user" }), isForbidden, isGone))?.as(z.object({ login: z.string() }));
  const isSelf = self?.login.toLowerCase() === owner.toLowerCase();
  return nullIf(list(client, isSelf ? "/user/repos?affiliation=owner" : `/users/${name}/repos`, listedShape), isGone);
}

/** The same for those that an installation covers, with a client that has its token. */
export function listCovered(client: GitHubClient): Promise<RepositoryName[]> {
  return list(client, "/installation/repositories", coveredShape);
}

async function list(
  client: GitHubClient,
  path: string,
  shape: z.ZodType<z.output<typeof listedShape>>,
): Promise<RepositoryName[]> {
  const items = await listAll(client, path, shape);
  return items.flatMap(({ name, owner, has_issues }) => (has_issues === false ? [] : { owner: owner.login, name }));
}
