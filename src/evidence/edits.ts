// A failure counts from when it was shown. GitHub does not say when a text was edited, so that can only be seen by
// comparing one reading with the one before.

import { shareKey } from "../signatures/fingerprint.ts";
import { collectEvidence, failuresShown } from "./evidence.ts";
import type { EvidenceInput, IssueState } from "./posts.ts";
import { hasOldAnalysis } from "./posts.ts";
import type { Source } from "./sources.ts";
import { collectSources } from "./sources.ts";

/** The `addedAt` of the later reading. `rereadLogs` are the keys of the logs that somebody asked to have fetched again. */
export function dateAdditions(
  before: EvidenceInput,
  after: EvidenceInput,
  rereadLogs: string[],
): EvidenceInput["addedAt"] {
  if (!before.issue || !after.issue) return {};
  const digests = new Map(before.posts.map(({ comment, digest }) => [comment, digest]));
  // A comment that is not on record had no evidence when the whole thread was last read, if by this analysis.
  const seenUpTo = hasOldAnalysis(before) ? "" : (before.readAt ?? "");
  const wasEdited = ({ post, file }: Source): boolean => {
    if (file && rereadLogs.includes(file.log.key)) return true;
    return digests.has(post.comment) ? digests.get(post.comment) !== post.digest : post.createdAt <= seenUpTo;
  };
  if (!collectSources(after).some(wasEdited) && Object.keys(before.addedAt).length === 0) return {};

  const earlier = failuresShown(collectEvidence(before));
  const time = editTime(before.issue, after.issue);
  const dated = failuresShown(collectEvidence(after)).flatMap(({ shown: { name, source }, fingerprint }) => {
    const same = earlier.find((other) => other.shown.name === name || shareKey(other.fingerprint, fingerprint))?.shown;
    // One that moves, as from a comment to the body, is as old as it was.
    const addedAt = same ? (same.isAdded || wasEdited(source)) && same.at : wasEdited(source) && time;
    return addedAt ? [[name, addedAt]] : [];
  });
  return Object.fromEntries(dated);
}

/** Times have whole seconds, and one reading can bring both an edit and a closing. What was seen first came first. */
function editTime(before: IssueState, { closedAt, updatedAt }: IssueState): string {
  if (!closedAt) return updatedAt;
  if (before.closedAt !== closedAt) return closedAt;
  return updatedAt > closedAt ? updatedAt : justAfter(closedAt);
}

export function justAfter(time: string): string {
  return new Date(Date.parse(time) + 1).toISOString();
}
