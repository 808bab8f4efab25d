import type { Bugs } from "../catalog/bugs/bugs.ts";
import { bugsDigest } from "../catalog/bugs/comment-inputs.ts";
import type { BotState, IssueRecord } from "../catalog/records/record.ts";
import type { Loaded } from "../catalog/records/records.ts";
import { DEFAULT_SETTINGS, type Settings } from "../config/settings.ts";
import { FixFinder } from "../fixes/find-fix.ts";
import { RefusedError } from "../tracker/errors.ts";
import type { Comment, Issue, TrackerWriter } from "../tracker/tracker.ts";
import { logPatterns } from "./analyze/patterns.ts";
import { apply, type Changes, changesAnything } from "./apply/apply.ts";
import { commentChange, labelChanges } from "./apply/changes.ts";
import type { RepositoryContext } from "./context.ts";
import { type Matches, match } from "./match/match.ts";
import { findOwnComments, TRIAGE_MARKER } from "./own-comments.ts";
import { evidenceDigests, type Plan, plan } from "./plan/plan.ts";
import { findSkipReason, type SkipReason } from "./plan/skip-reason.ts";
import { confirmReleases } from "./record/confirm-releases.ts";
import { type RecordOptions, recordReading } from "./record/record.ts";

/** An issue as GitHub has just shown it. */
export interface FetchedIssue {
  issue: Issue;
  /** Taken before the request. */
  readAt: string;
}

export interface TriageOptions extends Pick<RecordOptions, "capped" | "sinceInstallation"> {
  /** Null when the repository's file is invalid. */
  settings: Settings | null;
  importing: boolean;
  /** Whether the operator named this issue on the command line. */
  requested?: boolean;
  /** Null to work out the changes and make none. */
  writer: TrackerWriter | null;
}

export interface Triaged {
  outcome: SkipReason | "dry-run" | "refused" | "unchanged" | "changed";
  record: IssueRecord;
  matches: Matches;
  plan: Plan;
  /** Null when a restraint held. */
  changes: Changes | null;
  /** As they stand after this run. */
  bugs: Bugs;
}

/** Reads an issue's thread and records it: the pipeline up to `record`, on a live tracker. */
export async function recordIssue(
  context: RepositoryContext,
  { issue, readAt }: FetchedIssue,
  options: Pick<TriageOptions, "settings" | "capped" | "sinceInstallation">,
): Promise<{ loaded: Loaded; comments: Comment[] }> {
  const { tracker, catalog } = context;
  const stored = await catalog.records.load(issue.number);
  const hasComments = issue.commentCount > 0 || stored.record.bot.comment !== null;
  const comments = hasComments ? await tracker.comments(issue.number) : [];
  const isMaintainer = (comment: Comment): Promise<boolean> => tracker.isMaintainer(comment);
  const fixes = new FixFinder(tracker, isMaintainer);
  const loaded = await recordReading(
    context,
    stored,
    { issue, comments, complete: true, readAt },
    {
      ...options,
      follow: true,
      patterns: options.settings && logPatterns(options.settings.rules),
      isMaintainer,
      findFix: (closed) => fixes.find(closed, comments),
    },
  );
  return { loaded: await confirmReleases(context, loaded, fixes), comments };
}

/** Brings one issue's record, comment and labels up to date. Running it again, at any point, is harmless. */
export async function triage(
  context: RepositoryContext,
  fetched: FetchedIssue,
  options: TriageOptions,
): Promise<Triaged> {
  const { tracker, catalog, host } = context;
  const { repository } = tracker;
  const { issue } = fetched;
  const { loaded, comments } = await recordIssue(context, fetched, options);
  const { record } = loaded;
  const bugs = await catalog.publish(record);

  const settings = options.settings ?? DEFAULT_SETTINGS;
  const matches = match({ record, bugs, rules: settings.rules, repository });
  const planned = plan({ record, matches, settings, repository, host, importing: options.importing });
  const own = await findOwnComments(tracker, comments, TRIAGE_MARKER);
  const { requested = false } = options;
  const skipReason = findSkipReason({
    issue,
    record,
    settings: options.settings,
    hasComment: own.length > 0,
    requested,
  });
  const changes = skipReason
    ? null
    : await changesFor(context, issue, record.bot, planned, own, { settings, requested });

  const writer = settings.dryRun ? null : options.writer;
  const applied = changes && writer && (await applyUnlessRefused(writer, issue.number, changes));
  const noted = await catalog.records.update(loaded, (current) => {
    const held = heldState(current.bot, bugs, issue.number, own[0]);
    if (!changes || !applied)
      return { ...current, bot: { ...held, replyPending: held.replyPending && skipReason !== null } };
    const hasSpoken = planned.comment !== null || planned.labels.length > 0;
    const commentInputs = {
      bugs: bugsDigest(bugs, issue.number, planned.cites),
      cites: planned.cites,
      evidence: evidenceDigests(record),
      provisional: options.importing,
    };
    const comment = changes.comment.action === "delete" ? null : (applied.created ?? held.comment);
    const bot = {
      ...held,
      replyPending: false,
      comment,
      labels: changes.labels.owned,
      commentInputs: hasSpoken ? commentInputs : null,
    };
    return { ...current, bot };
  });

  const done = changes && changesAnything(changes) ? "changed" : "unchanged";
  return {
    outcome: skipReason ?? (writer ? (applied ? done : "refused") : "dry-run"),
    record: noted.record,
    matches,
    plan: planned,
    changes,
    bugs: noted.record === record ? bugs : await catalog.publish(noted.record),
  };
}

async function changesFor(
  { tracker }: RepositoryContext,
  issue: Issue,
  bot: BotState,
  { comment, labels }: Plan,
  [existing, ...strays]: Comment[],
  { settings, requested }: { settings: Settings; requested: boolean },
): Promise<Changes> {
  // Turning comments off leaves those that are there, and a closed issue keeps its labels.
  const leavesComment = settings.comment === "never" && !bot.asked && !bot.replyPending;
  const leavesLabels = issue.state === "closed" && !bot.replyPending && !requested;
  return {
    comment: leavesComment ? { action: "none" } : commentChange(comment, existing, bot),
    strays: strays.map(({ id }) => id),
    labels: leavesLabels ? { add: [], remove: [], owned: bot.labels } : await labelChanges(tracker, issue, labels, bot),
  };
}

/** Null if GitHub will never take the changes, as on a locked issue or in an archived repository. */
async function applyUnlessRefused(
  writer: TrackerWriter,
  issue: number,
  changes: Changes,
): Promise<{ created: number | null } | null> {
  try {
    return { created: await apply(writer, issue, changes) };
  } catch (error) {
    if (error instanceof RefusedError && error.why !== "uninstalled") return null;
    throw error;
  }
}

/** The bot's state when it changes nothing on GitHub. The basis moves on, or the issue would be refreshed for ever. */
function heldState(bot: BotState, bugs: Bugs, issue: number, existing: Comment | undefined): BotState {
  const commentInputs = bot.commentInputs && {
    ...bot.commentInputs,
    bugs: bugsDigest(bugs, issue, bot.commentInputs.cites),
    provisional: false,
  };
  return { ...bot, commentInputs, comment: existing?.id ?? bot.comment };
}
