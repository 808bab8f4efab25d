import type { Settings } from "../../config/settings.ts";
import { FixFinder } from "../../fixes/find-fix.ts";
import type { Issue } from "../../tracker/tracker.ts";
import type { RepositoryContext } from "../context.ts";
import { logPatterns } from "../patterns.ts";
import type { Reading } from "../reading.ts";
import { type Gathered, type GatherOptions, gather } from "./gather.ts";
import { findReleasedVersions } from "./released-versions.ts";

/** An issue as GitHub has just shown it. */
export interface FetchedIssue {
  issue: Issue;
  /** Taken before the request. */
  readAt: string;
}

export interface LiveOptions extends Pick<GatherOptions, "capped" | "sinceInstallation"> {
  /** Null when the repository's file is invalid. */
  settings: Settings | null;
}

/** Gathers an issue's whole thread as it is now, with today's roles, releases and settings. */
export async function gatherLive(
  context: RepositoryContext,
  fetched: FetchedIssue,
  { settings, capped, sinceInstallation }: LiveOptions,
): Promise<Gathered<Reading & FetchedIssue>> {
  const { tracker, catalog } = context;
  const { issue } = fetched;
  const loaded = await catalog.records.load(issue.number);
  const hasComments = issue.commentCount > 0 || loaded.record.bot.comment !== null;
  const comments = hasComments ? await tracker.comments(issue.number) : [];
  const fixes = new FixFinder(tracker);
  const options: GatherOptions = {
    follow: true,
    capped,
    sinceInstallation,
    patterns: settings && logPatterns(settings.rules),
    ownCode: settings?.ownCode,
    findFix: (closed) => fixes.find(closed, comments),
  };
  const gathered = await gather(context, loaded, { ...fetched, comments, complete: true }, options);
  return { ...gathered, releasedVersions: await findReleasedVersions(loaded.record, tracker.repository, fixes) };
}
