// Takes out of an earlier release's record what this one would not have stored. Every record is read through here.

import * as z from "zod";
import { sanitize } from "../../analysis/sanitize.ts";
import { withRaises } from "../../analysis/statements.ts";
import { justAfter } from "../../evidence/edits.ts";
import type { LinkedLog } from "../../evidence/posts.ts";
import { languageOf } from "../../languages/index.ts";
import { redact } from "../../logs/secrets/scanner.ts";
import type { Facts, LoggedError, ToolName } from "../../model/facts.ts";
import { ANALYSIS_VERSION, emptyFacts } from "../../model/facts.ts";
import { fingerprintCrash, fingerprintError } from "../../signatures/fingerprint.ts";
import { anyName, crashSchema, errorSchema } from "./facts-schema.ts";
import type { IssueRecord } from "./record.ts";
import { checkRecord } from "./record.ts";
import { toStoredFacts } from "./stored-facts.ts";
import type { Judged, Verdict } from "./verdicts.ts";
import { toJudged } from "./verdicts.ts";

const copiedCrashSchema = z.object({ crash: crashSchema, tool: anyName<ToolName>().nullable() }).nullish();
/** The copies of failures that a verdict used to hold. */
const copiesSchema = z.object({
  own: copiedCrashSchema,
  theirs: copiedCrashSchema,
  ownError: errorSchema.optional(),
  theirError: errorSchema.optional(),
});
const NO_COPIES = { own: null, theirs: undefined, ownError: undefined, theirError: undefined };

/** Gives the same object if there is nothing to take out. */
export function upgradeRecord(record: IssueRecord): IssueRecord {
  const { issue, posts, logs, verdicts } = record;
  const withKeys = verdicts.map((verdict) => withoutCopies(verdict, record));
  if (![...posts, ...logs].some(isOld) && withKeys.every((verdict, at) => verdict === verdicts[at])) return record;

  const upgraded = checkRecord({
    ...record,
    issue: issue && { ...issue, title: redact(issue.title) },
    posts: posts.map((post) => (isOld(post) ? { ...post, facts: upgradeFacts(post.facts) } : post)),
    logs: logs.map((log) => (isOld(log) ? upgradeLog(log) : log)),
    verdicts: withKeys,
    addedAfterClosing: [],
    addedAt: {
      ...Object.fromEntries(record.addedAfterClosing.map((name) => [name, justAfter(issue?.closedAt ?? "1970")])),
      ...record.addedAt,
    },
  });
  return JSON.stringify(upgraded) === JSON.stringify(record) ? record : upgraded;
}

/** An earlier analysis knew fewer kinds of private text, and its facts stand until their text is read again. */
function isOld({ analysis }: { analysis: number }): boolean {
  return analysis < ANALYSIS_VERSION;
}

function upgradeFacts(facts: Facts): Facts {
  const crashes = facts.crashes.map((crash) => ({ ...crash, frames: withRaises(crash.frames, languageOf(crash)) }));
  return toStoredFacts(sanitize({ ...facts, crashes }, redact));
}

function upgradeLog(log: LinkedLog): LinkedLog {
  return {
    ...log,
    url: redact(log.url),
    name: redact(log.name),
    files: log.files.map((file) => ({ ...file, name: redact(file.name), facts: upgradeFacts(file.facts) })),
    unread: log.unread.map((gap) => ({ ...gap, source: redact(gap.source) })),
  };
}

function withoutCopies(verdict: Verdict, { codebase }: IssueRecord): Verdict {
  const copies = copiesSchema.safeParse(verdict).data;
  if (copies && !Object.values(copies).some(Boolean)) return verdict;

  const keysOf = (copy: z.infer<typeof copiedCrashSchema>, copiedError?: LoggedError): Judged | undefined => {
    const shown = { crashes: copy ? [copy.crash] : [], errors: copiedError ? [copiedError] : [] };
    const { crashes, errors } = upgradeFacts({ ...emptyFacts(), ...shown });
    const [crash, error] = [crashes[0], errors[0]];
    if (crash) return toJudged(crash, fingerprintCrash(crash, { tool: copy?.tool ?? null, codebase }));
    return error && toJudged(error, fingerprintError(error));
  };
  const keys = {
    ownKeys: keysOf(copies?.own, copies?.ownError),
    theirKeys: keysOf(copies?.theirs, copies?.theirError),
  };
  return { ...verdict, ...NO_COPIES, ...(verdict.kind !== "different-from" && keys) };
}
