import type { IssueRecord } from "../../catalog/records/record.ts";
import type { Settings } from "../../config/settings.ts";
import { digest } from "../../text/digest.ts";
import type { Issue } from "../../tracker/tracker.ts";
import { includes } from "./changes.ts";

/** Why the bot leaves an issue as it is, whatever it has found. */
export type SkipReason = "invalid-settings" | "before-installation" | "nothing-new" | "skipped" | "closed" | "locked";

export interface SkipInput {
  issue: Issue;
  record: IssueRecord;
  /** Null when the repository's file is invalid. */
  settings: Settings | null;
  hasComment: boolean;
  /** Whether the operator named this issue on the command line. */
  requested: boolean;
}

export function findSkipReason({ issue, record, settings, hasComment, requested }: SkipInput): SkipReason | null {
  const { bot } = record;
  if (!settings) return "invalid-settings";
  if (bot.replyPending || requested) return null;
  // What a reporter takes back must leave the comment too, whatever state the issue is in.
  if (hasComment && isEvidenceRemoved(record)) return null;
  // "Not released yet" would otherwise stand on a closed issue for ever.
  if (hasComment && bot.commentInputs?.fixState === "unreleased") return null;
  if (issue.state === "closed") return "closed";
  if (issue.locked && !hasComment) return "locked";
  if (bot.asked) return null;
  if (!bot.sinceInstallation && !hasComment) return "before-installation";
  if (bot.quietSince !== null && !hasComment) return "nothing-new";
  const { labels, authors } = settings.skip;
  const isSkipped = issue.labels.some((name) => includes(labels, name)) || includes(authors, issue.author.login);
  return isSkipped ? "skipped" : null;
}

function isEvidenceRemoved(record: IssueRecord): boolean {
  const present = evidenceDigests(record);
  return record.bot.commentInputs?.evidence.some((shown) => !present.includes(shown)) ?? false;
}

/** Names each piece of evidence in a record, to tell later whether one has been taken away. */
export function evidenceDigests({ posts, logs }: IssueRecord): string[] {
  const pasted = posts.flatMap(({ comment, facts }) =>
    [
      ...facts.crashes.map(({ message }) => message),
      ...facts.crashes.flatMap(({ message, frames }) => (frames.length > 0 ? `stack of ${message}` : [])),
      ...facts.errors.map(({ summary }) => summary),
      ...facts.signs.map(({ kind }) => kind),
      ...facts.secrets.map(({ kind }) => kind),
      ...(facts.debugLog ? ["debug log"] : []),
    ].map((item) => digest(`${comment}:${item}`)),
  );
  return [...new Set([...pasted, ...logs.map(({ key }) => key)])];
}
