import { type IssueRecord, isIgnored } from "../../catalog/records/record.ts";
import type { Host } from "../../config/host.ts";
import type { Settings } from "../../config/settings.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import type { Matches } from "../match/match.ts";
import { renderComment } from "../wording/comment.ts";
import { shownRelated } from "../wording/notes.ts";
import { type Findings, isWorthSaying, toFindings } from "./findings.ts";
import { labelsFor, type WantedLabel } from "./labels.ts";

/** The comment and labels that an issue should have. */
export interface Plan {
  /** Null where the bot has nothing to say. */
  comment: string | null;
  labels: WantedLabel[];
  /** The other issues that the comment names. */
  cites: number[];
}

export interface PlanInput {
  record: IssueRecord;
  matches: Matches;
  settings: Settings;
  repository: RepositoryName;
  host: Pick<Host, "limits" | "webUrl">;
  /** Whether history is still being imported, so that a match may be missing. */
  importing: boolean;
}

/** Decides what the issue should have, with no I/O. It does not look at what the issue has now. */
export function plan({ record, matches, settings, repository, host, importing }: PlanInput): Plan {
  if (isIgnored(record)) return { comment: null, labels: [], cites: [] };
  const findings = toFindings(record, matches, host.limits.links);
  const isDue = record.bot.asked || settings.comment === "always" || isWorthSaying(findings);
  if (!isDue) return { comment: null, labels: [], cites: [] };
  const place = { repository, webUrl: host.webUrl, issue: record.number };
  const speaks = record.bot.asked || settings.comment !== "never";
  return {
    comment: speaks ? renderComment(findings, place, importing) : null,
    labels: labelsFor(findings, settings.labels, repository),
    cites: citedIssues(findings),
  };
}

function citedIssues(findings: Findings): number[] {
  const known = [findings.known, ...findings.others.map((crash) => crash.known)];
  const cites = [
    ...known.flatMap((each) => [each?.issue, each?.proof.kind === "signature" ? each.proof.sameKeyIssue : null]),
    ...findings.rules.map(({ issue }) => issue),
    ...shownRelated(findings).map(({ number }) => number),
  ];
  return [...new Set(cites.filter((issue) => typeof issue === "number"))];
}
