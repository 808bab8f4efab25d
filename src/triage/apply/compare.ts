import { sort } from "d3-array";
import type { Bugs } from "../../catalog/bugs/bugs.ts";
import type { BotState } from "../../catalog/records/bot-state.ts";
import type { Loaded } from "../../catalog/records/records.ts";
import type { Settings } from "../../config/settings.ts";
import type { Comment, Issue, Tracker } from "../../tracker/tracker.ts";
import { findOwnComments, TRIAGE_MARKER } from "../own-comments.ts";
import type { Plan } from "../plan/plan.ts";
import { commentChange, wasEditedByPerson } from "./comment-change.ts";
import { labelChanges } from "./label-changes.ts";
import type { SkipReason } from "./skip-reason.ts";
import { findSkipReason } from "./skip-reason.ts";
import { hasLostSource, namesLostIssue } from "./taken-back.ts";
import type { Changes } from "./write.ts";

export interface ApplyInput {
  issue: Issue;
  comments: Comment[];
  loaded: Loaded;
  bugs: Bugs;
  planned: Plan;
}

export interface CompareOptions {
  /** Null when the repository's file is invalid. */
  settings: Settings | null;
  /** Whether the operator named this issue on the command line. */
  requested?: boolean;
}

/** An issue set against its plan. */
export interface Comparison extends ApplyInput {
  /** The bot's comment, hidden or not. */
  existing: Comment | undefined;
  skipReason: SkipReason | null;
  /** Null when the issue is skipped. */
  changes: Changes | null;
}

/** Works out what must change for the issue to agree with its plan, as far as people's own changes allow. */
export async function compare(tracker: Tracker, input: ApplyInput, options: CompareOptions): Promise<Comparison> {
  const { issue, comments, loaded, bugs, planned } = input;
  const { record } = loaded;
  const { settings, requested = false } = options;
  const own = await findOwnComments(tracker, comments, TRIAGE_MARKER, record.bot.comment);
  const [existing, ...strays] = sort(own, ({ isHidden }) => Boolean(isHidden));
  const isTakenBack = existing !== undefined && (hasLostSource(record, bugs) || namesLostIssue(existing, planned));
  const hasComment = existing !== undefined;
  const skipReason = findSkipReason({ issue, record, settings, hasComment, isTakenBack, requested });
  if (skipReason) return { ...input, existing, skipReason, changes: null };

  const bot = { ...record.bot, comment: existing?.id ?? record.bot.comment };
  // A hidden comment counts as deleted. Anybody can still unfold it, so it must not keep what was taken back.
  const shown = existing?.isHidden ? undefined : existing;
  if (existing?.isHidden && (isTakenBack || bot.replyPending)) strays.push(existing);
  // Turning comments off leaves those that are there, and a closed issue keeps its labels.
  const isOff = settings?.comment === "never" && !bot.asked && !isTakenBack;
  const leavesComment = !bot.replyPending && (isOff || (shown !== undefined && wasEditedByPerson(shown, record.bot)));
  const leavesLabels = issue.state === "closed" && !bot.replyPending && !requested;
  const changes: Changes = {
    comment: leavesComment ? { action: "none" } : commentChange(planned.comment, shown, bot),
    releaseNotice: await dueReleaseNotice(tracker, input, bot),
    strays: strays.map(({ id }) => id),
    labels: leavesLabels
      ? { add: [], remove: [], owned: bot.labels, writes: [] }
      : await labelChanges(tracker, issue, planned.labels, bot),
  };
  return { ...input, existing, skipReason, changes };
}

/**
 * The comment that announces a release, if one is due: the issue is open, and its fix was not out when the bot last
 * answered it. The marker keeps a job that runs again from posting twice, and the record keeps a deleted one away.
 */
export async function dueReleaseNotice(
  tracker: Tracker,
  { issue, comments, planned }: { issue: Issue; comments: Comment[]; planned: Plan },
  { commentInputs, announced }: BotState,
): Promise<string | null> {
  const notice = planned.releaseNotice;
  const wasAwaited =
    commentInputs?.fixState !== undefined && commentInputs.fixState !== "released" && !commentInputs.provisional;
  if (!notice || !wasAwaited || issue.state !== "open" || announced.includes(notice.version)) return null;
  const marker = `<!-- inquest:released:${notice.version} -->`;
  return (await findOwnComments(tracker, comments, marker)).length > 0 ? null : `${notice.text}\n\n${marker}`;
}
