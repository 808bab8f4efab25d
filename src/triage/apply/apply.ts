import type { Bugs } from "../../catalog/bugs/bugs.ts";
import { bugsDigest } from "../../catalog/bugs/comment-inputs.ts";
import type { BotState } from "../../catalog/records/bot-state.ts";
import type { IssueRecord } from "../../catalog/records/record.ts";
import type { Loaded, Records } from "../../catalog/records/records.ts";
import { digest } from "../../text/digest.ts";
import type { Comment, TrackerWriter } from "../../tracker/tracker.ts";
import type { RepositoryContext } from "../context.ts";
import { commentDigest } from "./comment-change.ts";
import type { ApplyInput, CompareOptions, Comparison } from "./compare.ts";
import type { SkipReason } from "./skip-reason.ts";
import { evidenceDigests } from "./taken-back.ts";
import { type Changes, changesAnything, writeUnlessRefused } from "./write.ts";

export interface ApplyOptions extends CompareOptions {
  /** Whether history is still being imported. */
  importing: boolean;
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

/** Enough for a label to come and go many times. An older removal then counts as a person's. */
const MOST_LABEL_WRITES = 50;

/** Makes the changes, and notes in the record what was done. */
export async function apply(
  { catalog }: RepositoryContext,
  input: Comparison,
  options: ApplyOptions,
): Promise<Applied> {
  const { issue, loaded, bugs, existing, skipReason, changes } = input;
  const { record } = loaded;
  const writer = options.settings?.dryRun ? null : options.writer;
  const announced = writer && changes ? await announce(catalog.records, input, changes) : loaded;
  const written = changes && writer && (await writeUnlessRefused(writer, issue.number, changes));
  const noted = await catalog.records.update(announced, (current) => {
    const bot = existing ? adopt(current.bot, existing) : current.bot;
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

/** Notes what is about to be written. Otherwise, if this worker died, the next would take it for a person's doing. */
async function announce(
  records: Records,
  { loaded, existing }: Comparison,
  { comment, labels }: Changes,
): Promise<Loaded> {
  if ((comment.action === "none" || comment.action === "create") && labels.writes.length === 0) return loaded;
  const announced = await records.update(loaded, (current) => {
    const bot = { ...current.bot };
    // Either text may be there afterwards.
    if (comment.action === "update") bot.commentDigests = [existing?.body ?? "", comment.body].map(commentDigest);
    if (comment.action === "delete") bot.comment = null;
    if (labels.writes.length > 0)
      bot.labelWrites = [...(bot.labelWrites ?? []), ...labels.writes].slice(-MOST_LABEL_WRITES);
    return { ...current, bot };
  });
  await records.flush();
  return announced;
}

/** Takes over a comment that a worker posted and did not live to note. */
function adopt(bot: BotState, { id, body }: Comment): BotState {
  return id === bot.comment ? bot : { ...bot, comment: id, commentDigests: [commentDigest(body)] };
}

function afterWriting(
  bot: BotState,
  { issue, loaded, bugs, planned }: ApplyInput,
  { changes, created, importing }: { changes: Changes; created: number | null; importing: boolean },
): BotState {
  const commentInputs = {
    bugs: bugsDigest(bugs, issue.number, planned.cites),
    cites: planned.cites,
    quotes: planned.quotes.map((quote) => ({ issue: quote.issue, title: digest(quote.title) })),
    ...(planned.elsewhere && { elsewhere: { owner: planned.elsewhere.owner, name: planned.elsewhere.name } }),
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
