import type { Bug } from "../catalog/bugs/bugs.ts";
import type { Evidence } from "../catalog/records/evidence.ts";
import type { IssueRecord } from "../catalog/records/record.ts";
import { productVersion } from "../model/product.ts";
import { joined } from "../text/markdown.ts";
import type { RepositoryName } from "../tracker/tracker.ts";
import { knownSentence } from "../triage/wording/known-bug.ts";
import type { ClosableIssue, ClosableKind } from "./model.ts";
import { type BugInIssue, bugStatusFor, contradictsFix, type Occurrence } from "./occurrences.ts";

/** An issue that could be closed, as far as its own record tells. */
export interface Candidate {
  issue: Omit<ClosableIssue, "signature">;
  bug: Bug;
  /** The bugs whose fixes this rests on. Another issue may yet show that one of them did not hold. */
  trustedFixes: Bug[];
}

/** People close these in bulk, so any doubt leaves an issue out. */
export function closableCandidate(
  { number, issue }: IssueRecord,
  evidence: Evidence,
  issueBugs: BugInIssue[],
  repository: RepositoryName,
): Candidate | null {
  // Whoever reopened an issue has already disagreed with closing it.
  if (issue?.state !== "open" || issue.stateReason === "reopened") return null;
  if (issueBugs.some(({ bug }) => bug.canonical === number)) return null;
  const main = issueBugs.find(({ found }) => found === (evidence.main?.fingerprint ? evidence.main : null));
  if (!main) return null;

  const hasUnknownCrash = evidence.crashes.some(
    (crash) => crash !== evidence.main && !issueBugs.some(({ found }) => found === crash),
  );
  const others = issueBugs.filter((other) => other !== main);
  const kindOfEach = (issueBug: BugInIssue): ClosableKind | null => kindOf(issueBug, evidence, repository);
  const kind = kindOfEach(main);
  if (!kind || hasUnknownCrash || others.some((other) => kindOfEach(other) !== "fixed")) return null;

  const { bug, first } = main;
  return {
    issue: {
      number,
      title: issue.title,
      kind,
      canonical: bug.canonical,
      version: first.failed.version,
      fixedIn: first.known.fixedIn,
      reason: closingReason(main, kind),
    },
    bug,
    trustedFixes: (kind === "duplicate" ? others : issueBugs).map((issueBug) => issueBug.bug),
  };
}

function kindOf(issueBug: BugInIssue, evidence: Evidence, repository: RepositoryName): ClosableKind | null {
  const { bug, first, occurrences } = issueBug;
  const { status, isAside, running, product } = first.known;
  // "Still happens in 1.9" need not come with a stack.
  const mentioned = evidence.sources.map(({ facts }) =>
    bugStatusFor(bug, { product, version: productVersion(product, facts) }, repository),
  );
  const standings = [...occurrences.map(({ known }) => known), ...mentioned];
  if (standings.some(contradictsFix)) return null;
  if (status === "open" || status === "unreleased") return isAside ? null : "duplicate";
  if (standings.some((known) => known.status !== "fixed") || !occurrences.every(isComparable)) return null;
  return running ? "fixed" : "fixed-unless-newer";
}

/** A fix in one product says nothing of another's version. */
function isComparable({ failed, known }: Occurrence): boolean {
  if (failed.version !== null) return known.running !== null;
  return failed.product === null || failed.product === known.product;
}

function closingReason({ found, first }: BugInIssue, kind: ClosableKind): string {
  return joined(" ", [
    knownSentence(first.known, found ? "crash" : "bug", "They"),
    !found && "It shows no stack, but a maintainer tied it to that bug.",
    kind === "fixed-unless-newer" && "Their version is unknown.",
  ]);
}
