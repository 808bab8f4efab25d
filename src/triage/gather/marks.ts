import type { Mark } from "../../catalog/records/record.ts";
import { duplicateMarkIn } from "../../fixes/comments/duplicate-marks.ts";
import type { Comment, RepositoryName } from "../../tracker/tracker.ts";
import { hasMarker } from "../own-comments.ts";

export interface MarkOptions {
  repository: RepositoryName;
  isMaintainer(comment: Comment): Promise<boolean>;
  stored: Mark[];
}

/** The duplicate marks in these comments. Whether its author was a maintainer is asked once for each. */
export async function readMarks(
  comments: Comment[],
  { repository, isMaintainer, stored }: MarkOptions,
): Promise<Mark[]> {
  const marks: Mark[] = [];
  for (const comment of comments) {
    const mark = comment.author.isBot || hasMarker(comment.body) ? null : duplicateMarkIn(comment.body, repository);
    if (!mark) continue;
    const known = stored.find((other) => other.comment === comment.id && other.issue === mark.issue);
    const byMaintainer = known?.byMaintainer ?? (await isMaintainer(comment));
    marks.push({ ...known, comment: comment.id, at: comment.createdAt, issue: mark.issue, byMaintainer });
  }
  return marks;
}
