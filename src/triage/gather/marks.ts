import type { Mark } from "../../evidence/posts.ts";
import { duplicateMarkIn } from "../../fixes/comments/duplicate-marks.ts";
import { isByMaintainer } from "../../tracker/association.ts";
import type { Comment, Tracker } from "../../tracker/tracker.ts";
import { hasMarker } from "../own-comments.ts";

export interface MarkOptions {
  tracker: Tracker;
  stored: Mark[];
  /** The issue that the bot's comment names first, which a bare "not a duplicate" is about. */
  claimed: number | undefined;
  /** Whether to ask again about authors who were not taken for maintainers, as a file of issues hides some. */
  asksAgain: boolean;
}

/** The duplicate marks in these comments. Whether its author was a maintainer is asked once for each. */
export async function readMarks(
  comments: Comment[],
  { tracker, stored, claimed, asksAgain }: MarkOptions,
): Promise<Mark[]> {
  const { repository } = tracker;
  const marks: Mark[] = [];
  for (const comment of comments) {
    const mark = comment.author.isBot || hasMarker(comment.body) ? null : duplicateMarkIn(comment.body, repository);
    if (!mark) continue;
    const known = stored.find((other) => other.comment === comment.id && other.issue === mark.issue);
    const isSettled = known && (known.byMaintainer || !asksAgain);
    const byMaintainer = isSettled ? known.byMaintainer : await isByMaintainer(comment, tracker);
    const denies = mark.issue === null ? (mark.denies ?? (known ? known.denies : claimed)) : undefined;
    marks.push({ ...known, comment: comment.id, at: comment.createdAt, issue: mark.issue, denies, byMaintainer });
  }
  return marks;
}
