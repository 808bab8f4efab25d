import * as z from "zod";
import { fixSchema } from "../../fixes/fix.ts";
import { ANALYSIS_VERSION, FIRST_ANALYSIS_VERSION } from "../../model/analysis-version.ts";
import type { ToolName } from "../../model/facts.ts";
import { termsSchema } from "../search/terms.ts";
import { anyName, crashSchema, errorSchema, factsSchema } from "./facts-schema.ts";
import { storedObject } from "./stored-object.ts";

/** Raise this, and migrate in `stored-json.ts`, whenever what an earlier release wrote would no longer parse. */
export const FORMAT = 1;

const issueNumber = z.number().int().positive();
const commentId = z.number().int();
const time = z.string();
/** The version of the analysis that made the facts beside it. */
const analysis = z.number().default(FIRST_ANALYSIS_VERSION);

const headerSchema = storedObject({
  title: z.string(),
  author: z.string(),
  createdAt: time,
  updatedAt: time,
  state: z.enum(["open", "closed"]),
  stateReason: z.string().nullable(),
  closedAt: time.nullable(),
  commentCount: z.number(),
  duplicateOf: issueNumber.nullable(),
});

/** The issue's body, or a comment that brings evidence. */
const postSchema = storedObject({
  /** Null for the body. */
  comment: commentId.nullable(),
  author: z.string(),
  createdAt: time,
  /** Whether its crashes stand in a quote. */
  isQuoting: z.boolean(),
  /** Set when its author says that the problem still happens, with the version if they name one. */
  recurrence: storedObject({ version: z.string().nullable() }).optional(),
  /** Of the text, to tell whether it must be read again. */
  digest: z.string(),
  facts: factsSchema,
  analysis,
  /** Digests of the maintainers' patterns that the text matched. */
  patterns: z.array(z.string()),
  /** Keys into the record's `logs`. */
  links: z.array(z.string()),
  /** Links past the limit, which are counted and not kept. */
  moreLinks: z.number(),
});

/** Records from before `atLimit` was stored say it only in their reason, so it is filled in once, as they are read. */
const unreadSchema = storedObject({
  source: z.string(),
  reason: z.string(),
  atLimit: z.boolean().optional(),
}).transform((unread) => ({ ...unread, atLimit: unread.atLimit ?? unread.reason.includes(" at the limit of ") }));

/** What one link gave. */
const logSchema = storedObject({
  key: z.string(),
  url: z.string(),
  name: z.string(),
  files: z.array(storedObject({ name: z.string(), facts: factsSchema })),
  analysis,
  /** Files that were read, showed nothing, and are not listed. */
  moreFiles: z.number(),
  patterns: z.array(z.string()),
  unread: z.array(unreadSchema),
  /** Zero for a link that has not been followed. */
  attempts: z.number(),
  /** When it was last fetched or tried, if that is known. */
  fetchedAt: time.nullable().default(null),
  /** When to fetch it next, after a passing failure or when the download was put off. */
  retryAt: time.nullable(),
});

/** A comment that reads as "duplicate of #N", or takes that back. */
const markSchema = storedObject({
  comment: commentId,
  at: time,
  issue: issueNumber.nullable(),
  byMaintainer: z.boolean(),
});

/** The crash as it was when a maintainer judged it, so that the verdict outlives an edit. An issue with no stack has its error there instead. */
const judgedSchema = storedObject({ crash: crashSchema, tool: anyName<ToolName>().nullable() }).nullable();
const given = { comment: commentId, by: z.string(), at: time };

const verdictSchema = z.discriminatedUnion("kind", [
  storedObject({
    ...given,
    kind: z.enum(["same-as", "different-from"]),
    issue: issueNumber,
    own: judgedSchema,
    theirs: judgedSchema,
    ownError: errorSchema.optional(),
    theirError: errorSchema.optional(),
  }),
  storedObject({
    ...given,
    kind: z.literal("fixed-in"),
    version: z.string(),
    released: z.boolean(),
    own: judgedSchema,
    ownError: errorSchema.optional(),
  }),
  storedObject({ ...given, kind: z.literal("ignore") }),
]);

/** A verdict that names another repository's issue. It is kept apart from the rest, whose numbers are this repository's. */
export const foreignVerdictSchema = storedObject({
  ...given,
  kind: z.enum(["same-as", "different-from"]),
  repository: storedObject({ owner: z.string(), name: z.string() }),
  issue: issueNumber,
});

/** What the bot's comment and labels rest on, so that a change elsewhere can tell that they are out of date. */
const commentInputsSchema = storedObject({
  /** A digest of the canonical issue, state and fix of each of the issue's bugs. */
  bugs: z.string(),
  cites: z.array(issueNumber),
  /** Digests of the evidence that was shown. */
  evidence: z.array(z.string()),
  /** Whether history was still being imported. */
  provisional: z.boolean(),
  /** How far the fix of the author's bug had come. */
  fixState: z.enum(["none", "unreleased", "released"]).optional(),
});

/** What the bot has done on an issue, and has still to do. The keys are as stored; `BotState` has the plain names. */
const botSchema = storedObject({
  invited: z.boolean(),
  asked: z.boolean(),
  owesFetch: z.boolean(),
  owesAnswer: z.boolean(),
  comment: commentId.nullable(),
  labels: z.array(z.string()),
  basis: commentInputsSchema.nullable(),
  handled: z.array(commentId),
  spent: z.array(time),
  quietSince: time.nullable().default(null),
  announced: z.array(z.string()).default([]),
  commentDigests: z.array(z.string()).default([]),
}).transform(
  ({ invited, owesFetch, owesAnswer, basis, spent, ...rest }): BotState => ({
    ...rest,
    sinceInstallation: invited,
    refetchPending: owesFetch,
    replyPending: owesAnswer,
    commentInputs: basis,
    downloadTimes: spent,
  }),
);

export interface BotState {
  /** The issue is newer than the installation, so the bot may comment without being asked. */
  sinceInstallation: boolean;
  /** Somebody has used `/triage` here, so the comment stays even with nothing to say. */
  asked: boolean;
  /** A `/triage` was accepted, and the logs have not been fetched again yet. */
  refetchPending: boolean;
  /** A command was accepted, and the comment has not been brought up to date yet. */
  replyPending: boolean;
  /** The id of the bot's comment. It stays when a person deletes the comment, so that none is posted again. */
  comment: number | null;
  /** Of the texts that the bot last wrote, or was about to write. A comment with any other text was edited by a person. */
  commentDigests: string[];
  /** The fix versions whose release the bot has announced in a comment of its own. */
  announced: string[];
  /** The labels that the bot added. */
  labels: string[];
  commentInputs: z.infer<typeof commentInputsSchema> | null;
  /** The latest comments whose commands were accepted. */
  handled: number[];
  /** When the author's `/triage`, or an edit, caused downloads. The hourly cap counts these. */
  downloadTimes: string[];
  /**
   * Set when old text is analysed again on an issue where the bot has said nothing. What that finds is no news, so the
   * bot stays silent until somebody adds evidence after this time.
   */
  quietSince: string | null;
}

/** Reads a stored record. `toStoredRecord` is the way back. */
export const recordSchema = storedObject({
  format: z.literal(FORMAT),
  number: issueNumber,
  revision: z.number().int(),
  /** Null until the issue is first read, and again once it is deleted or transferred. */
  issue: headerSchema.nullable(),
  /** When the whole thread was last read to any effect. */
  readAt: time.nullable(),
  /** Which code was the repository's own when the issue was last read. */
  codebase: storedObject({ owner: z.string(), name: z.string(), packages: z.array(z.string()) })
    .nullable()
    .default(null),
  /** Names the crashes and errors that were edited in after the issue was closed. They do not share its fix. */
  addedAfterClosing: z.array(z.string()).default([]),
  terms: termsSchema,
  posts: z.array(postSchema),
  logs: z.array(logSchema),
  marks: z.array(markSchema),
  fix: fixSchema.nullable(),
  /** Whether `fix` was looked up since the issue last changed. */
  fixChecked: z.boolean(),
  verdicts: z.array(verdictSchema),
  foreignVerdicts: z.array(foreignVerdictSchema).default([]),
  bot: botSchema,
});

export type IssueRecord = z.infer<typeof recordSchema>;
export type IssueHeader = z.infer<typeof headerSchema>;
export type Post = z.infer<typeof postSchema>;
export type LinkedLog = z.infer<typeof logSchema>;
export type Mark = z.infer<typeof markSchema>;
export type Judged = z.infer<typeof judgedSchema>;
export type ForeignVerdict = z.infer<typeof foreignVerdictSchema>;
export type Verdict = z.infer<typeof verdictSchema>;

/** A record with the keys that the store, exports and `db show --json` have. */
export function toStoredRecord(record: IssueRecord): object {
  const { sinceInstallation, refetchPending, replyPending, commentInputs, downloadTimes, ...rest } = record.bot;
  const renamed = {
    invited: sinceInstallation,
    owesFetch: refetchPending,
    owesAnswer: replyPending,
    basis: commentInputs,
    spent: downloadTimes,
  };
  return { ...record, bot: { ...rest, ...renamed } };
}

export function blankRecord(number: number): IssueRecord {
  return {
    format: FORMAT,
    number,
    revision: 0,
    issue: null,
    readAt: null,
    codebase: null,
    addedAfterClosing: [],
    terms: { hashes: [], weights: [] },
    posts: [],
    logs: [],
    marks: [],
    fix: null,
    fixChecked: false,
    verdicts: [],
    foreignVerdicts: [],
    bot: {
      sinceInstallation: false,
      asked: false,
      refetchPending: false,
      replyPending: false,
      comment: null,
      labels: [],
      commentInputs: null,
      handled: [],
      downloadTimes: [],
      quietSince: null,
      commentDigests: [],
      announced: [],
    },
  };
}

/** Whether any pasted text in the record was analysed by an earlier release. */
export function hasOldAnalysis({ posts }: IssueRecord): boolean {
  return posts.some((post) => post.analysis < ANALYSIS_VERSION);
}

export function isIgnored(record: IssueRecord): boolean {
  return record.verdicts.some((verdict) => verdict.kind === "ignore");
}

/** The issue that maintainers last said this one duplicates, outside of slash commands. Reopening takes that back. */
export function standingDuplicateMark({ issue, marks, number }: IssueRecord): { issue: number; at: string } | null {
  if (!issue || (issue.state === "open" && issue.stateReason === "reopened")) return null;
  const closedAs = issue.duplicateOf ? [{ issue: issue.duplicateOf, at: issue.closedAt ?? issue.updatedAt }] : [];
  const last = [...marks.filter((mark) => mark.byMaintainer), ...closedAs]
    .sort((a, b) => a.at.localeCompare(b.at))
    .at(-1);
  return last?.issue && last.issue !== number ? { issue: last.issue, at: last.at } : null;
}
