import { DAY_MS } from "../../model/durations.ts";
import type { Bug } from "./bugs.ts";
import { type Report, summarizedCrash } from "./connected-reports.ts";

/** Reports of one bug that came much faster than they usually do. */
export interface Burst {
  /** When its first and its last report came. */
  from: string;
  to: string;
  issues: number[];
}

const WINDOW_MS = 2 * DAY_MS;
/** The usual rate is that of this much time before the window, or of the bug's whole life if that is shorter. */
const BASELINE_MS = 60 * DAY_MS;
const LEAST_REPORTS = 4;
const LEAST_PEOPLE = 3;
const TIMES_USUAL_RATE = 3;

/** A bug's bursts, oldest first. Windows that overlap are one burst. */
export function findBursts({ reports }: Pick<Bug, "reports">): Burst[] {
  const times = reports.map(({ reportedAt }) => Date.parse(reportedAt));
  const spans: { first: number; last: number }[] = [];
  let [windowStart, baselineStart] = [0, 0];
  for (const [index, time] of times.entries()) {
    while ((times[windowStart] ?? time) <= time - WINDOW_MS) windowStart++;
    while ((times[baselineStart] ?? time) <= time - WINDOW_MS - BASELINE_MS) baselineStart++;
    const age = Math.min(Math.max(time - WINDOW_MS - (times[0] ?? time), WINDOW_MS), BASELINE_MS);
    const usual = ((windowStart - baselineStart) * WINDOW_MS) / age;
    if (index + 1 - windowStart < Math.max(LEAST_REPORTS, TIMES_USUAL_RATE * usual)) continue;
    const open = spans.at(-1);
    if (open && open.last >= windowStart) open.last = index;
    else if (countPeople(reports.slice(windowStart, index + 1)) >= LEAST_PEOPLE)
      spans.push({ first: windowStart, last: index });
  }
  return spans.map(({ first, last }) => ({
    from: reports[first]?.reportedAt ?? "",
    to: reports[last]?.reportedAt ?? "",
    issues: [...new Set(reports.slice(first, last + 1).map(({ issue }) => issue))],
  }));
}

/** The burst that the bug's latest report is part of, if it is. */
export function currentBurst(bug: Pick<Bug, "reports">): Burst | null {
  const last = bug.reports.length < LEAST_REPORTS ? undefined : findBursts(bug).at(-1);
  return last && last.to === bug.reports.at(-1)?.reportedAt ? last : null;
}

/** Whether a burst was under way once this issue had reported the bug. Later reports do not change that. */
export function cameInBurst({ reports }: Pick<Bug, "reports">, issue: number): boolean {
  return (
    currentBurst({ reports: reports.slice(0, reports.findIndex((report) => report.issue === issue) + 1) }) !== null
  );
}

/** A report whose author is not known counts as another person's. */
export function countPeople(reports: Report[]): number {
  return new Set(reports.map((report) => summarizedCrash(report)?.author ?? report.issue)).size;
}
