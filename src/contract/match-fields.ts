import { MOST_RELATED } from "../catalog/bugs/related.ts";
import type { BugStatus } from "../fixes/fix.ts";
import type { Matches } from "../triage/match/match.ts";

/** The fields that `replay`, `triage` and `analyze --repo` promise in their JSON. */
export interface MatchFields {
  known: number | null;
  related: number[];
  status: BugStatus | null;
  fixedIn: string | null;
}

export function matchFields({ known, siblings, related }: Matches): MatchFields {
  return {
    known: known?.issue ?? null,
    related: [...siblings, ...related.map(({ number }) => number)].slice(0, MOST_RELATED),
    status: known?.status ?? null,
    fixedIn: known?.fixedIn ?? null,
  };
}
