import * as z from "zod";
import { fullName, parseIssueReference, sameRepository } from "../names.ts";
import type { PullRequest, RepositoryName } from "../tracker.ts";
import { findPullRequests } from "./commits.ts";
import { isGone, nullIf } from "./errors.ts";
import type { GraphqlExtras } from "./graphql.ts";
import type { RepositoryApi } from "./repository.ts";
import { timeShape } from "./shapes.ts";

// Closes #16689, or Fixes: https://github.com/octo/widget/issues/16689
const CLOSING_KEYWORD =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]{1,4}(?<reference>[\w.:/-]{0,300}[#/]\d{1,10})\b/gi;

const sourceShape = z.object({
  number: z.number(),
  body: z.string().nullish(),
  repository_url: z.string(),
  pull_request: z.object({ merged_at: timeShape }),
});
const eventShape = z.object({
  event: z.string().nullish(),
  created_at: timeShape.nullish().catch(null),
  commit_id: z.string().nullish(),
  commit_url: z.string().nullish(),
  /** Null for every source but a merged pull request. */
  source: z.object({ issue: sourceShape }).nullish().catch(null),
});

/** The merged pull requests that closed an issue or say that they do, oldest first. Mostly one request. */
export async function findClosers(api: RepositoryApi, graphql: GraphqlExtras, issue: number): Promise<PullRequest[]> {
  const events = (await nullIf(api.list(`/issues/${issue}/timeline`, eventShape), isGone)) ?? [];
  const reopening = events.findLastIndex(({ event }) => event === "reopened");
  // What was merged before the issue was reopened did not fix it.
  const reopenedAt = events[reopening]?.created_at ?? "";
  const closing = events.slice(reopening + 1).findLast(({ event }) => event === "closed");

  let found = events
    .flatMap(({ event, source }) => (event === "cross-referenced" && source ? [source.issue] : []))
    .filter((source) => saysItCloses(source, api.repository, issue))
    .map(({ number, pull_request }) => ({ number, mergedAt: pull_request.merged_at }))
    .filter(({ mergedAt }) => mergedAt > reopenedAt);
  if (found.length === 0 && closing?.commit_id && isUnder(closing.commit_url, api.repository)) {
    found = await findPullRequests(api, closing.commit_id);
  }
  // A link made by hand shows in the timeline, but without the pull request's number, and some tokens are shown
  // no cross-references at all.
  if (found.length === 0 || events.some(({ event }) => event === "connected")) {
    found.push(...(await graphql.linkedPullRequests(issue)).filter(({ mergedAt }) => mergedAt > reopenedAt));
  }
  const distinct = new Map(found.map((pull) => [pull.number, pull]));
  return [...distinct.values()].sort((a, b) => a.mergedAt.localeCompare(b.mergedAt));
}

function saysItCloses(source: z.output<typeof sourceShape>, repository: RepositoryName, issue: number): boolean {
  if (!isUnder(source.repository_url, repository)) return false;
  return [...(source.body ?? "").matchAll(CLOSING_KEYWORD)].some((match) => {
    const target = parseIssueReference(match.groups?.reference ?? "", repository);
    return target?.number === issue && sameRepository(target.repository, repository);
  });
}

function isUnder(url: string | null | undefined, repository: RepositoryName): boolean {
  return !url || `${url}/`.toLowerCase().includes(`/repos/${fullName(repository).toLowerCase()}/`);
}
