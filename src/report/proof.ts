// How sure it is that a bug's reports are one bug.

import type { Bug } from "../catalog/bugs/bugs.ts";
import type { OverviewBug, ShownFailure } from "./model.ts";

/**
 * Whether a maintainer has judged this error with a command, or has marked this issue as a duplicate. Until then,
 * equal refusals may each be their reporter's own doing.
 */
export function isJudged({ reports }: Bug, issue: number | null): boolean {
  return reports.some(
    ({ issue: number, summary: { fixVerdicts, links } }) =>
      fixVerdicts.length > 0 ||
      links.some(({ kind }) => kind === "same-as" || (kind === "duplicate" && number === issue)),
  );
}

/** Null for a refusal with no fix and no verdict, and for a lone crash whose stack proves nothing. */
export function findKnownBy(bug: Bug, { kind }: ShownFailure): OverviewBug["knownBy"] {
  const keys = bug.reports.flatMap(({ fingerprint }) => fingerprint?.keys ?? []);
  if (bug.reports.length > 1 && new Set(keys).size === keys.length) return "verdict";
  if (kind === "crash") return keys.length > 0 ? "signature" : null;
  return kind === "error" || bug.fix || isJudged(bug, null) ? "error" : null;
}
