import * as z from "zod";
import { GitHubError } from "../errors.ts";
import type { PullRequest } from "../tracker.ts";
import { isForbidden, isGone, nullIf } from "./errors.ts";
import type { RepositoryApi } from "./repository.ts";
import { timeShape } from "./shapes.ts";

const pullShape = z.object({ number: z.number(), merged_at: timeShape.nullish() });
const mergeShape = z.object({ merge_commit_sha: z.string().nullish() });
const eventShape = z.object({ event: z.string().nullish(), commit_id: z.string().nullish() });
const comparisonShape = z.object({ status: z.enum(["ahead", "behind", "diverged", "identical"]) });

/** The merged pull requests that brought a commit. */
export async function findPullRequests(api: RepositoryApi, commit: string): Promise<PullRequest[]> {
  const pulls = await nullIf(api.list(`/commits/${encodeURIComponent(commit)}/pulls`, pullShape), isUnanswerable);
  return (pulls ?? []).flatMap(({ number, merged_at }) => (merged_at ? [{ number, mergedAt: merged_at }] : []));
}

export async function findMergeCommit(api: RepositoryApi, pullRequest: number): Promise<string | null> {
  const pull = (await nullIf(api.send({ url: `/pulls/${pullRequest}` }), isUnanswerable))?.as(mergeShape);
  if (pull?.merge_commit_sha) return pull.merge_commit_sha;
  // The API's version of 2026 drops that field, and a token may be allowed to read issues but not pull requests.
  const events = await nullIf(api.list(`/issues/${pullRequest}/events`, eventShape), isUnanswerable);
  return events?.find(({ event }) => event === "merged")?.commit_id ?? null;
}

export async function tagHolds(api: RepositoryApi, tag: string, commit: string): Promise<boolean | null> {
  const url = `/compare/${encodeURIComponent(tag)}...${encodeURIComponent(commit)}?per_page=1`;
  const comparison = (await nullIf(api.send({ url }), isUnanswerable))?.as(comparisonShape);
  return comparison ? comparison.status === "behind" || comparison.status === "identical" : null;
}

/** Asking again would not help. GitHub answers 422 for a commit that it does not have. */
function isUnanswerable(error: unknown): boolean {
  return isGone(error) || isForbidden(error) || (error instanceof GitHubError && error.status === 422);
}
