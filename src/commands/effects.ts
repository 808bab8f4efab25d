import { collectEvidence, type FoundCrash, type FoundError, toolThatRan } from "../catalog/records/evidence.ts";
import type { ForeignVerdict, IssueRecord, Judged, Verdict } from "../catalog/records/record.ts";
import { releaseLine } from "../fixes/versions.ts";
import type { LoggedError } from "../model/facts.ts";
import { shareKey } from "../signatures/fingerprint.ts";
import { sameRepository } from "../tracker/names.ts";
import type { Comment } from "../tracker/tracker.ts";
import type { Command } from "./parse.ts";

/** Far more than GitHub could redeliver in the three days for which it can. */
const MOST_HANDLED = 200;

export interface Accepted {
  comment: Comment;
  commands: Command[];
  /** The records of the issues that the commands name. */
  others: IssueRecord[];
  /** Whether the bot's comment is on the issue. */
  hasComment: boolean;
}

/** The record once a comment's commands have taken effect. Comments count in the order written, not the order delivered. */
export function withCommands(record: IssueRecord, accepted: Accepted): IssueRecord {
  const { id } = accepted.comment;
  if (record.bot.handled.includes(id)) return record;
  const done = accepted.commands.reduce((current, command) => withCommand(current, command, accepted), record);
  return { ...done, bot: { ...done.bot, handled: [...done.bot.handled, id].slice(-MOST_HANDLED) } };
}

function withCommand(record: IssueRecord, command: Command, { comment, others, hasComment }: Accepted): IssueRecord {
  const { bot } = record;
  const given = { comment: comment.id, by: comment.author.login, at: comment.createdAt };
  const kept = record.verdicts.filter((verdict) => verdict.kind !== "ignore" || verdict.comment > comment.id);
  // A verdict corrects a comment that is there, even on a closed issue, but starts none on an old one.
  const judged = (verdicts: Verdict[]): IssueRecord => ({
    ...record,
    verdicts: verdicts.reduce(withVerdict, kept),
    bot: { ...bot, replyPending: bot.replyPending || hasComment },
  });
  switch (command.kind) {
    case "help":
      return record;
    case "triage":
      return { ...record, verdicts: kept, bot: { ...bot, asked: true, refetchPending: true, replyPending: true } };
    case "ignore":
      if (bot.handled.some((later) => later > comment.id)) return record;
      return {
        ...record,
        verdicts: [...kept, { ...given, kind: "ignore" }],
        bot: { ...bot, asked: false, replyPending: true },
      };
    case "fixed-in": {
      const [found] = subjectFailures(record);
      const subject = { own: toJudged(found), ownError: judgedError(found) };
      return judged(
        command.versions.map((version) => ({ ...given, kind: command.kind, version, released: false, ...subject })),
      );
    }
    case "same-as":
    case "different-from": {
      const { kind, issue, repository } = command;
      if (repository) {
        const foreignVerdicts = withForeignVerdict(record.foreignVerdicts, { ...given, kind, issue, repository });
        return { ...judged([]), foreignVerdicts };
      }
      const other = others.find(({ number }) => number === command.issue);
      const [own, theirs] = pairFailures(subjectFailures(record), other ? subjectFailures(other) : []);
      const errors = { ownError: judgedError(own), theirError: judgedError(theirs) };
      return judged([{ ...given, kind, issue, own: toJudged(own), theirs: toJudged(theirs), ...errors }]);
    }
  }
}

/** Adds a verdict in place of an earlier one on the same question. */
function withVerdict(verdicts: Verdict[], verdict: Verdict): Verdict[] {
  const rivals = verdicts.filter((other) => verdictTopic(other) === verdictTopic(verdict));
  if (rivals.some((other) => other.comment > verdict.comment)) return verdicts;
  return [...verdicts.filter((other) => !rivals.includes(other)), verdict];
}

function withForeignVerdict(verdicts: ForeignVerdict[], verdict: ForeignVerdict): ForeignVerdict[] {
  const rival = verdicts.find(
    (other) => other.issue === verdict.issue && sameRepository(other.repository, verdict.repository),
  );
  return rival && rival.comment > verdict.comment
    ? verdicts
    : [...verdicts.filter((other) => other !== rival), verdict];
}

function verdictTopic(verdict: Verdict): string {
  if (verdict.kind === "ignore") return verdict.kind;
  return verdict.kind === "fixed-in" ? `v${releaseLine(verdict.version)}` : `#${verdict.issue}`;
}

type Found = FoundCrash | FoundError;

/** The failures that the issue is about. If there is none, a maintainer can only mean the one that it shows. */
function subjectFailures(record: IssueRecord): Found[] {
  const { crashes, errors } = collectEvidence(record);
  const all = [...crashes.filter(({ fingerprint }) => fingerprint), ...errors];
  return all.length === 1 ? all : all.filter(({ isSubject }) => isSubject);
}

/** The two failures with one signature, if there are such; else each issue's first. */
function pairFailures(own: Found[], theirs: Found[]): [Found | undefined, Found | undefined] {
  for (const found of own) {
    const counterpart = theirs.find(({ fingerprint }) => shareKey(fingerprint, found.fingerprint));
    if (counterpart) return [found, counterpart];
  }
  return [own[0], theirs[0]];
}

function toJudged(found: Found | undefined): Judged {
  return found && "crash" in found ? { crash: found.crash, tool: toolThatRan(found)?.name ?? null } : null;
}

function judgedError(found: Found | undefined): LoggedError | undefined {
  return found && "error" in found ? found.error : undefined;
}
