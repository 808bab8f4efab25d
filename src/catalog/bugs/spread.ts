import { compareVersions } from "../../fixes/versions.ts";
import { type Bug, issueNumbers } from "./bugs.ts";
import { currentBurst } from "./bursts.ts";
import { summarizedCrash } from "./connected-reports.ts";

/** How widely a bug is reported, which its canonical issue's comment says. */
export interface Spread {
  reports: number;
  /** Those of the product that was fixed or first failed, oldest first. */
  versions: string[];
  isBursting: boolean;
}

/** Null for a bug with one report, or for any issue but its canonical one. */
export function spreadShownOn(issue: number | null, bug: Bug | null): Spread | null {
  const reports = bug && bug.canonical === issue ? issueNumbers(bug).length : 0;
  if (!bug || reports < 2) return null;
  const failures = bug.reports.map(summarizedCrash).filter((failure) => failure?.product === bug.fixedProduct);
  const versions = [...new Set(failures.flatMap((failure) => failure?.version ?? []))].sort(compareVersions);
  return { reports, versions, isBursting: currentBurst(bug) !== null };
}
