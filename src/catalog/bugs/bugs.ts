import type { Fix, FixVersion } from "../../fixes/fix.ts";
import { consistent, mergeFixes } from "../../fixes/status.ts";
import type { Product } from "../../model/product.ts";
import type { Fingerprint } from "../../signatures/fingerprint.ts";
import type { ForeignVerdict, Withdrawn } from "../records/verdicts.ts";
import { NO_FIX } from "../records/verdicts.ts";
import type { IndexView } from "../search/view.ts";
import {
  findConnectedReports,
  isAboutBug,
  mainFingerprint,
  matchable,
  type Report,
  reportId,
  reportsWithKey,
  summarizedCrash,
} from "./connected-reports.ts";
import { type Cluster, oldestFirst, partition } from "./partition.ts";
import type { Encounter } from "./same-signature.ts";
import { Episodes } from "./same-signature.ts";
import { bugState, failuresIn, KEYS, type Summary } from "./summary.ts";

/** The reports of one bug, and what is known of it. */
export interface Bug {
  /** The issue that maintainers chose, else the oldest. */
  canonical: number;
  /** Whether the canonical issue only has the crash in somebody's comment, and may be about something else. */
  isAside: boolean;
  /** Oldest first. */
  reports: Report[];
  isOpen: boolean;
  /** Whether its issue is closed, but only on its author's word, so that the bug is not. */
  isWithdrawn: boolean;
  /** When it was closed as done. Null if it is open, or was closed as not planned. */
  resolvedAt: string | null;
  /** Whether its issue was closed as not planned. */
  isNotPlanned: boolean;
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

  /** The bug of one of an issue's failures, or with no fingerprint, of an issue that has none. */
  ofCrash(issue: number, fingerprint: Fingerprint | null): Bug | null {
    const id = reportId(issue, fingerprint);
    const summary = matchable(this.view, issue);
    if (summary && !this.#byReport.has(id)) {
      for (const cluster of partition(findConnectedReports(this.view, { issue, summary, fingerprint }))) {
        const bug = toBug(cluster);
        for (const report of cluster.reports) this.#byReport.set(report.id, bug);
      }
    }
    return this.#byReport.get(id) ?? null;
  }

  /** The bug that a failure would join if somebody reported it. */
  ofNewFailure(encounter: Encounter): Bug | null {
    for (const key of encounter.fingerprint?.keys ?? []) {
      const bugs = new Set(
        reportsWithKey(this.view, key).map(({ issue, fingerprint }) => this.ofCrash(issue, fingerprint)),
      );
      const reports = [...bugs]
        .flatMap((bug) => bug?.reports.filter(({ fingerprint }) => fingerprint?.keys.includes(key)) ?? [])
        .sort(oldestFirst);
      const bugOf = (each: Report | Encounter): Bug | null =>
        "id" in each ? (this.#byReport.get(each.id) ?? null) : null;
      const episodes = new Episodes((a, b) => bugOf(a) === bugOf(b));
      for (const report of reports) episodes.add(report);
      const [earlier] = episodes.reportsLike(encounter);
      if (earlier) return bugOf(earlier);
    }
    return null;
  }

  /** The bug that an issue is about. */
  ofIssue(issue: number): Bug | null {
    const summary = this.view.summary(issue);
    return summary && this.ofCrash(issue, mainFingerprint(summary));
  }

  /** That bug, and those of the issue's other failures. */
  allOfIssue(issue: number): Bug[] {
    const summary = this.view.summary(issue);
    const others = summary ? failuresIn(summary).map(({ fingerprint }) => this.ofCrash(issue, fingerprint)) : [];
    return [...new Set([this.ofIssue(issue), ...others])].filter((bug) => bug !== null);
  }

  /** Every bug that has a crash or an error. */
  all(): Bug[] {
    const bugs = new Set(
      [KEYS.crash, KEYS.error].flatMap((key) => this.view.withKey(key)).flatMap((issue) => this.allOfIssue(issue)),
    );
    return [...bugs].filter((bug) => bug.reports.some(({ fingerprint }) => fingerprint));
  }
}

export function issueNumbers(bug: Bug): number[] {
  return [...new Set(bug.reports.map(({ issue }) => issue))];
}

/**
 * Whether a maintainer has judged this error with a command, or has marked this issue as a duplicate. Until then,
 * equal refusals may each be their reporter's own doing.
 */
export function isJudged({ reports }: Bug, issue: number | null): boolean {
  return reports.some(
    ({ issue: number, summary: { fixVerdicts, links } }) =>
      fixVerdicts.some(({ version }) => version !== NO_FIX) ||
      links.some(({ kind }) => kind === "same-as" || (kind === "duplicate" && number === issue)),
  );
}

/** What maintainers have said of a bug and other repositories' issues, on any of its reports. Latest first. */
export function foreignVerdictsOn(bug: Bug | null): ForeignVerdict[] {
  const verdicts = bug?.reports.flatMap((report) =>
    report.summary.foreignVerdicts && isAboutBug(report) ? report.summary.foreignVerdicts : [],
  );
  return (verdicts ?? []).sort((a, b) => b.comment - a.comment);
}

function toBug(cluster: Cluster): Bug {
  const { reports } = cluster;
  const canonical = findCanonical(cluster);
  const aboutBug = reports.filter(isAboutBug);
  const lead = aboutBug.find(({ issue }) => issue === canonical) ?? aboutBug[0] ?? reports[0];
  const { verdicts, withdrawn } = standingFixVerdicts(reports);
  const fixOf = ({ summary }: Report): Fix | null => summary.fix && without(summary.fix, withdrawn);
  const fixed = aboutBug.filter(fixOf);
  // A later report that was closed by a fix settles the bug, though nobody has closed the first one yet.
  const settled = fixed.some(({ summary }) => lead && summary.createdAt > lead.summary.createdAt);
  const withCrash = [...fixed, ...aboutBug, ...reports].find(({ fingerprint }) => fingerprint);
  const state = lead && bugState(lead.summary);
  const isOpen = state === "reopened" || (state === "open" && !settled);
  const isNotPlanned = state === "closed" && lead?.summary.notPlanned === true;
  const closings = [...(state === "closed" ? [lead] : []), ...fixed].flatMap(
    (report) => report?.summary.closedAt ?? [],
  );
  return {
    canonical,
    isAside: lead?.issue !== canonical || aboutBug.length === 0,
    reports,
    isOpen,
    isWithdrawn: isOpen && lead?.summary.state === "closed",
    resolvedAt: isOpen || isNotPlanned ? null : (closings.sort().at(-1) ?? null),
    isNotPlanned,
    fix: mergeFixes([{ versions: consistent(verdicts), pullRequests: [] }, ...fixed.map(fixOf)]),
    fixedProduct: (withCrash && summarizedCrash(withCrash)?.product) ?? null,
    crashedVersion: (withCrash && summarizedCrash(withCrash)?.version) ?? null,
  };
}

/** Follows the strongest link to the end of its chain. A link that would close a cycle is overruled by those before it. */
function findCanonical({ reports, links }: Cluster): number {
  const parents = new Map<number, number>();
  const rootOf = (issue: number): number => {
    let root = issue;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    return root;
  };
  for (const { from, to } of links) {
    if (!parents.has(from.issue) && rootOf(to.issue) !== from.issue) parents.set(from.issue, to.issue);
  }
  return rootOf(links[0]?.to.issue ?? reports[0]?.issue ?? 0);
}

/** Each `/triage fixed-in` since the last `fixed-in none`, on whichever report it was given. Newest first. */
function standingFixVerdicts(reports: Report[]): { verdicts: FixVersion[]; withdrawn: Withdrawn[] } {
  const all = reports.flatMap(({ id, issue, summary }) =>
    summary.fixVerdicts.filter(({ own }) => reportId(issue, own ?? mainFingerprint(summary)) === id),
  );
  all.sort((a, b) => b.at.localeCompare(a.at));
  const withdrawnAt = all.find(({ version }) => version === NO_FIX)?.at ?? "";
  const verdicts = all
    .filter(({ at, version }) => version !== NO_FIX && at >= withdrawnAt)
    .map(({ version, released }): FixVersion => ({ version, source: "verdict", released }));
  return { verdicts, withdrawn: all.flatMap(({ withdrawn }) => withdrawn ?? []) };
}

/** A pull request that was withdrawn takes its versions with it, also those that it is released in later. */
function without(fix: Fix, withdrawn: Withdrawn[]): Fix | null {
  if (withdrawn.length === 0) return fix;
  const pullRequests = fix.pullRequests.filter((pull) => !withdrawn.some((each) => each.pullRequests.includes(pull)));
  const versions = fix.versions.filter(({ version }) => !withdrawn.some((each) => each.versions.includes(version)));
  const isLeft = fix.pullRequests.length > 0 ? pullRequests.length > 0 : versions.length > 0;
  return isLeft ? { versions, pullRequests } : null;
}

/** All the fixes that the bug's issues have, whichever of them is shown. */
export function foundFixes(bug: Bug | null): Withdrawn {
  const fixes = bug?.reports.flatMap(({ summary }) => summary.fix ?? []) ?? [];
  return {
    versions: [...new Set(fixes.flatMap(({ versions }) => versions.map(({ version }) => version)))],
    pullRequests: [...new Set(fixes.flatMap(({ pullRequests }) => pullRequests))],
  };
}
