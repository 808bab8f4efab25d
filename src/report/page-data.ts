import { DAY_MS } from "../model/durations.ts";
import { CLOSABLE_GROUPS, type ClosableGroup } from "./closable-groups.ts";
import { bugFilters, type Filter } from "./filters.ts";
import type { ClosableIssue, Overview, OverviewBug } from "./model.ts";

/** What the page embeds. */
export interface PageData extends Pick<Overview, "issuesUrl" | "uncounted"> {
  bugs: PageBug[];
  closable: PageClosable[];
  groups: readonly ClosableGroup[];
}

/** In its stack's rows, a tab stands between the function and its place. */
export interface PageBug extends OverviewBug {
  /** `16689-859b34e5`. Two bugs can share a signature, and two can share a canonical issue. */
  id: string;
  filters: Filter[];
  /** The issues in which it was seen in the last `RECENT_DAYS`. */
  recentReports: number;
}

export interface PageClosable extends ClosableIssue {
  bugId: string;
}

export const RECENT_DAYS = 90;

export function toPageData({ issuesUrl, generatedAt, bugs, closable, uncounted }: Overview): PageData {
  const bugId = ({ canonical, signature }: OverviewBug | ClosableIssue): string => `${canonical}-${signature}`;
  const withClosable = new Set(closable.map(bugId));
  const recentSince = Date.parse(generatedAt) - RECENT_DAYS * DAY_MS;
  return {
    issuesUrl,
    bugs: bugs.map((bug) => ({
      ...bug,
      // The page aligns the columns itself, so the padding would only make it larger.
      stack: bug.stack.map((row) => row.replace(/ {2,}/, "\t")),
      id: bugId(bug),
      filters: bugFilters(bug, withClosable.has(bugId(bug))),
      recentReports: bug.issues.filter(({ lastSeenAt }) => Date.parse(lastSeenAt) >= recentSince).length,
    })),
    closable: closable.map((issue) => ({ ...issue, bugId: bugId(issue) })),
    uncounted,
    groups: CLOSABLE_GROUPS,
  };
}
