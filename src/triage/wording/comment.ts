import { languageOf } from "../../languages/index.ts";
import { code, count, fence, joined } from "../../text/markdown.ts";
import type { MatchedCrash } from "../match/match.ts";
import { TRIAGE_MARKER } from "../own-comments.ts";
import type { Findings } from "../plan/findings.ts";
import { otherCrashLine, stackRows } from "./crash.ts";
import { proofSentence } from "./known-bug.ts";
import { authorsLead, otherLead } from "./leads.ts";
import { errorPhrase } from "./log.ts";
import type { CommentPlace } from "./names.ts";
import { bullets, gapLine, leakWarning, relatedItems, spreadLine, whatWasRead } from "./notes.ts";

export const RERUN_HINT = "maintainers can re-run this with `/triage`";

const IMPORT_NOTE =
  "This repository's history is still being imported. This comment will be updated when that is done.";
const MOST_NOTES = 5;
const LONGEST_NOTE = 2000;

/** The first line is the answer. What is new follows, and detail is folded away. */
export function renderComment(findings: Findings, place: CommentPlace, importing: boolean): string {
  const { main, others, rules, shownRelated, evidence } = findings;
  const gaps = findings.gaps.filter(({ kind }) => kind !== "minor").map(gapLine);
  const leak = leakWarning(findings, place);
  const lead = authorsLead(findings, place, importing) ?? otherLead(findings, place, leak, gaps);
  const otherGaps = lead.covers === "gap" ? gaps.slice(1) : gaps;
  const otherCrashes = others.map((crash) => otherCrashLine(crash, place));
  const notes = rules.flatMap(({ note }) => note?.slice(0, LONGEST_NOTE).trim() ?? []);
  return joined("\n\n", [
    joined("\n", [`**${lead.headline}**`, lead.next]),
    leak && lead.covers !== "leak" && `> [!WARNING]\n> ${leak.join(" ")}`,
    findings.spread && spreadLine(findings.spread),
    ...notes.slice(0, MOST_NOTES),
    ...(lead.blocks ?? []),
    others.length > 0 && joined("\n", [main && "Other crashes:", bullets(otherCrashes, otherCrashes.length)]),
    evidence.moreCrashes > 0 &&
      `Not shown: ${count(evidence.moreCrashes, "further crash", "further crashes")}, past the limit of ${evidence.crashes.length}.`,
    otherGaps.length === 1 ? otherGaps[0] : bullets(otherGaps),
    shownRelated.length > 0 && lead.covers !== "related" && `Possibly related:\n${relatedItems(findings, place)}`,
    importing && IMPORT_NOTE,
    main?.fingerprint && details(main, findings, place),
    (main !== null || others.length > 0) && footer(findings),
    TRIAGE_MARKER,
  ]);
}

function details({ crash, source }: MatchedCrash, findings: Findings, place: CommentPlace): string {
  // In some languages a crash's own line reads as an error too.
  const errors = findings.evidence.facts.errors.filter(({ summary }) => !crash.message.includes(summary));
  const errorLines = errors.map((error) =>
    error.symptom ? `${errorPhrase(error)} is a symptom of the crash` : `Error: ${errorPhrase(error)}`,
  );
  const headline = source.file ? [] : [languageOf(crash).headline(crash)];
  return joined("\n\n", [
    "<details><summary>Full stack, and what was read</summary>",
    fence([...headline, ...stackRows(crash), ...(crash.isCutShort ? ["… cut short"] : [])], 300),
    joined("\n", [bullets([...new Set(errorLines)], 5), whatWasRead(findings, place)]),
    "</details>",
  ]);
}

function footer({ main, answer }: Findings): string {
  const signature = main?.fingerprint && `Signature ${code(main.fingerprint.signature)}`;
  const proof = main?.fingerprint && answer && proofSentence(answer);
  return `<sub>${joined(" · ", [joined(", ", [signature, proof]), RERUN_HINT])}</sub>`;
}
