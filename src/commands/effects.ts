import { collectEvidence, type FoundCrash, toolThatRan } from "../catalog/records/evidence.ts";
import type { IssueRecord, Judged, Verdict } from "../catalog/records/record.ts";
import { releaseLine } from "../fixes/versions.ts";
import { shareKey } from "../signatures/fingerprint.ts";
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
      const own = toJudged(subjectCrashes(record)[0]);
      return judged(
        command.versions.map((version) => ({ ...given, kind: command.kind, version, released: false, own })),
      );
    }
    case "same-as":
    case "different-from": {
      const other = others.find(({ number }) => number === command.issue);
      const [own, theirs] = pairCrashes(subjectCrashes(record), other ? subjectCrashes(other) : []);
      return judged([{ ...given, ...command, own: toJudged(own), theirs: toJudged(theirs) }]);
    }
  }
}

/** Adds a verdict in place of an earlier one on the same question. */
function withVerdict(verdicts: Verdict[], verdict: Verdict): Verdict[] {
  const rivals = verdicts.filter((other) => verdictTopic(other) === verdictTopic(verdict));
  if (rivals.some((other) => other.comment > verdict.comment)) return verdicts;
  return [...verdicts.filter((other) => !rivals.includes(other)), verdict];
}

function verdictTopic(verdict: Verdict): string {
  if (verdict.kind === "ignore") return verdict.kind;
  return verdict.kind === "fixed-in" ? `v${releaseLine(verdict.version)}` : `#${verdict.issue}`;
}

/** The crashes that the issue is about. With no such, a maintainer can only mean the one stack that it shows. */
function subjectCrashes(record: IssueRecord): FoundCrash[] {
  const stacks = collectEvidence(record).crashes.filter(({ fingerprint }) => fingerprint);
  return stacks.length === 1 ? stacks : stacks.filter(({ isSubject }) => isSubject);
}

/** The two crashes with one signature, if there are such; else each issue's first. */
function pairCrashes(own: FoundCrash[], theirs: FoundCrash[]): [FoundCrash | undefined, FoundCrash | undefined] {
  for (const found of own) {
    const counterpart = theirs.find(({ fingerprint }) => shareKey(fingerprint, found.fingerprint));
    if (counterpart) return [found, counterpart];
  }
  return [own[0], theirs[0]];
}

function toJudged(found: FoundCrash | undefined): Judged {
  return found ? { crash: found.crash, tool: toolThatRan(found)?.name ?? null } : null;
}
