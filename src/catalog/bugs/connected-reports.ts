import { type Fingerprint, shareKey } from "../../signatures/fingerprint.ts";
import type { IndexView } from "../search/view.ts";
import { findJudged } from "./summarize.ts";
import { type Failure, failuresIn, KEYS, type Summary, type SummaryLink } from "./summary.ts";

/** One crash or error in one issue. An issue with neither is one report with no fingerprint, so that chains can pass through it. */
export interface Report {
  id: string;
  issue: number;
  summary: Summary;
  fingerprint: Fingerprint | null;
  /** A "me too" is as old as its comment, so that posting on an old issue does not make that one canonical. */
  reportedAt: string;
}

type ReportRef = Pick<Report, "issue" | "summary" | "fingerprint">;

/** A maintainer's word that two reports are one bug. */
export interface ReportLink {
  from: Report;
  to: Report;
  link: SummaryLink;
}

/** Everything that a signature or a maintainer connects to one report, before it is divided into bugs. */
export interface ConnectedReports {
  reports: Report[];
  byKey: Map<string, Report[]>;
  links: ReportLink[];
}

export function reportId(issue: number, fingerprint: Fingerprint | null): string {
  return `${issue}:${fingerprint?.signature ?? ""}`;
}

/** The issue's own entry for a report's failure. One that only a verdict remembers has none. */
export function summarizedCrash({ summary, fingerprint }: ReportRef): Failure | undefined {
  return failuresIn(summary).find((crash) => crash.fingerprint.signature === fingerprint?.signature);
}

/** Whether the report's issue is about this bug, so that its state and its fix are the bug's. */
export function isAboutBug(report: Report): boolean {
  return summarizedCrash(report)?.subject ?? true;
}

/** The crash that the issue is about, else its error. */
export function mainFingerprint(summary: Summary): Fingerprint | null {
  return failuresIn(summary).find(({ subject }) => subject)?.fingerprint ?? null;
}

export function findConnectedReports(view: IndexView<Summary>, start: ReportRef): ConnectedReports {
  const reports = new Map<string, Report>();
  const byKey = new Map<string, Report[]>();
  const links = new Map<SummaryLink, ReportLink>();
  const add = ({ issue, summary, fingerprint }: ReportRef): Report => {
    const id = reportId(issue, fingerprint);
    const report = reports.get(id) ?? {
      id,
      issue,
      summary,
      fingerprint,
      reportedAt: summarizedCrash({ issue, summary, fingerprint })?.postedAt ?? summary.createdAt,
    };
    reports.set(id, report);
    return report;
  };

  add(start);
  // A Map's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const report of reports.values()) {
    for (const key of report.fingerprint?.keys ?? []) {
      if (byKey.has(key)) continue;
      // A crash's keys mostly lead to the same reports. Then they are one list, which is found and divided once.
      const equivalent = report.fingerprint?.keys.find(
        (other) => byKey.has(other) && isRedundant(view, key, byKey.get(other) ?? []),
      );
      byKey.set(key, (equivalent && byKey.get(equivalent)) || [...new Set(reportsWithKey(view, key).map(add))]);
    }
    for (const { from, to, link } of linksTouching(view, report)) {
      const touches = [from, to].some((end) => reportId(end.issue, end.fingerprint) === report.id);
      if (touches && !links.has(link)) links.set(link, { from: add(from), to: add(to), link });
    }
  }
  return { reports: [...reports.values()], byKey, links: [...links.values()] };
}

/** The summary of an issue that takes part in matching. */
export function matchable(view: IndexView<Summary>, issue: number): Summary | null {
  const summary = view.summary(issue);
  return summary && !summary.ignored ? summary : null;
}

/** Whether these reports, each its issue's only failure, are exactly those that have the key. */
function isRedundant(view: IndexView<Summary>, key: string, reports: Report[]): boolean {
  const isPlain = ({ summary, fingerprint }: Report): boolean =>
    failuresIn(summary).length === 1 &&
    failuresIn(summary)[0]?.fingerprint === fingerprint &&
    summary.fixVerdicts.length === 0 &&
    summary.links.every(({ own, theirs }) => !own && !theirs);
  return (
    view.countWithKey(KEYS.signature(key)) === reports.length &&
    reports.every((report) => isPlain(report) && report.fingerprint?.keys.includes(key))
  );
}

export function reportsWithKey(view: IndexView<Summary>, key: string): ReportRef[] {
  const found: ReportRef[] = [];
  const consider = (issue: number, fingerprint: Fingerprint | null): void => {
    const summary = fingerprint?.keys.includes(key) ? matchable(view, issue) : null;
    if (summary) found.push({ issue, summary, fingerprint });
  };
  for (const issue of view.withKey(KEYS.signature(key))) {
    const summary = view.summary(issue);
    for (const { fingerprint } of summary ? failuresIn(summary) : []) consider(issue, fingerprint);
    for (const { own } of summary?.fixVerdicts ?? []) consider(issue, own);
    for (const link of summary?.links.filter(({ kind }) => kind === "same-as") ?? []) {
      consider(issue, link.own);
      const shown = theirFailure(link, view.summary(link.issue));
      consider(link.issue, shown?.keys.includes(key) ? shown : link.theirs);
    }
  }
  return found;
}

function linksTouching(
  view: IndexView<Summary>,
  { issue, summary }: Report,
): { from: ReportRef; to: ReportRef; link: SummaryLink }[] {
  const sources = view.withKey(KEYS.linksTo(issue));
  if (summary.links.length > 0) sources.push(issue);
  return sources.flatMap((source) => {
    const from = matchable(view, source);
    return (from?.links ?? []).flatMap((link) => {
      if (link.kind === "different-from" || (source !== issue && link.issue !== issue)) return [];
      const to = matchable(view, link.issue);
      if (!from || !to) return [];
      const [own, theirs] = judgedFingerprints(link, from, to);
      return {
        from: { issue: source, summary: from, fingerprint: own },
        to: { issue: link.issue, summary: to, fingerprint: theirs },
        link,
      };
    });
  });
}

/** Which failure of each issue a maintainer meant. */
function judgedFingerprints(link: SummaryLink, from: Summary, to: Summary): [Fingerprint | null, Fingerprint | null] {
  if (link.kind === "duplicate") {
    for (const { fingerprint } of failuresIn(from).filter(({ subject }) => subject)) {
      const equivalent = failuresIn(to).find((other) => shareKey(other.fingerprint, fingerprint));
      if (equivalent) return [fingerprint, equivalent.fingerprint];
    }
  }
  // Where the other issue is about several failures, none is picked: a guess would join two bugs.
  const isAmbiguous = failuresIn(to).filter(({ subject }) => subject).length > 1;
  return [link.own ?? mainFingerprint(from), theirFailure(link, to) ?? (isAmbiguous ? null : mainFingerprint(to))];
}

/** The other issue's failure as that shows it now, or else the keys that the verdict has for it. */
function theirFailure({ theirs, theirTrace }: SummaryLink, to: Summary | null): Fingerprint | null {
  return theirs && ((to && findJudged(failuresIn(to), theirs, theirTrace)) ?? theirs);
}
