import type { Source } from "../../catalog/records/evidence.ts";
import type { IssueRecord, LinkedLog } from "../../catalog/records/record.ts";
import type { Sign } from "../../model/facts.ts";
import type { Matches } from "../match/match.ts";

/** Something that was not read, or not to its end. */
export interface Gap {
  /** Null for the links past the limit. */
  source: string | null;
  reason: string;
  /** "failed" is news; "pending" will be tried later; "minor" was passed over beside files that were read. */
  kind: "failed" | "pending" | "unfollowed" | "minor";
  willRetry: boolean;
}

/** All that there is to say of an issue. */
export interface Findings extends Matches {
  /** Something of the author's died, and left no stack. */
  stacklessCrash: { kind: "killed" | "no-stack"; sign: Sign | null } | null;
  /** Debug logs, and linked files with errors: what a maintainer would otherwise have to open. The author's first. */
  logs: Source[];
  leaks: Source[];
  gaps: Gap[];
}

export function toFindings(record: IssueRecord, matches: Matches, linkLimit: number): Findings {
  const { sources } = matches.evidence;
  const logs = sources.filter(({ facts, file }) => facts.debugLog || (file && facts.errors.length > 0));
  return {
    ...matches,
    stacklessCrash: findStacklessCrash(matches),
    logs: [...logs.filter(({ own }) => own), ...logs.filter(({ own }) => !own)],
    leaks: sources.filter(({ facts }) => facts.secrets.length > 0),
    gaps: [...record.logs.flatMap(gapsInLog), ...gapPastLimit(record, linkLimit)],
  };
}

/** Whether the author's report is of a fault, which is what labels describe. */
export function isFault({ main, stacklessCrash, logs, rules, related, isTiedToCrash }: Findings): boolean {
  const repeatsError = related.some(({ reason }) => reason === "same-error");
  return (
    Boolean(main || stacklessCrash) || isTiedToCrash || logs.some(({ own }) => own) || rules.length > 0 || repeatsError
  );
}

export function isWorthSaying(findings: Findings): boolean {
  const { others, logs, leaks, gaps } = findings;
  const hasNews = [others, logs, leaks].some((list) => list.length > 0);
  return isFault(findings) || hasNews || gaps.some(({ kind }) => kind === "failed");
}

/** Whether a log that may hold the stack has yet to be opened, so that it is too early to ask for one. */
export function awaitsLog({ gaps }: Findings): boolean {
  return gaps.some(({ kind, willRetry }) => kind === "unfollowed" || willRetry);
}

function findStacklessCrash({ main, evidence }: Matches): Findings["stacklessCrash"] {
  if (main?.fingerprint) return null;
  const { signs } = evidence.facts;
  const [banner, killed, died] = (["banner", "plugin-killed", "plugin-died"] as const).map((kind) =>
    signs.find((sign) => sign.kind === kind),
  );
  if (killed && !main && !banner)
    return { kind: "killed", sign: { ...killed, provider: killed.provider ?? died?.provider ?? null } };
  const sign = died ?? banner ?? null;
  return main || sign ? { kind: "no-stack", sign } : null;
}

function gapsInLog({ name, attempts, retryAt, unread, files }: LinkedLog): Gap[] {
  const willRetry = retryAt !== null;
  if (attempts === 0) {
    return willRetry
      ? [{ source: name, reason: "this issue has used its downloads for the hour", kind: "pending", willRetry }]
      : [{ source: name, reason: "links were not followed", kind: "unfollowed", willRetry }];
  }
  return unread.map(({ source, reason, atLimit }) => {
    const isCut = source === name || files.some((file) => file.name === source || file.name.startsWith(`${source}/`));
    const hasFailed = files.length === 0 || isCut || willRetry || atLimit;
    return { source, reason, kind: hasFailed ? "failed" : "minor", willRetry };
  });
}

function gapPastLimit({ posts, logs }: IssueRecord, limit: number): Gap[] {
  const linked = new Set(posts.flatMap(({ links }) => links)).size;
  const count = linked - logs.length + posts.reduce((sum, { moreLinks }) => sum + moreLinks, 0);
  if (count <= 0) return [];
  const reason = `${count} more ${count === 1 ? "link is" : "links are"} past the limit of ${limit} links for one issue`;
  const wereFollowed = logs.some(({ attempts }) => attempts > 0);
  return [{ source: null, reason, kind: wereFollowed ? "failed" : "unfollowed", willRetry: false }];
}
