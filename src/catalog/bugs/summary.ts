import * as z from "zod";
import { standingDenials, standingDuplicateMark, standingFix, wasReopened } from "../../evidence/authority.ts";
import { collectEvidence, type Evidence } from "../../evidence/evidence.ts";
import type { FoundCrash } from "../../evidence/found-crashes.ts";
import { productThatCrashed } from "../../evidence/found-crashes.ts";
import type { FoundError } from "../../evidence/found-errors.ts";
import { hasOldAnalysis } from "../../evidence/posts.ts";
import { knownAuthor } from "../../evidence/sources.ts";
import { type Fix, fixSchema } from "../../fixes/fix.ts";
import { releaseLine } from "../../fixes/versions.ts";
import { ANALYSIS_VERSION } from "../../model/facts.ts";
import { type Fingerprint, SIGNATURE_VERSION, shareKey } from "../../signatures/fingerprint.ts";
import type { BotState } from "../records/bot-state.ts";
import { type IssueHeader, type IssueRecord, isIgnored } from "../records/record.ts";
import type { Judged, Verdict } from "../records/verdicts.ts";
import { foreignVerdictSchema, traceDigest, withdrawnSchema } from "../records/verdicts.ts";
import type { IndexContent, IndexEntry } from "../search/view.ts";

const SUMMARY_VERSION = 4;

/** It rises with the shape of a summary, the signature algorithm and the analysis. An index made with less is rebuilt. */
export const INDEX_VERSION = SUMMARY_VERSION + SIGNATURE_VERSION + ANALYSIS_VERSION;

/** The frames by which similar stacks are found. Deeper ones are mostly shared plumbing. */
export const INDEXED_FRAMES = 8;

const fingerprintSchema = z.object({
  kind: z.enum(["crash", "error", "refusal"]),
  signature: z.string(),
  keys: z.array(z.string()),
  isWeak: z.literal(true).optional(),
  stack: z.array(z.string()),
  culprit: z.object({ function: z.string(), line: z.number().nullable() }),
  build: z.string().nullable(),
}) satisfies z.ZodType<Fingerprint>;

/** A crash with a stack, or an error with a key. */
const failureSchema = z.object({
  fingerprint: fingerprintSchema,
  /** See `traceDigest`. */
  trace: z.string(),
  /** Whether the issue is about this failure. */
  subject: z.boolean(),
  /** When it was first shown, unless that was when the issue was opened. */
  postedAt: z.string().nullable(),
  /** Null where it is not known who reported it. */
  author: z.string().nullable(),
  version: z.string().nullable(),
  product: z.string().nullable(),
});

/** What a maintainer said of this issue and another. */
const linkSchema = z.object({
  kind: z.enum(["same-as", "different-from", "duplicate"]),
  issue: z.number(),
  at: z.string(),
  own: fingerprintSchema.nullable(),
  theirs: fingerprintSchema.nullable(),
  /** Finds the other issue's failure if it no longer has those keys. */
  theirTrace: z.string().optional(),
});

/** All that matching needs of an issue, so that it never has to read another issue's record. */
export const summarySchema = z.object({
  title: z.string(),
  createdAt: z.string(),
  state: z.enum(["open", "reopened", "closed"]),
  closedAt: z.string().nullable(),
  ignored: z.boolean(),
  notPlanned: z.boolean(),
  /** Set if it was closed by its author, who is no maintainer, and has no fix. */
  isWithdrawn: z.literal(true).optional(),
  crashes: z.array(failureSchema),
  errors: z.array(failureSchema),
  links: z.array(linkSchema),
  foreignVerdicts: z.array(foreignVerdictSchema).optional(),
  fix: fixSchema.nullable(),
  fixChecked: z.boolean(),
  /** From `/triage fixed-in`, each with the crash that it was about. The version may be `NO_FIX`. */
  fixVerdicts: z.array(
    z.object({
      version: z.string(),
      released: z.boolean(),
      withdrawn: withdrawnSchema.optional(),
      at: z.string(),
      own: fingerprintSchema.nullable(),
    }),
  ),
  /** What the bot's words rest on, for as long as it keeps them up to date. */
  commentInputs: z.object({ bugs: z.string(), cites: z.array(z.number()) }).nullable(),
  /** The titles that its comment quotes, which are followed whatever the issue's state. */
  quotes: z.array(z.object({ issue: z.number(), title: z.string().nullable() })).optional(),
  /** The other repository that its comment names. */
  elsewhere: z.object({ owner: z.string(), name: z.string() }).optional(),
});

export type Summary = z.infer<typeof summarySchema>;
export type Failure = z.infer<typeof failureSchema>;
export type SummaryLink = z.infer<typeof linkSchema>;

/** The index's keys. */
export const KEYS = {
  signature: (key: string): string => `s:${key}`,
  frame: (name: string): string => `f:${name}`,
  linksTo: (issue: number): string => `to:${issue}`,
  cites: (issue: number): string => `cites:${issue}`,
  quotes: (issue: number): string => `quotes:${issue}`,
  /** Issues whose comment quotes a title, or names another repository. */
  quoting: "quoting",
  /** Issues whose record holds something of a comment. */
  commented: "commented",
  /** Issues whose record holds something of a linked file. */
  linked: "linked",
  crash: "crash",
  error: "error",
  /** Issues whose author shows a crash, or a sign of one, and no stack. */
  noStack: "no-stack",
  /** Issues with no stack, and a link that was not followed or not read to its end. */
  unreadLog: "unread-log",
  /** Issues whose comment and labels the bot keeps up to date. */
  answered: "answered",
  provisional: "provisional",
  /** Issues whose fix a new release could change. */
  awaitsRelease: "awaits-release",
  /** Reports of a crash or an error that were closed as completed, with no fix to be found. */
  unfixed: "unfixed",
  retry: "retry",
  /** Issues whose text was analysed by an earlier release. */
  oldAnalysis: "old-analysis",
} as const;

/** An issue's crashes, then its errors. */
export function failuresIn({ crashes, errors }: Summary): Failure[] {
  return errors.length === 0 ? crashes : [...crashes, ...errors];
}

/** The state that an issue gives its bug. */
export function bugState({ state, isWithdrawn }: Summary): Summary["state"] {
  return isWithdrawn ? "open" : state;
}

/** Null for a crash with no stack. */
export function toFailure(found: FoundCrash | FoundError): Failure | null {
  const { fingerprint, isSubject: subject, source, shown } = found;
  const { product, version } =
    "error" in found ? found : { product: productThatCrashed(found), version: found.crash.version };
  const postedAt = shown.at;
  const trace = traceDigest("error" in found ? found.error : found.crash);
  return fingerprint && { fingerprint, trace, subject, postedAt, author: knownAuthor(source), version, product };
}

export function toIndexEntry(record: IssueRecord): IndexEntry<Summary> {
  const { number, revision, issue } = record;
  return { number, revision, content: issue && toIndexContent(record, issue) };
}

function toIndexContent(record: IssueRecord, issue: IssueHeader): IndexContent<Summary> {
  const evidence = collectEvidence(record);
  const summary = summarize(record, issue, evidence);
  if (summary.ignored) {
    return {
      summary: { ...summary, crashes: [], errors: [], links: [], commentInputs: null },
      keys: erasureKeys(summary, record),
      terms: { hashes: [], weights: [] },
    };
  }
  const keys = [
    ...matchingKeys(summary),
    ...upkeepKeys(summary, record),
    ...gapKeys(summary, record, evidence),
    ...erasureKeys(summary, record),
  ];
  return { summary, keys: [...new Set(keys)], terms: record.terms };
}

function summarize(record: IssueRecord, issue: IssueHeader, evidence: Evidence): Summary {
  const { commentInputs } = record.bot;
  const crashes = evidence.crashes.flatMap((found) => toFailure(found) ?? []);
  const errors = evidence.errors.flatMap((found) => toFailure(found) ?? []);
  const failures = [...crashes, ...errors];
  const fix = standingFix(issue, record.fix);
  return {
    title: issue.title,
    createdAt: issue.createdAt,
    state: wasReopened(issue) ? "reopened" : issue.state,
    ...(issue.state === "closed" && issue.closedByOutsider && !fix && { isWithdrawn: true }),
    closedAt: issue.closedAt,
    ignored: isIgnored(record),
    notPlanned: issue.state === "closed" && issue.stateReason === "not_planned",
    crashes,
    errors,
    links: maintainerLinks(record, failures),
    ...(record.foreignVerdicts.length > 0 && { foreignVerdicts: record.foreignVerdicts }),
    fix,
    fixChecked: record.fixChecked,
    fixVerdicts: record.verdicts.flatMap((verdict) => {
      if (verdict.kind !== "fixed-in") return [];
      const { version, released, withdrawn, ownKeys } = verdict;
      return judgedIn(failures, ownKeys).map((own) => ({
        version,
        released,
        withdrawn,
        at: verdictSortKey(verdict),
        own,
      }));
    }),
    ...quotedBy(record.bot),
    commentInputs:
      commentInputs && (issue.state === "open" || commentInputs.fixState === "unreleased")
        ? { bugs: commentInputs.bugs, cites: commentInputs.cites }
        : null,
  };
}

/** An earlier release did not note which of the issues that it named it also quoted. */
function quotedBy({ comment, commentInputs }: BotState): Pick<Summary, "quotes" | "elsewhere"> {
  if (comment === null || !commentInputs) return {};
  const { cites, quotes = cites.map((issue) => ({ issue, title: null })), elsewhere } = commentInputs;
  return { ...(quotes.length > 0 && { quotes }), ...(elsewhere && { elsewhere }) };
}

function maintainerLinks(record: IssueRecord, failures: Failure[]): SummaryLink[] {
  const links = record.verdicts.flatMap((verdict): SummaryLink[] => {
    if (verdict.kind === "fixed-in" || verdict.kind === "ignore") return [];
    const { kind, issue, ownKeys, theirKeys } = verdict;
    const theirs = theirKeys ? { theirs: toFingerprint(theirKeys), theirTrace: theirKeys.trace } : { theirs: null };
    return judgedIn(failures, ownKeys).map((own) => ({ kind, issue, at: verdictSortKey(verdict), own, ...theirs }));
  });
  const mark = standingDuplicateMark(record);
  const denials = standingDenials(record).map((denial) => ({ kind: "different-from" as const, ...denial }));
  const marks = [...denials, ...(mark ? [{ kind: "duplicate" as const, ...mark }] : [])];
  return [...links, ...marks.map((each) => ({ ...each, own: null, theirs: null }))];
}

/** Sorts as text. Times have whole seconds, so the comment's id settles a tie. */
function verdictSortKey({ at, comment }: Verdict): string {
  return `${at} ${String(comment).padStart(16, "0")}`;
}

/** What a verdict is about: the failure with its keys, or else those keys, and the failure that has its trace. */
function judgedIn(failures: Failure[], judged: Judged | undefined): (Fingerprint | null)[] {
  if (!judged) return [null];
  const remembered = toFingerprint(judged);
  const shown = findJudged(failures, remembered, judged.trace);
  if (shown && isSameFailure(shown, remembered)) return [shown];
  return shown ? [remembered, shown] : [remembered];
}

/** The failure that a verdict was about, as its issue shows it now. */
export function findJudged(failures: Failure[], remembered: Fingerprint, trace?: string): Fingerprint | undefined {
  const byKey = failures.find(({ fingerprint }) => isSameFailure(fingerprint, remembered));
  return (byKey ?? failures.find((failure) => failure.trace === trace))?.fingerprint;
}

function isSameFailure(a: Fingerprint, b: Fingerprint): boolean {
  return a.signature === b.signature || shareKey(a, b);
}

function toFingerprint({ kind, signature, keys, line }: Judged): Fingerprint {
  return { kind, signature, keys, stack: [], culprit: { function: "", line }, build: null };
}

/** Every failure that the issue shows, or that a verdict on it was about. */
function allFingerprints(summary: Summary): Fingerprint[] {
  return [
    ...failuresIn(summary).map(({ fingerprint }) => fingerprint),
    ...summary.links.flatMap(({ kind, own, theirs }) => (kind === "same-as" ? [own, theirs] : [])),
    ...summary.fixVerdicts.map(({ own }) => own),
  ].filter((fingerprint) => fingerprint !== null);
}

function matchingKeys(summary: Summary): string[] {
  return [
    ...allFingerprints(summary).flatMap((fingerprint) => fingerprint.keys.map(KEYS.signature)),
    ...summary.crashes.flatMap(({ fingerprint }) => [
      KEYS.crash,
      ...fingerprint.stack.slice(0, INDEXED_FRAMES).map(KEYS.frame),
    ]),
    ...summary.errors.map(() => KEYS.error),
    ...summary.links.map((link) => KEYS.linksTo(link.issue)),
  ];
}

function erasureKeys({ quotes = [], elsewhere }: Summary, { posts, marks, logs }: IssueRecord): string[] {
  const keys = quotes.map(({ issue }) => KEYS.quotes(issue));
  if (quotes.length > 0 || elsewhere) keys.push(KEYS.quoting);
  if (posts.length > 1 || marks.length > 0) keys.push(KEYS.commented);
  if (logs.some(({ files }) => files.length > 0)) keys.push(KEYS.linked);
  return keys;
}

function gapKeys(summary: Summary, { logs }: IssueRecord, { facts }: Evidence): string[] {
  if (summary.crashes.length > 0) return [];
  const isUnread = logs.some(({ attempts, unread }) => attempts === 0 || unread.length > 0);
  const showsCrash = facts.crashes.length + facts.signs.length > 0;
  return [...(showsCrash ? [KEYS.noStack] : []), ...(isUnread ? [KEYS.unreadLog] : [])];
}

function upkeepKeys(summary: Summary, record: IssueRecord): string[] {
  const keys = summary.commentInputs ? [KEYS.answered, ...summary.commentInputs.cites.map(KEYS.cites)] : [];
  if (summary.commentInputs && record.bot.commentInputs?.provisional) keys.push(KEYS.provisional);
  if (hasOldAnalysis(record)) keys.push(KEYS.oldAnalysis);
  if (record.logs.some((log) => log.retryAt)) keys.push(KEYS.retry);
  const awaitsVerdict = summary.fixVerdicts.some(({ released }) => !released);
  if (awaitsVerdict || (record.fix && awaitsRelease(record.fix))) keys.push(KEYS.awaitsRelease);
  const wasCompleted = summary.state === "closed" && (record.issue?.stateReason ?? "completed") === "completed";
  if (wasCompleted && !record.fix && failuresIn(summary).length > 0 && !standingDuplicateMark(record))
    keys.push(KEYS.unfixed);
  return keys;
}

function awaitsRelease({ versions, pullRequests }: Fix): boolean {
  if (versions.some(({ released, source }) => !released || source === "promise" || source === "date")) return true;
  // Each backport is a pull request of its own, and ships on a line of its own.
  return pullRequests.length > new Set(versions.map(({ version }) => releaseLine(version))).size;
}
