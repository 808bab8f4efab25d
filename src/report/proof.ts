// How sure it is that a bug's reports are one bug.

import { type Bug, isJudged } from "../catalog/bugs/bugs.ts";
import type { OverviewBug, ShownFailure } from "./model.ts";

/** Null for a refusal with no fix and no verdict, and for a lone crash whose stack proves nothing. */
export function findKnownBy(bug: Bug, { kind }: ShownFailure): OverviewBug["knownBy"] {
  const keys = bug.reports.flatMap(({ fingerprint }) => fingerprint?.keys ?? []);
  if (bug.reports.length > 1 && new Set(keys).size === keys.length) return "verdict";
  if (kind === "crash") return keys.length > 0 ? "signature" : null;
  return kind === "error" || bug.fix || isJudged(bug, null) ? "error" : null;
}
