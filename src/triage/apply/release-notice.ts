import type { BotState } from "../../catalog/records/bot-state.ts";
import type { Comment, Issue, Tracker } from "../../tracker/tracker.ts";
import { findOwnComments } from "../own-comments.ts";
import type { Plan } from "../plan/plan.ts";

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
