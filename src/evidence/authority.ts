// Only maintainers decide. What anybody else does with an issue tells of their own failure, and settles nothing.

import type { Fix } from "../fixes/fix.ts";
import { isConfirmed } from "../fixes/status.ts";
import type { IssueState, Mark } from "./posts.ts";

interface Marked {
  number: number;
  issue: IssueState | null;
  marks: Mark[];
}

/** A reporter who closes their issue and reopens it has overruled nobody. */
export function wasReopened({ state, stateReason, closedByOutsider }: IssueState): boolean {
  return state === "open" && stateReason === "reopened" && !closedByOutsider;
}

/** A milestone or a promise becomes a fix by the closing, so an outsider's does not make it one. A merged fix always counts. */
export function standingFix({ closedByOutsider }: IssueState, fix: Fix | null): Fix | null {
  const restsOnClosing = fix?.pullRequests.length === 0 && !fix.versions.some(isConfirmed);
  return closedByOutsider && restsOnClosing ? null : fix;
}

/** The issue that maintainers last said this one duplicates, outside of slash commands. Reopening takes that back. */
export function standingDuplicateMark({ issue, marks, number }: Marked): { issue: number; at: string } | null {
  if (!issue || wasReopened(issue)) return null;
  const closedAs = issue.duplicateOf ? [{ issue: issue.duplicateOf, at: issue.closedAt ?? issue.updatedAt }] : [];
  const last = [...marks.filter((mark) => mark.byMaintainer), ...closedAs]
    .sort((a, b) => a.at.localeCompare(b.at))
    .at(-1);
  return last?.issue && last.issue !== number ? { issue: last.issue, at: last.at } : null;
}

/** The issues that maintainers have said this one does not duplicate, unless they have since marked it so after all. */
export function standingDenials(record: Marked): { issue: number; at: string }[] {
  const marked = standingDuplicateMark(record)?.issue;
  return record.marks.flatMap(({ denies, at, byMaintainer }) =>
    byMaintainer && denies && denies !== marked && denies !== record.number ? { issue: denies, at } : [],
  );
}
