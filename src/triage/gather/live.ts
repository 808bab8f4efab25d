import type { IssueRecord } from "../../catalog/records/record.ts";
import type { Settings } from "../../config/settings.ts";
import { collectEvidence } from "../../evidence/evidence.ts";
import { productThatCrashed } from "../../evidence/found-crashes.ts";
import { FixFinder } from "../../fixes/find-fix.ts";
import { OWN_PROJECT } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import type { Issue, RepositoryName } from "../../tracker/tracker.ts";
import type { RepositoryContext } from "../context.ts";
import { logPatterns } from "../patterns.ts";
import type { Reading } from "../reading.ts";
import { type Gathered, type GatherOptions, gather } from "./gather.ts";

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
  const hasFix = gathered.fix?.versions.length || loaded.record.verdicts.some(({ kind }) => kind === "fixed-in");
  const releases = hasFix ? await fixes.releasedVersions() : undefined;
  return {
    ...gathered,
    releases,
    releasedVersions: await findReleasedVersions(loaded.record, tracker.repository, fixes),
  };
}

/** `/triage fixed-in` often names a version before it is out. This finds those that now are. */
export async function findReleasedVersions(
  record: IssueRecord,
  repository: RepositoryName,
  fixes: FixFinder,
): Promise<string[]> {
  const awaited = record.verdicts.flatMap((verdict) =>
    verdict.kind === "fixed-in" && !verdict.released ? verdict.version : [],
  );
  if (awaited.length === 0) return [];
  // This repository's releases say nothing of another product's, so there the maintainer's word stands.
  const [found] = collectEvidence(record).crashes;
  const crashed = found && productThatCrashed(found);
  if (crashed && crashed !== OWN_PROJECT && crashed !== projects.repositoryProduct(repository.name)) return awaited;
  const released: string[] = [];
  for (const version of awaited) if (await fixes.isReleased(version)) released.push(version);
  return released;
}
