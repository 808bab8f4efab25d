import type { Bug } from "../catalog/bugs/bugs.ts";
import type { Report } from "../catalog/bugs/connected-reports.ts";
import { spotName } from "../catalog/bugs/same-signature.ts";
import { failuresIn, KEYS, type Summary } from "../catalog/bugs/summary.ts";
import type { IndexView } from "../catalog/search/view.ts";

const OLDEST_KEPT = 20;
const NEWEST_KEPT = 150;

/**
 * Matching a report costs time for each earlier one of its bug, so a replay lets go of those that can change no later
 * answer: mere repeats, which are neither among the first nor recent.
 */
export function mereRepeats({ reports, canonical }: Bug, view: IndexView<Summary>): number[] {
  if (reports.length <= OLDEST_KEPT + NEWEST_KEPT) return [];
  const seen = new Set<string>();
  const isRepeat = (report: Report): boolean => {
    const { issue, summary, fingerprint } = report;
    const { links, fix, fixVerdicts } = summary;
    const tells = JSON.stringify([fingerprint?.keys, spotName(report), fix?.versions, links.map((link) => link.issue)]);
    const isNew = !seen.has(tells);
    seen.add(tells);
    const isJudged = fixVerdicts.length > 0 || links.some(({ kind }) => kind !== "duplicate");
    const isNamed = issue === canonical || view.withKey(KEYS.linksTo(issue)).length > 0;
    return !isNew && !isJudged && !isNamed && failuresIn(summary).length === 1;
  };
  return reports
    .slice(0, -NEWEST_KEPT)
    .filter((report, index) => isRepeat(report) && index >= OLDEST_KEPT)
    .map(({ issue }) => issue);
}
