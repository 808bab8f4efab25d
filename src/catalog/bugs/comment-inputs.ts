import { digest } from "../../text/digest.ts";
import { type Bugs, foreignVerdictsOn, issueNumbers } from "./bugs.ts";
import { spreadShownOn } from "./spread.ts";
import { KEYS } from "./summary.ts";

/** A digest of what the database says of an issue's bugs, and of the other issues that its comment names. */
export function bugsDigest(bugs: Bugs, issue: number, cites: number[]): string {
  const own = bugs
    .allOfIssue(issue)
    .map(({ canonical, isOpen, fix, isNotPlanned, isWithdrawn }) => [
      canonical,
      isOpen,
      fix,
      ...(isNotPlanned ? ["not planned"] : []),
      ...(isWithdrawn ? ["withdrawn"] : []),
    ]);
  const cited = cites.map((other) => {
    const bug = bugs.ofIssue(other);
    return bug && [bug.canonical, bug.isOpen, bug.fix];
  });
  const spread = spreadShownOn(issue, bugs.ofIssue(issue));
  return digest(JSON.stringify([own, cited, ...(spread ? [spread] : []), ...foreignVerdictsOn(bugs.ofIssue(issue))]));
}

/** An open issue whose comment or labels no longer agree with the database. `digest` names how things stand now. */
export interface Outdated {
  issue: number;
  digest: string;
  /** How they stood for the comment. */
  stale: string;
}

export function outdatedAmong(bugs: Bugs, issues: Iterable<number>): Outdated[] {
  return [...new Set(issues)].flatMap((issue) => {
    const commentInputs = bugs.view.summary(issue)?.commentInputs;
    const now = commentInputs && bugsDigest(bugs, issue, commentInputs.cites);
    return now && now !== commentInputs.bugs ? { issue, digest: now, stale: commentInputs.bugs } : [];
  });
}

/**
 * The open issues that a change to this one has made out of date. It compares what they said with what holds now, and
 * needs no memory of the change, so a worker that dies half-way loses nothing.
 */
export function outdatedAround(bugs: Bugs, issue: number): Outdated[] {
  const { view } = bugs;
  const linked = view.summary(issue)?.links.map((link) => link.issue) ?? [];
  const touched = new Set([issue, ...linked].flatMap((other) => bugs.allOfIssue(other)));
  const members = [issue, ...linked, ...[...touched].flatMap(issueNumbers)];
  const named = [issue, ...linked, ...[...touched].map(({ canonical }) => canonical)];
  return outdatedAmong(bugs, [...members, ...named.flatMap((other) => view.withKey(KEYS.cites(other)))]);
}

/** Whether the issue's comment quotes a title that has since been edited or deleted, or may have been. */
export function hasOutdatedQuote(bugs: Bugs, issue: number): boolean {
  return (bugs.view.summary(issue)?.quotes ?? []).some((quote) => {
    const title = bugs.view.summary(quote.issue)?.title;
    if (title === undefined) return true;
    if (quote.title !== null) return quote.title !== digest(title);
    // The reports of the issue's own bugs were named by their number alone.
    return !bugs.allOfIssue(issue).some((bug) => issueNumbers(bug).includes(quote.issue));
  });
}
