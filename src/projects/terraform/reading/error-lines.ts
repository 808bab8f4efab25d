// Undoes what pasting does to an error's lines, and finds the line on which an error starts.
import type { Line } from "../../../logs/lines/line.ts";
import { ADDRESS } from "../addresses.ts";
import { DIFFS_DIFFER, FAULT_SUMMARY } from "../provider-faults.ts";

// Sample: the `412│ ` of a numbered listing, or a backtick before the box
const BEFORE_BOX = /^(?:\d{1,7}:? {0,8}|`{1,3} ?)(?=[│╷╵])/;
// Sample: the `412 ` before Error:
const BEFORE_HEADLINE = /^(?:\d{1,7}[:|]?\s{1,8}|\d{1,7}\|)(?=Error: )/;
// Sample: It says `Error: no lanes` and stops, or: **Error: no lanes**
const QUOTED_HEADLINE = /(?:^|\s)(?<mark>`{1,3}|\*\*) ?(?<error>Error: .*?)(?:\k<mark>(?=$|[\s.,])(?!.{0,1000}`$)|$)/;
// Sample: the bars of a box that was joined into one line
const BARS = /[│╷]|(?=╵)/;

// Sample: Error: Unsupported argument
const HEADLINE = /^Error: +(?:Error: )?(?<headline>\S.*)/;
// Sample: creating Dock (a): operation error Ferry: CreateDock, with no "Error:" before it
const BARE_REFUSAL =
  /^(?:[Ee]rror [A-Za-z]+|[a-z/]+)ing .{1,400}: (?:operation error |googleapi: Error |unexpected status \d)/;
// Sample: root: eval: *terraform.EvalCompareDiff, err: aws_instance.web: diffs didn't match during apply.
const BARE_MISMATCH = new RegExp(`(?:^| |root\\.)(?<headline>${ADDRESS}: ${DIFFS_DIFFER.source}.*)`);

/** The first words of a detail, and the summary that always stands over it. */
const SUMMARIES: readonly [detail: RegExp, summary: string][] = [
  [/^When applying changes to(?: \S+[,.]|$)/, "Provider produced inconsistent result after apply"],
  [/^When expanding the plan for(?: \S+\.|$)/, "Provider produced inconsistent final plan"],
  [/^After the apply operation, the provider still/, "Provider returned invalid result object after apply"],
  [/^An unexpected error was encountered trying to build a value/, "Value Conversion Error"],
];

/** The lines that a pasted line stands for. An error in closed backticks ends with them. */
export function errorLines(line: Line): Line[] {
  const quoted = line.level === null && !line.text.startsWith("Error: ") && QUOTED_HEADLINE.exec(line.text);
  const text = quoted ? (quoted.groups?.error ?? "") : line.text.replace(BEFORE_BOX, "").replace(BEFORE_HEADLINE, "");
  const isBox = text.startsWith("│") || (text.includes("│") && (line.boxed || headlineIn(text) !== null));
  const pieces = isBox ? text.split(BARS).slice(text.startsWith("│") ? 1 : 0) : [text];
  const lines = pieces.map((piece) => ({ ...line, text: piece.trim(), boxed: line.boxed || isBox }));
  const isClosed = quoted && !quoted[0].endsWith(text);
  return isClosed ? [...lines, { ...line, text: "╵" }] : lines;
}

export function headlineIn(text: string): string | null {
  return HEADLINE.exec(text)?.groups?.headline ?? (FAULT_SUMMARY.test(text) ? text : null);
}

/** An error whose first words were not pasted. Inside another error, such a line is only its detail. */
export function bareError(text: string): { headline: string; detail: string[] } | null {
  const summary = SUMMARIES.find(([detail]) => detail.test(text))?.[1];
  if (summary) return { headline: summary, detail: [text] };
  return BARE_REFUSAL.test(text) ? { headline: text, detail: [] } : null;
}

/** Core printed this error in lists, alone and in the debug log. */
export function mismatchIn(text: string): string | null {
  return (DIFFS_DIFFER.test(text) && BARE_MISMATCH.exec(text)?.groups?.headline) || null;
}
