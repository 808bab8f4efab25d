import type { Fix, FixVersion } from "../../fixes/fix.ts";
import { consistent, mergeFixes } from "../../fixes/status.ts";
import type { Fingerprint } from "../../signatures/fingerprint.ts";
import type { Product } from "../product.ts";
import type { IndexView } from "../search/view.ts";
import { crashOf, explore, mainPrint, matchable, type Report, reportId } from "./connected-reports.ts";
import { type Cluster, partition } from "./partition.ts";
import { KEYS, type Summary } from "./summary.ts";

/** The reports of one bug, and what is known of it. */
export interface Bug {
  /** The issue that maintainers chose, else the oldest. */
  canonical: number;
  /** Whether the canonical issue only has the crash in somebody's comment, and may be about something else. */
  isAside: boolean;
  /** Oldest first. */
  reports: Report[];
  isOpen: boolean;
  fix: Fix | null;
  /** What crashed in the report that the fix comes from, and at which version. */
  fixedProduct: Product | null;
  crashedVersion: string | null;
}

/** The bugs in an index at one moment. Each is worked out when first asked for. */
export class Bugs {
  readonly view: IndexView<Summary>;
  readonly #byReport = new Map<string, Bug>();

  constructor(view: IndexView<Summary>) {
    this.view = view;
  }

  /** The bug of one of an issue's crashes, or with no print, of an issue that has no stack. */
  ofCrash(issue: number, print: Fingerprint | null): Bug | null {
    const id = reportId(issue, print);
    const summary = matchable(this.view, issue);
    if (summary && !this.#byReport.has(id)) {
      for (const cluster of partition(explore(this.view, { issue, summary, print }))) {
        const bug = bugOf(cluster);
        for (const report of cluster.reports) this.#byReport.set(report.id, bug);
      }
    }
    return this.#byReport.get(id) ?? null;
  }

  /** The bug that an issue is about. */
  ofIssue(issue: number): Bug | null {
    const summary = this.view.summary(issue);
    return summary && this.ofCrash(issue, mainPrint(summary));
  }

  /** That bug, and those of the issue's other crashes. */
  allOfIssue(issue: number): Bug[] {
    const others = this.view.summary(issue)?.crashes.map(({ print }) => this.ofCrash(issue, print)) ?? [];
    return [...new Set([this.ofIssue(issue), ...others])].filter((bug) => bug !== null);
  }

  /** Every bug that has a crash. */
  all(): Bug[] {
    const bugs = new Set(this.view.withKey(KEYS.crash).flatMap((issue) => this.allOfIssue(issue)));
    return [...bugs].filter((bug) => bug.reports.some(({ print }) => print));
  }
}

export function issuesOf(bug: Bug): number[] {
  return [...new Set(bug.reports.map(({ issue }) => issue))];
}

/** Whether the report's issue is about this bug, so that its state and its fix are the bug's. */
export function speaksForBug(report: Report): boolean {
  return crashOf(report)?.subject ?? true;
}

function bugOf(cluster: Cluster): Bug {
  const { reports } = cluster;
  const canonical = canonicalOf(cluster);
  const speakers = reports.filter(speaksForBug);
  const lead = speakers.find(({ issue }) => issue === canonical) ?? speakers[0] ?? reports[0];
  const fixed = speakers.filter(({ summary }) => summary.fix);
  // A later report that was closed by a fix settles the bug, though nobody has closed the first one yet.
  const settled = fixed.some(({ summary }) => lead && summary.createdAt > lead.summary.createdAt);
  const withCrash = [...fixed, ...speakers, ...reports].find(({ print }) => print);
  return {
    canonical,
    isAside: lead?.issue !== canonical || speakers.length === 0,
    reports,
    isOpen: lead?.summary.state === "reopened" || (lead?.summary.state === "open" && !settled),
    fix: mergeFixes([fixByVerdict(reports), ...fixed.map(({ summary }) => summary.fix)]),
    fixedProduct: (withCrash && crashOf(withCrash)?.product) ?? null,
    crashedVersion: (withCrash && crashOf(withCrash)?.version) ?? null,
  };
}

/** Follows the strongest tie to the end of its chain. A tie that would close a cycle is overruled by those before it. */
function canonicalOf({ reports, ties }: Cluster): number {
  const parents = new Map<number, number>();
  const rootOf = (issue: number): number => {
    let root = issue;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    return root;
  };
  for (const { from, to } of ties) {
    if (!parents.has(from.issue) && rootOf(to.issue) !== from.issue) parents.set(from.issue, to.issue);
  }
  return rootOf(ties[0]?.to.issue ?? reports[0]?.issue ?? 0);
}

/** Every `/triage fixed-in` that no later one has overruled, on whichever report it was given. */
function fixByVerdict(reports: Report[]): Fix | null {
  const verdicts = reports.flatMap(({ id, issue, summary }) =>
    summary.fixVerdicts.filter(({ own }) => reportId(issue, own ?? mainPrint(summary)) === id),
  );
  const newestFirst = verdicts
    .sort((a, b) => b.at.localeCompare(a.at))
    .map(({ version, released }): FixVersion => ({ version, source: "verdict", released }));
  return verdicts.length > 0 ? { versions: consistent(newestFirst), pullRequests: [] } : null;
}
