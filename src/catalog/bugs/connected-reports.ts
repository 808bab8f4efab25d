import { type Fingerprint, shareKey } from "../../signatures/fingerprint.ts";
import type { IndexView } from "../search/view.ts";
import { KEYS, type Summary, type SummaryLink } from "./summary.ts";

/** One crash in one issue. An issue with no stack is one report with no print, so that chains can pass through it. */
export interface Report {
  id: string;
  issue: number;
  summary: Summary;
  print: Fingerprint | null;
  /** A "me too" is as old as its comment, so that posting on an old issue does not make that one canonical. */
  reportedAt: string;
}

type End = Pick<Report, "issue" | "summary" | "print">;

/** A maintainer's word that two reports are one bug. */
export interface Tie {
  from: Report;
  to: Report;
  link: SummaryLink;
}

/** Everything that a signature or a maintainer connects to one report, before it is divided into bugs. */
export interface Neighbourhood {
  reports: Report[];
  byKey: Map<string, Report[]>;
  ties: Tie[];
}

export function reportId(issue: number, print: Fingerprint | null): string {
  return `${issue}:${print?.signature ?? ""}`;
}

/** The issue's own entry for a report's crash. A crash that only a verdict remembers has none. */
export function crashOf({ summary, print }: End): Summary["crashes"][number] | undefined {
  return summary.crashes.find((crash) => crash.print.signature === print?.signature);
}

/** The crash that the issue is about, if it has a stack. */
export function mainPrint(summary: Summary): Fingerprint | null {
  return summary.crashes.find(({ subject }) => subject)?.print ?? null;
}

export function explore(view: IndexView<Summary>, start: End): Neighbourhood {
  const reports = new Map<string, Report>();
  const byKey = new Map<string, Report[]>();
  const ties = new Map<SummaryLink, Tie>();
  const add = ({ issue, summary, print }: End): Report => {
    const id = reportId(issue, print);
    const report = reports.get(id) ?? {
      id,
      issue,
      summary,
      print,
      reportedAt: crashOf({ issue, summary, print })?.postedAt ?? summary.createdAt,
    };
    reports.set(id, report);
    return report;
  };

  add(start);
  // A Map's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const report of reports.values()) {
    for (const key of report.print?.keys ?? []) {
      if (byKey.has(key)) continue;
      // A crash's keys mostly lead to the same reports. Then they are one list, which is found and divided once.
      const twin = report.print?.keys.find(
        (other) => byKey.has(other) && isRedundant(view, key, byKey.get(other) ?? []),
      );
      byKey.set(key, (twin && byKey.get(twin)) || [...new Set(reportsWithKey(view, key).map(add))]);
    }
    for (const { from, to, link } of tiesOfIssue(view, report)) {
      const touches = [from, to].some((end) => reportId(end.issue, end.print) === report.id);
      if (touches && !ties.has(link)) ties.set(link, { from: add(from), to: add(to), link });
    }
  }
  return { reports: [...reports.values()], byKey, ties: [...ties.values()] };
}

/** The summary of an issue that takes part in matching. */
export function matchable(view: IndexView<Summary>, issue: number): Summary | null {
  const summary = view.summary(issue);
  return summary && !summary.ignored ? summary : null;
}

/** Whether these reports, each its issue's only stack, are exactly those that have the key. */
function isRedundant(view: IndexView<Summary>, key: string, reports: Report[]): boolean {
  const isPlain = ({ summary, print }: Report): boolean =>
    summary.crashes.length === 1 &&
    summary.crashes[0]?.print === print &&
    summary.fixVerdicts.length === 0 &&
    summary.links.every(({ own, theirs }) => !own && !theirs);
  return (
    view.countWithKey(KEYS.signature(key)) === reports.length &&
    reports.every((report) => isPlain(report) && report.print?.keys.includes(key))
  );
}

function reportsWithKey(view: IndexView<Summary>, key: string): End[] {
  const found: End[] = [];
  const consider = (issue: number, print: Fingerprint | null): void => {
    const summary = print?.keys.includes(key) ? matchable(view, issue) : null;
    if (summary) found.push({ issue, summary, print });
  };
  for (const issue of view.withKey(KEYS.signature(key))) {
    const summary = view.summary(issue);
    for (const { print } of summary?.crashes ?? []) consider(issue, print);
    for (const { own } of summary?.fixVerdicts ?? []) consider(issue, own);
    for (const link of summary?.links.filter(({ kind }) => kind === "same-as") ?? []) {
      consider(issue, link.own);
      consider(link.issue, link.theirs);
    }
  }
  return found;
}

function tiesOfIssue(
  view: IndexView<Summary>,
  { issue, summary }: Report,
): { from: End; to: End; link: SummaryLink }[] {
  const sources = view.withKey(KEYS.linksTo(issue));
  if (summary.links.length > 0) sources.push(issue);
  return sources.flatMap((source) => {
    const from = matchable(view, source);
    return (from?.links ?? []).flatMap((link) => {
      if (link.kind === "different-from" || (source !== issue && link.issue !== issue)) return [];
      const to = matchable(view, link.issue);
      if (!from || !to) return [];
      const [own, theirs] = judgedPrints(link, from, to);
      return {
        from: { issue: source, summary: from, print: own },
        to: { issue: link.issue, summary: to, print: theirs },
        link,
      };
    });
  });
}

/** Which crash of each issue a maintainer meant. */
function judgedPrints(link: SummaryLink, from: Summary, to: Summary): [Fingerprint | null, Fingerprint | null] {
  if (link.kind === "duplicate") {
    for (const { print } of from.crashes.filter(({ subject }) => subject)) {
      const twin = to.crashes.find((other) => shareKey(other.print, print));
      if (twin) return [print, twin.print];
    }
  }
  // Where the other issue is about several crashes, none is picked: a guess would join two bugs.
  const isAmbiguous = to.crashes.filter(({ subject }) => subject).length > 1;
  return [link.own ?? mainPrint(from), link.theirs ?? (isAmbiguous ? null : mainPrint(to))];
}
