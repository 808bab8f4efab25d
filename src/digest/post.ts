// The digest's comments. Each ends in a marker, by which a job that runs again finds what it has already posted.

import { GitHubError, RefusedError } from "../tracker/errors.ts";
import type { Comment, Tracker, TrackerWriter } from "../tracker/tracker.ts";
import { findOwnComments } from "../triage/own-comments.ts";
import type { BurstItem, Digest } from "./digest.ts";
import { type Place, renderBurst, renderDigest } from "./markdown.ts";
import type { Period } from "./period.ts";

export interface DigestComment {
  body: string;
  /** Whether a comment with this subject in its marker has said the same. */
  repeats(subject: string): boolean;
}

/** With any of the last three, trying again would not help. */
export type PostOutcome = "posted" | "unchanged" | "digest-issue-missing" | "digest-issue-locked" | "refused";

// <!-- inquest:digest:burst:4,5,6,7 -->
const MARKER = /\n(?<marker><!-- inquest:digest:(?<subject>[\w:,-]{1,300}) -->)/g;
const BURST = "burst:";
/** GitHub takes 65,536 characters. */
const LONGEST_COMMENT = 60_000;
const MOST_LINES = 25;
const MOST_ISSUES_IN_MARKER = 20;

function marked(text: string, subject: string): string {
  return `${text}\n\n<!-- inquest:digest:${subject} -->`;
}

export function weeklyComment(digest: Digest, period: Period, place: Place): DigestComment {
  const week = `week:${period.until.slice(0, 10)}`;
  let text = renderDigest(digest, period, place, MOST_LINES);
  for (let lines = MOST_LINES - 1; text.length > LONGEST_COMMENT; lines--)
    text = renderDigest(digest, period, place, lines);
  return { body: marked(text, week), repeats: (subject) => subject === week };
}

export function burstComment(burst: BurstItem, place: Place): DigestComment {
  return {
    body: marked(renderBurst(burst, place), `${BURST}${burstIdentity(burst)}`),
    repeats: (subject) =>
      subject.startsWith(BURST) && isSameBurst(burst, subject.slice(BURST.length).split(",").map(Number)),
  };
}

/** A burst is known by its first issues, since its bug's canonical issue and signature can change. */
export function burstIdentity({ issues }: { issues: number[] }): number[] {
  return issues.slice(0, MOST_ISSUES_IN_MARKER);
}

/** A burst grows, and may lose an issue. One issue in common is too little, since an issue can show two bugs. */
export function isSameBurst({ issues }: { issues: number[] }, identity: number[]): boolean {
  return identity.filter((issue) => issues.includes(issue)).length >= Math.min(2, identity.length);
}

/** The bot's own digests among an issue's comments. */
export async function findDigests(tracker: Tracker, comments: Comment[]): Promise<Comment[]> {
  const self = await tracker.selfLogin();
  return comments.filter(({ author, body }) => author.login === self && body.match(MARKER));
}

export async function postOnce(
  tracker: Tracker & TrackerWriter,
  issue: number,
  { body, repeats }: DigestComment,
): Promise<PostOutcome> {
  try {
    // This also keeps the digest off a pull request.
    if (!(await tracker.issue(issue))) return "digest-issue-missing";
    const comments = await tracker.comments(issue);
    for (const { groups = {} } of comments.flatMap((comment) => [...comment.body.matchAll(MARKER)])) {
      const { marker = "", subject = "" } = groups;
      if (repeats(subject) && (await findOwnComments(tracker, comments, marker)).length > 0) return "unchanged";
    }
    await tracker.createComment(issue, body);
    return "posted";
  } catch (error) {
    if (error instanceof GitHubError && (error.status === 403 || error.status === 422)) return "refused";
    if (!(error instanceof RefusedError) || error.why === "uninstalled") throw error;
    return ({ gone: "digest-issue-missing", locked: "digest-issue-locked", archived: "refused" } as const)[error.why];
  }
}
