import { failureDigest } from "./evidence.ts";
import type { EvidenceInput } from "./posts.ts";
import { hasOldAnalysis } from "./posts.ts";
import { collectSources, type Source } from "./sources.ts";

/**
 * The crashes and errors that were edited into an issue while it was closed. GitHub does not say when a text was
 * edited, so this can only be seen by comparing one reading with the one before.
 */
export function addedAfterClosing(before: EvidenceInput, after: EvidenceInput, isFullRun: boolean): string[] {
  const closedAt = after.issue?.state === "closed" ? after.issue.closedAt : null;
  if (!closedAt || before.issue?.closedAt !== closedAt) return [];
  // A comment that is not on record had no evidence, if the whole thread was read, by this analysis.
  const sawEveryPost = before.readAt !== null && before.readAt >= closedAt && !hasOldAnalysis(before) && !isFullRun;
  const digests = new Map(before.posts.map(({ comment, digest }) => [comment, digest]));
  const wasEdited = ({ post }: Source): boolean =>
    digests.has(post.comment) ? digests.get(post.comment) !== post.digest : sawEveryPost && post.createdAt <= closedAt;
  const edited = collectSources(after).filter(wasEdited);
  if (edited.length === 0) return before.addedAfterClosing;
  const known = new Set(failureDigests(collectSources(before)));
  return [...new Set([...before.addedAfterClosing, ...failureDigests(edited).filter((name) => !known.has(name))])];
}

function failureDigests(sources: Source[]): string[] {
  return sources.flatMap(({ facts }) => [...facts.crashes, ...facts.errors].map(failureDigest));
}
