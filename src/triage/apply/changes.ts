import type { BotState } from "../../catalog/records/record.ts";
import type { Comment, Issue, LabelEvent, Tracker } from "../../tracker/tracker.ts";
import { WORKFLOW_LOGIN } from "../own-comments.ts";
import type { WantedLabel } from "../plan/labels.ts";
import { allowedLabels } from "./allowed-labels.ts";

export type CommentChange =
  | { action: "none" }
  | { action: "create"; body: string }
  | { action: "update"; id: number; body: string }
  | { action: "delete"; id: number };

export interface LabelChanges {
  add: string[];
  remove: string[];
  /** The labels that will be on the issue because the bot put them there. */
  owned: string[];
}

export function commentChange(body: string | null, existing: Comment | undefined, bot: BotState): CommentChange {
  if (existing) {
    if (body === null) return { action: "delete", id: existing.id };
    return sameText(existing.body, body) ? { action: "none" } : { action: "update", id: existing.id, body };
  }
  const wasDeletedByPerson = bot.comment !== null && !bot.replyPending;
  return body === null || wasDeletedByPerson ? { action: "none" } : { action: "create", body };
}

function sameText(a: string, b: string): boolean {
  return a.replaceAll("\r\n", "\n").trim() === b.replaceAll("\r\n", "\n").trim();
}

/** People win: a label that one of them removed is never put back, and one that they added is never removed. */
export async function labelChanges(
  tracker: Tracker,
  issue: Issue,
  wanted: WantedLabel[],
  bot: BotState,
): Promise<LabelChanges> {
  const wantedNames = wanted.map(({ name }) => name);
  const missing = wanted.filter(({ name }) => !includes(issue.labels, name));
  const unwanted = issue.labels.filter((name) => !includes(wantedNames, name));
  const kept = bot.labels.filter((name) => includes(issue.labels, name));
  // GitHub's own history says who did what, so a worker that died before it could take note loses nothing.
  const mayHaveHistory = issue.updatedAt !== issue.createdAt || issue.commentCount + bot.labels.length > 0;
  const events = mayHaveHistory && missing.length + unwanted.length > 0 ? await tracker.labelEvents(issue.number) : [];
  const self = events.some(({ actor, label }) => actor.isBot || includes(bot.labels, label))
    ? await tracker.selfLogin()
    : null;
  // Under a person's login or a workflow's, the bot's labels look like theirs, and only the record tells them apart.
  const isOwn = ({ actor, action, label }: LabelEvent): boolean =>
    actor.login === self &&
    ((actor.isBot && self !== WORKFLOW_LOGIN) || (action === "added" && includes(bot.labels, label)));
  const historyOf = (name: string): LabelEvent[] => events.filter(({ label }) => includes([label], name));

  const wasRemovedByPerson = (name: string): boolean => {
    const removals = historyOf(name).filter(({ action }) => action === "removed");
    return removals.length > 0 ? !removals.every(isOwn) : includes(bot.labels, name);
  };
  const wasAddedByBot = (name: string): boolean => {
    // As a workflow the bot puts no label back, so one that came back is somebody else's.
    if (self === WORKFLOW_LOGIN && historyOf(name).some(({ action }) => action === "removed")) return false;
    const last = historyOf(name).at(-1);
    return last ? last.action === "added" && isOwn(last) : includes(bot.labels, name);
  };
  const add = await allowedLabels(
    tracker,
    missing.filter(({ name }) => !wasRemovedByPerson(name)),
  );
  const remove = unwanted.filter(wasAddedByBot);
  const vetoed = bot.labels.filter((name) => !includes(issue.labels, name) && historyOf(name).length === 0);
  return { add, remove, owned: [...kept.filter((name) => !includes(remove, name)), ...vetoed, ...add] };
}

/** GitHub compares labels without regard to case. */
export function includes(names: string[], name: string): boolean {
  return names.some((other) => other.toLowerCase() === name.toLowerCase());
}
