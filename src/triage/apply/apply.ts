import type { Bugs } from "../../catalog/bugs/bugs.ts";
import { bugsDigest } from "../../catalog/bugs/comment-inputs.ts";
import type { BotState, IssueRecord } from "../../catalog/records/record.ts";
import type { Loaded } from "../../catalog/records/records.ts";
import type { Settings } from "../../config/settings.ts";
import type { Comment, Issue, Tracker, TrackerWriter } from "../../tracker/tracker.ts";
import type { RepositoryContext } from "../context.ts";
import { findOwnComments, TRIAGE_MARKER } from "../own-comments.ts";
import type { Plan } from "../plan/plan.ts";
import { commentChange, labelChanges } from "./changes.ts";
import { commentDigest, expectText, wasEditedByPerson } from "./edited-comment.ts";
import { dueReleaseNotice } from "./release-notice.ts";
import { evidenceDigests, findSkipReason, type SkipReason } from "./skip-reason.ts";
import { type Changes, changesAnything, writeUnlessRefused } from "./write.ts";

export interface ApplyInput {
  issue: Issue;
  comments: Comment[];
  loaded: Loaded;
  bugs: Bugs;
  planned: Plan;
}

export interface ApplyOptions {
  /** Null when the repository's file is invalid. */
  settings: Settings | null;
  /** Whether history is still being imported. */
  importing: boolean;
  /** Whether the operator named this issue on the command line. */
  requested?: boolean;
  /** Null to work out the changes and make none. */
  writer: TrackerWriter | null;
}

export interface Applied {
  outcome: SkipReason | "dry-run" | "refused" | "unchanged" | "changed";
  /** Null when the issue was skipped. */
  changes: Changes | null;
  /** The record and the bugs as they stand after this run. */
  record: IssueRecord;
  bugs: Bugs;
}

/** Makes the issue agree with its plan, as far as people's own changes allow, and notes in the record what was done. */
export async function apply(
  { tracker, catalog }: RepositoryContext,
  input: ApplyInput,
  options: ApplyOptions,
): Promise<Applied> {
  const { issue, loaded, bugs } = input;
  const { record } = loaded;
  const { settings, requested = false } = options;
  const own = await findOwnComments(tracker, input.comments, TRIAGE_MARKER, record.bot.comment);
  const skipReason = findSkipReason({ issue, record, settings, hasComment: own.length > 0, requested });
  const changes = skipReason ? null : await findChanges(tracker, input, own, options);
  const writer = settings?.dryRun ? null : options.writer;
  // The new text is noted first. Otherwise a worker that died after writing it would take it for a person's edit.
  const body = writer && changes?.comment.action === "update" ? changes.comment.body : null;
  const announced =
    body === null ? loaded : await catalog.records.update(loaded, (current) => expectText(current, own[0], body));
  const written = changes && writer && (await writeUnlessRefused(writer, issue.number, changes));

  const noted = await catalog.records.update(announced, (current) => {
    const bot = { ...current.bot, comment: own[0]?.id ?? current.bot.comment };
    const next =
      changes && written
        ? afterWriting(bot, input, { changes, created: written.created, importing: options.importing })
        : withoutWriting(bot, input, skipReason);
    return { ...current, bot: next };
  });
  const done = changes && changesAnything(changes) ? "changed" : "unchanged";
  return {
    outcome: skipReason ?? (writer ? (written ? done : "refused") : "dry-run"),
    changes,
    record: noted.record,
    bugs: noted.record === record ? bugs : await catalog.publish(noted.record),
  };
}

async function findChanges(
  tracker: Tracker,
  { issue, comments, loaded, planned }: ApplyInput,
  [existing, ...strays]: Comment[],
  { settings, requested }: ApplyOptions,
): Promise<Changes> {
  const { bot } = loaded.record;
  // Turning comments off leaves those that are there, and a closed issue keeps its labels.
  const isOff = settings?.comment === "never" && !bot.asked;
  const leavesComment = !bot.replyPending && (isOff || (existing !== undefined && wasEditedByPerson(existing, bot)));
  const leavesLabels = issue.state === "closed" && !bot.replyPending && !requested;
  return {
    comment: leavesComment ? { action: "none" } : commentChange(planned.comment, existing, bot),
    releaseNotice: await dueReleaseNotice(tracker, { issue, comments, planned }, bot),
    strays: strays.map(({ id }) => id),
    labels: leavesLabels
      ? { add: [], remove: [], owned: bot.labels }
      : await labelChanges(tracker, issue, planned.labels, bot),
  };
}

function afterWriting(
  bot: BotState,
  { issue, loaded, bugs, planned }: ApplyInput,
  { changes, created, importing }: { changes: Changes; created: number | null; importing: boolean },
): BotState {
  const commentInputs = {
    bugs: bugsDigest(bugs, issue.number, planned.cites),
    cites: planned.cites,
    evidence: evidenceDigests(loaded.record),
    provisional: importing,
    fixState: planned.fixState,
  };
  return {
    ...bot,
    replyPending: false,
    comment: changes.comment.action === "delete" ? null : (created ?? bot.comment),
    commentDigests: "body" in changes.comment ? [commentDigest(changes.comment.body)] : bot.commentDigests,
    announced:
      changes.releaseNotice && planned.releaseNotice
        ? [...bot.announced, planned.releaseNotice.version]
        : bot.announced,
    labels: changes.labels.owned,
    commentInputs: planned.followsBugs ? commentInputs : null,
  };
}

/**
 * An issue is queued for a refresh for as long as its `commentInputs` differ from the database. So they are brought up
 * to date even though the comment was not, or an issue that is always skipped would be queued for ever.
 */
function withoutWriting(bot: BotState, { issue, bugs }: ApplyInput, skipReason: SkipReason | null): BotState {
  const shown = bot.commentInputs;
  return {
    ...bot,
    replyPending: bot.replyPending && skipReason !== null,
    commentInputs: shown && { ...shown, bugs: bugsDigest(bugs, issue.number, shown.cites), provisional: false },
  };
}
