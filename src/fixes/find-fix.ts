import type { Comment, Issue, PullRequest, Tracker } from "../tracker/tracker.ts";
import { findCitations } from "./cited-versions.ts";
import { duplicateMarkIn, hasMaintainerAssociation } from "./comments/duplicate-marks.ts";
import { type FixRemarks, fixRemarksIn } from "./comments/fix-remarks.ts";
import type { Fix, FixSource, FixVersion } from "./fix.ts";
import { firstReleaseAfter, isReleased } from "./release-dates.ts";
import { ReleaseHistory } from "./release-history.ts";
import { mergeFixes } from "./status.ts";
import { normalizeVersion } from "./versions.ts";

const RELEASE_BOT = "github-actions[bot]";
// This functionality has been released in [v5.1.0 of the Terraform AWS Provider](https://github.com/…).
const RELEASE_NOTICE = /^This (?:functionality )?has been released in /;
// Closing this issue due to inactivity.
const CLOSED_AS_STALE =
  /\bclos(?:e|ed|ing)\b[^.\n]{0,80}\b(?:stale|inactiv|no (?:response|activity|reply)|lack of (?:response|activity))/i;
// "v5.1.0" or "Terraform 1.9", but neither "Backlog" nor "v1.x"
const VERSION_MILESTONE = /^(?:(?:terraform|opentofu|release|version) )?(?<version>\S{3,40})(?: release)?$/i;

type IsMaintainer = (comment: Comment) => Promise<boolean>;

interface StatedVersion {
  version: string;
  source: FixSource;
}

/** Finds the versions that fixed issues. It keeps the changelogs and releases that it reads, so use one for a batch. */
export class FixFinder {
  readonly #tracker: Tracker;
  readonly #isMaintainer: IsMaintainer;
  readonly #history: ReleaseHistory;

  /** By default a comment's association says whether it is a maintainer's, as in imported history. */
  constructor(tracker: Tracker, isMaintainer: IsMaintainer = async (comment) => hasMaintainerAssociation(comment)) {
    this.#tracker = tracker;
    this.#isMaintainer = isMaintainer;
    this.#history = new ReleaseHistory(tracker);
  }

  /** Null for an open issue with no merged fix, and for a closed one with no known fix. */
  async find(issue: Issue, comments: Comment[]): Promise<Fix | null> {
    if (!mayHaveFix(issue)) return null;
    const merged = await this.#tracker.closingPullRequests(issue.number);
    const isClosed = issue.state === "closed";
    if (!isClosed && merged.length === 0) return null;

    const mergeTimes = merged.map(({ mergedAt }) => mergedAt).sort();
    const remarks = await this.#remarksIn(comments, mergeTimes[0]);
    const pullRequests = merged.map(({ number }) => number);
    // "Fixed by #123" does not show that #123 was merged; a changelog that cites it does.
    const mentioned = remarks.flatMap((remark) => remark.pullRequests);
    const numbers = [...new Set([...pullRequests, ...mentioned, issue.number])];
    const { versions, cited } = await findCitations(
      this.#history,
      numbers,
      mergeTimes[0] ?? issue.closedAt ?? issue.createdAt,
    );
    pullRequests.push(...cited.filter((number) => number !== issue.number));

    if (versions.length === 0) {
      const isAbandoned = merged.length === 0 && this.#wasClosedUnfixed(comments);
      if (!isAbandoned) versions.push(...(await this.#checkReleased(claimedVersions(issue, remarks))));
    }
    // A citation with no version stands under "Unreleased", which is surer than any date.
    if (versions.length === 0 && cited.length === 0) versions.push(...(await this.#versionByDate(merged)));
    return mergeFixes([{ versions, pullRequests }]);
  }

  /** Whether a version is out, as far as the changelog and the releases tell. */
  async isReleased(version: string): Promise<boolean> {
    return (await this.#checkReleased([{ version, source: "verdict" }])).every(({ released }) => released);
  }

  /** What the project said of the fix. "Fixed in" that was written before the fix was merged was about something else. */
  async #remarksIn(comments: Comment[], mergedAt = ""): Promise<FixRemarks[]> {
    const remarks: FixRemarks[] = [];
    // The bot's own comment repeats what it was told.
    for (const comment of comments.filter((each) => !each.author.isBot || isReleaseNotice(each))) {
      const { versions, pullRequests } = fixRemarksIn(comment.body, this.#tracker.repository);
      const standing = versions.filter(({ promise }) => promise || comment.createdAt >= mergedAt);
      if (standing.length + pullRequests.length === 0) continue;
      const speaks = isReleaseNotice(comment) || (await this.#isMaintainer(comment));
      if (speaks) remarks.push({ versions: standing, pullRequests });
    }
    return remarks;
  }

  /** Issues that were closed as stale or as duplicates often have the reason "completed", and keep their milestone. */
  #wasClosedUnfixed(comments: Comment[]): boolean {
    const { repository } = this.#tracker;
    for (const comment of comments.toReversed()) {
      const isMaintainer = hasMaintainerAssociation(comment);
      if ((isMaintainer || isReleaseNotice(comment)) && fixRemarksIn(comment.body, repository).versions.length > 0)
        return false;
      if ((isMaintainer || comment.author.isBot) && CLOSED_AS_STALE.test(comment.body)) return true;
      const mark = isMaintainer ? duplicateMarkIn(comment.body, repository) : null;
      if (mark) return mark.issue !== null;
    }
    return false;
  }

  async #checkReleased(claims: StatedVersion[]): Promise<FixVersion[]> {
    if (claims.length === 0) return [];
    const known = [...(await this.#history.changelog()), ...(await this.#history.releases())];
    return claims.map((claim) => ({
      ...claim,
      released: isReleased(claim.version, known) ?? claim.source !== "promise",
    }));
  }

  /** Without this, an old fix that no changelog mentions would stay "merged but unreleased" for ever. */
  async #versionByDate(merged: PullRequest[]): Promise<FixVersion[]> {
    const lastMerge = merged
      .map(({ mergedAt }) => mergedAt)
      .sort()
      .at(-1);
    if (lastMerge === undefined) return [];
    const releases = await this.#history.releases();
    const version = firstReleaseAfter(lastMerge, releases.length > 0 ? releases : await this.#history.changelog());
    return version === null ? [] : [{ version, source: "date", released: true }];
  }
}

function mayHaveFix(issue: Issue): boolean {
  // A report that nobody has touched since it was opened is not worth a request.
  if (issue.state === "open") return issue.commentCount > 0 || issue.updatedAt !== issue.createdAt;
  return issue.duplicateOf === null && issue.stateReason !== "not_planned" && issue.stateReason !== "duplicate";
}

function isReleaseNotice({ author, body }: Comment): boolean {
  return author.login === RELEASE_BOT && RELEASE_NOTICE.test(body);
}

/** The milestone, else what maintainers stated, else what they last promised. */
function claimedVersions(issue: Issue, remarks: FixRemarks[]): StatedVersion[] {
  const stated = remarks.flatMap(({ versions }) => versions.filter(({ promise }) => !promise));
  const milestone = normalizeVersion(VERSION_MILESTONE.exec(issue.milestone ?? "")?.groups?.version ?? "");
  // A statement that bears the milestone out is worth more than the milestone alone: it can support "regression".
  if (milestone !== null && !stated.some(({ version }) => version === milestone)) {
    return [{ version: milestone, source: "milestone" }];
  }
  if (stated.length > 0) return stated.map(({ version }) => ({ version, source: "comment" }));
  const promised = remarks.findLast(({ versions }) => versions.length > 0)?.versions ?? [];
  return promised.map(({ version }) => ({ version, source: "promise" }));
}
