// What people say in a thread against closing its issue.

import type { Bug } from "../catalog/bugs/bugs.ts";
import type { IssueRecord } from "../catalog/records/record.ts";
import { compareVersions, parseVersion } from "../fixes/versions.ts";
import type { RepositoryName } from "../tracker/tracker.ts";
import { type BugInIssue, bugStatusFor, contradictsFix } from "./occurrences.ts";

/** Somebody's word that a fixed bug still happens. */
export interface Dispute {
  /** A version that should have the fix. Null if they name none that can be compared with it. */
  version: string | null;
}

/** The strongest "still happens" in an issue that the bug's fix does not explain. */
export function findDispute(
  { posts }: IssueRecord,
  { bug, first }: BugInIssue,
  repository: RepositoryName,
): Dispute | null {
  if (!bug.fix) return null;
  const { product, running } = first.known;
  const disputes = posts.flatMap(({ recurrence, comment, createdAt }): Dispute[] => {
    if (!recurrence) return [];
    const { version } = recurrence;
    if (version && product && couldFollow(version, running ?? bug.crashedVersion)) {
      return contradictsFix(bugStatusFor(bug, { product, version }, repository)) ? [{ version }] : [];
    }
    // In an issue's own text, "it still crashes" tells of a workaround that failed.
    return comment !== null && Date.parse(createdAt) >= firstFixedAt(bug) ? [{ version: null }] : [];
  });
  return disputes.findLast(({ version }) => version) ?? disputes[0] ?? null;
}

/** Prose does not say whose version it names, so one that is far from the version that failed may be another product's. */
function couldFollow(version: string, failed: string | null): boolean {
  if (failed === null) return true;
  return compareVersions(version, failed) >= 0 && parseVersion(version).major <= parseVersion(failed).major + 1;
}

/** When a fix first closed one of the bug's issues, or 0 if that is not known. */
function firstFixedAt({ reports }: Bug): number {
  const times = reports.flatMap(({ summary }) => (summary.fix && summary.closedAt ? Date.parse(summary.closedAt) : []));
  return times.length > 0 ? Math.min(...times) : 0;
}

/** Whether the maintainers' last word on it is that the issue is not a duplicate. */
export function isRuledDistinct({ marks, verdicts }: IssueRecord): boolean {
  const last = marks.findLast(({ byMaintainer }) => byMaintainer);
  return last?.issue === null && !verdicts.some(({ kind, at }) => kind === "same-as" && at >= last.at);
}
