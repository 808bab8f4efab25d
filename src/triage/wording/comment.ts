import { toolThatRan } from "../../catalog/records/evidence.ts";
import { code, fence, joined } from "../../text/markdown.ts";
import type { MatchedCrash } from "../match/match.ts";
import { TRIAGE_MARKER } from "../own-comments.ts";
import type { Findings } from "../plan/findings.ts";
import { excerpt, otherCrashLine, provenance, stackRows, upstreamNote, whereItCrashed } from "./crash.ts";
import { advice, knownSentence, proofSentence } from "./known-bug.ts";
import { errorPhrase, leadingError, logLines } from "./log.ts";
import { type CommentPlace, setup } from "./names.ts";
import { noStackLines } from "./no-stack.ts";
import { bullets, gapLine, leakWarning, relatedNote, shownRelated, whatWasRead } from "./notes.ts";

export const RERUN_HINT = "maintainers can re-run this with `/triage`";

const IMPORT_NOTE =
  "This repository's history is still being imported. This comment will be updated when that is done.";
const MOST_NOTES = 5;
const LONGEST_NOTE = 2000;

/** The start of a comment: the answer, and what goes with it. */
interface Lead {
  headline: string;
  /** The line under the headline. */
  next?: string | null;
  blocks?: (string | null | undefined)[];
  /** What the headline has already said. */
  covers?: "leak" | "gap";
}

/** The first line is the answer. Evidence follows, and detail is folded away. */
export function renderComment(findings: Findings, place: CommentPlace, importing: boolean): string {
  const { main, others, rules } = findings;
  const gaps = findings.gaps.filter(({ kind }) => kind !== "minor").map(gapLine);
  const leak = leakWarning(findings, place);
  const lead = chooseLead(findings, place, importing) ?? fallbackLead(findings, place, leak, gaps);
  const otherGaps = lead.covers === "gap" ? gaps.slice(1) : gaps;
  const hasCrash = main !== null || others.length > 0;
  return joined("\n\n", [
    joined("\n", [`**${lead.headline}**`, lead.next]),
    leak && lead.covers !== "leak" && `> [!WARNING]\n> ${leak.join(" ")}`,
    ...rules.slice(0, MOST_NOTES).map(({ note }) => note?.slice(0, LONGEST_NOTE).trim()),
    ...(lead.blocks ?? []),
    others.length > 0 &&
      joined("\n", [main && "Other crashes:", bullets(others.map((crash) => otherCrashLine(crash, place)))]),
    otherGaps.length === 1 ? otherGaps[0] : bullets(otherGaps),
    relatedNote(findings, place),
    importing && IMPORT_NOTE,
    main?.fingerprint && details(main, findings, place),
    hasCrash && footer(findings),
    TRIAGE_MARKER,
  ]);
}

function chooseLead(findings: Findings, place: CommentPlace, importing: boolean): Lead | null {
  const { main, known, stacklessCrash, logs, evidence } = findings;
  if (main?.fingerprint) return crashLead(main, findings, place, importing);
  const context = setup(evidence.facts, stacklessCrash?.sign?.provider ?? null);
  const error = leadingError(evidence.facts.errors);
  const shown = main ? `${excerpt(main)}\n${provenance(main, place)}` : context;
  if (known) {
    const why = proofSentence(known);
    return {
      headline: knownSentence(known, "bug", "You"),
      next: advice(known, evidence.facts.tool?.name ?? null),
      blocks: [main && shown, joined(" · ", [error && errorPhrase(error), !main && context, why && `(${why})`])],
    };
  }
  if (stacklessCrash) return { ...noStackLines(findings), blocks: [shown] };
  if (logs.some(({ own }) => own) || (logs.length > 0 && findings.others.length === 0)) {
    const [headline, next] = logLines(findings, place);
    return { headline, next };
  }
  return null;
}

function crashLead(main: MatchedCrash, { known }: Findings, place: CommentPlace, importing: boolean): Lead {
  const blocks = [`${excerpt(main)}\n${provenance(main, place)}`];
  if (known) {
    const next = joined(" ", [advice(known, toolThatRan(main)?.name ?? null), upstreamNote(main)]);
    return { headline: knownSentence(known, "crash", "You"), next, blocks };
  }
  const searched = importing ? "No match so far." : "No earlier issue is known to be the same crash.";
  const news = main.fingerprint?.keys.length ? searched : "Its stack does not show for certain which bug it is.";
  return { headline: `${joined(" ", ["Crash", whereItCrashed(main)])}. ${news}`, next: upstreamNote(main), blocks };
}

/** For a report with no crash and no log of the author's. */
function fallbackLead(findings: Findings, place: CommentPlace, leak: [string, string] | null, gaps: string[]): Lead {
  const { evidence, others, rules } = findings;
  const error = leadingError(evidence.facts.errors);
  const context = setup(evidence.facts, error?.provider ?? null);
  if (leak) return { headline: leak[0], next: leak[1], covers: "leak" };
  if (others.length > 0)
    return { headline: others.length > 1 ? "Comments here report crashes." : "A comment here reports a crash." };
  if (rules.length > 0) {
    return {
      headline: "This is a problem that the maintainers know of.",
      next: joined(" · ", [error && errorPhrase(error), context]),
    };
  }
  if (error && shownRelated(findings).some(({ reason }) => reason === "same-error")) {
    return { headline: `This error has been reported before: ${errorPhrase(error)}.`, next: context };
  }
  if (gaps[0]) return { headline: gaps[0], next: joined(" · ", [error && errorPhrase(error), context]), covers: "gap" };
  if (error) return { headline: `The report shows an error, not a crash: ${errorPhrase(error)}.`, next: context };
  return {
    headline: "Nothing found: no crash, error or debug log.",
    next: context,
    blocks: [whatWasRead(findings, place)],
  };
}

function details(main: MatchedCrash, findings: Findings, place: CommentPlace): string {
  const { errors } = findings.evidence.facts;
  const errorLines = errors.map((error) =>
    error.symptom ? `${errorPhrase(error)} is a symptom of the crash` : `Error: ${errorPhrase(error)}`,
  );
  return joined("\n\n", [
    "<details><summary>Full stack, and what was read</summary>",
    fence(stackRows(main.crash)),
    joined("\n", [bullets([...new Set(errorLines)], 5), whatWasRead(findings, place)]),
    "</details>",
  ]);
}

function footer({ main, known }: Findings): string {
  const signature = main?.fingerprint && `Signature ${code(main.fingerprint.signature)}`;
  const proof = main?.fingerprint && known && proofSentence(known);
  return `<sub>${joined(" · ", [joined(", ", [signature, proof]), RERUN_HINT])}</sub>`;
}
