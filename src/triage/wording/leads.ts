// The start of a comment: the answer, and what goes with it.

import { toolThatRan } from "../../catalog/records/evidence.ts";
import { OWN_PROJECT } from "../../model/product.ts";
import { isTrouble } from "../../signatures/rules.ts";
import { joined } from "../../text/markdown.ts";
import { isProven, type Known } from "../match/known-bug.ts";
import type { MatchedCrash } from "../match/match.ts";
import { type Findings, isUnderstood } from "../plan/findings.ts";
import { excerpt, provenance, upstreamNote, whereItCrashed } from "./crash.ts";
import { advice, knownSentence, proofSentence } from "./known-bug.ts";
import { errorPhrase, leadingError, logLines } from "./log.ts";
import { type CommentPlace, quietLink, setup } from "./names.ts";
import { noStackLines } from "./no-stack.ts";
import { relatedItems, whatWasRead } from "./notes.ts";

export interface Lead {
  headline: string;
  /** The line under the headline. */
  next?: string | null;
  blocks?: (string | null | undefined)[];
  /** What the lead has already said, and the rest of the comment leaves out. */
  covers?: "leak" | "gap" | "related";
}

/** The lead for the author's own crash, bug or log. Null if they show none. */
export function authorsLead(findings: Findings, place: CommentPlace, importing: boolean): Lead | null {
  const { main, answer, stacklessCrash, logs, evidence } = findings;
  if (main?.fingerprint) return crashLead(main, findings, place, importing);
  if (answer) return knownLead(answer, findings, place);
  if (stacklessCrash) {
    const shown = main
      ? crashEvidence(main, findings, place)
      : setup(evidence.facts, stacklessCrash.sign?.provider ?? null);
    return { ...noStackLines(findings), blocks: [shown] };
  }
  if (logs.some(({ own }) => own) || (logs.length > 0 && findings.others.length === 0)) {
    const [headline, next] = logLines(findings, place);
    return { headline, next };
  }
  return null;
}

/** What was pasted is on the screen already, so only a crash from a file is quoted. */
function crashEvidence(main: MatchedCrash, { evidence }: Findings, place: CommentPlace): string {
  return joined("\n", [main.source.file && excerpt(main), provenance(main, place, evidence.codebase)]);
}

function crashLead(main: MatchedCrash, findings: Findings, place: CommentPlace, importing: boolean): Lead {
  const { answer } = findings;
  const blocks = [crashEvidence(main, findings, place)];
  if (answer) {
    const whose = answer.repository ? alsoHere(findings) : upstreamNote(main);
    const next = joined(" ", [advice(answer, toolThatRan(main)?.name ?? null), whose]);
    return { headline: knownSentence(answer, "crash", "You"), next, blocks };
  }
  const searched = importing ? "No match so far." : "No earlier issue is known to be the same crash.";
  const unproven = isTrouble(main.grounds)
    ? "The cause often lies outside the code, such as a lack of memory, a missing file or the network, so it is not matched."
    : "Its stack does not show for certain which bug it is.";
  const news = main.fingerprint?.keys.length ? searched : unproven;
  const headline = `${joined(" ", ["Crash", whereItCrashed(main)])}. ${news}`;
  return { headline, next: joined(" ", [upstreamNote(main), ...requests(main)]), blocks };
}

function alsoHere({ known }: Findings): string | null {
  return known?.issue ? `In this repository it was first reported in #${known.issue}.` : null;
}

/** What would help with a crash that matches nothing. */
function requests({ crash, fingerprint, product, isInCallback }: MatchedCrash): string[] {
  if (isInCallback) {
    return ["That function is not this repository's code, which only called it. Please look there first."];
  }
  return [
    ...(crash.isCutShort && !fingerprint?.keys.length ? ["The stack is cut short: please add the rest of it."] : []),
    ...(product === OWN_PROJECT && !crash.version
      ? ["Please add the version that you run, if the report lacks it."]
      : []),
  ];
}

function knownLead(known: Known, findings: Findings, place: CommentPlace): Lead {
  const { main, stacklessCrash, evidence } = findings;
  const error = findings.error?.error ?? leadingError(evidence.facts.errors);
  const isSameError = known.proof.kind === "error" || known.proof.kind === "refusal";
  const mention = isProven(known) ? undefined : (issue: number) => quietLink(place, issue);
  const isPlain = "sameKeyIssue" in known.proof && known.proof.sameKeyIssue === known.issue;
  const why = !isPlain && proofSentence(known);
  const ran = !main && setup(evidence.facts, error?.provider ?? stacklessCrash?.sign?.provider ?? null);
  return {
    headline: knownSentence(known, isSameError ? "error" : "bug", "You", mention),
    next: advice(known, evidence.facts.tool?.name ?? null),
    blocks: [
      main && crashEvidence(main, findings, place),
      joined(" · ", [error && errorPhrase(error), ran, why && `(${why})`]),
    ],
  };
}

/** For a report with no crash, no match and no log of the author's. */
export function otherLead(
  findings: Findings,
  place: CommentPlace,
  leak: [string, string] | null,
  gaps: string[],
): Lead {
  const { evidence, others, rules, shownRelated } = findings;
  const error = leadingError(evidence.facts.errors);
  const ran = setup(evidence.facts, error?.provider ?? null);
  const errorAndRan = joined(" · ", [error && errorPhrase(error), ran]);
  if (leak) return { headline: leak[0], next: leak[1], covers: "leak" };
  if (others.length > 0)
    return { headline: others.length > 1 ? "Comments here report crashes." : "A comment here reports a crash." };
  if (rules.some(({ note }) => note)) return { headline: "A note from the maintainers:" };
  if (gaps[0]) return { headline: gaps[0], next: errorAndRan, covers: "gap" };
  if (shownRelated.length > 0) {
    const headline =
      shownRelated.length > 1 ? "These earlier issues may be related." : "This earlier issue may be related.";
    return { headline, blocks: [relatedItems(findings, place), errorAndRan], covers: "related" };
  }
  const sources = evidence.sources.map(({ facts }) => facts);
  const isForeign = sources.some((facts) => facts.hasUnknownFailure || (facts.debugLog && !isUnderstood(facts)));
  if (error)
    return {
      headline: `The report shows an error${isForeign ? "" : ", not a crash"}: ${errorPhrase(error)}.`,
      next: ran,
    };
  const headline = isForeign
    ? "The report has output in a form that this bot cannot read."
    : "Nothing found: no crash, error or debug log.";
  return { headline, next: ran, blocks: [whatWasRead(findings, place)] };
}
