import type { Line } from "../../../logs/lines/line.ts";
import { CAPS, firstDistinct } from "../../../model/caps.ts";
import { errorIdentity, type LoggedError } from "../../../model/facts.ts";
import { ADDRESS } from "../addresses.ts";
import { type Diagnostic, parseDiagnostic, withType } from "./diagnostic.ts";
import { bareError, errorLines, headlineIn, mismatchIn } from "./error-lines.ts";

// Sample: 4 error(s) occurred:
const LIST_HEADING = /\d+ error(?:\(s\)|s)? occurred:$|^Errors:$/;
// Sample: * vsphere_virtual_machine.console: unexpected EOF
const LIST_ITEM = /^[*•-] (?<headline>\S.*)/;
// Sample: vertex "aws_instance.web (expand)" error: Incorrect attribute value type
const LOGGED_ERROR = /^vertex "(?<address>\S{1,400}?)(?: \([a-z ]+\))?" error: (?<summary>.+)/;
// Sample: "summary": "Reference to undeclared input variable",
const JSON_FIELD = /^"(?<key>severity|summary|detail|address|context)": "(?<value>.*?)(?:",?)?$/;
// Sample: on main.tf line 9, in resource "random_id" "a":
const PLACE =
  /^(?:with \S+,$|on .{0,400} line \d+|\d+:(?: |$)|├─|\(source code not available\)|in (?:resource|data) ")/;
// Sample: with aws_vpc.main, or: on main.tf line 9:
const START_OF_PLACE = new RegExp(
  String.raw`^(?:with ${ADDRESS},$|with \S{0,200}provider\[|on \S{1,400} line \d+[,:])`,
);
// Sample: Path: deck[0].ramp, which starts a later paragraph of the same error
const LATER_PARAGRAPH =
  /^(?:Received (?:null|unknown) value|Path:|(?:HTTP|Original) Error: |Cause: |Details:|Status: "|API Response:|-{3,}(?:$|\[)|Please include the following|Terraform Version: |Mismatch reason: )/;
// Sample: Please report the following to the provider developer:
const ANNOUNCES_MORE = /(?:developers?|following \w+):$/;
// Sample: ╵ at the foot of a box, or the start of whatever comes next
const END_OF_ERROR =
  /^(?:[╵╷]|```|~~~|#{1,4} |Warning: |panic: |goroutine \d|Stack trace from |!{5}|\$ |Releasing state lock|Usage:|Diff One )/;

// Sample: [../app] exit status 1, which is all that Terragrunt has to add
const WRAPPER_EXIT = /^(?:\[[^\]]*\] )?exit status \d+$|^Process completed with exit code|^\w+ exited with code \d/;

const MOST_LINES = 80;
const MOST_LIST_GAP = 4;

interface ReadError {
  error: LoggedError;
  /** Whether it says where it is. If that is not in a resource, it has no resource type. */
  hasPlace: boolean;
}

/** Reads errors in each of their forms: `Error:` with or without a box, numbered lists, JSON, and the debug log's. */
export class ErrorReader {
  readonly #printed = new Map<string, ReadError>();
  /** The debug log repeats the console's errors with less detail, so these count only where those are missing. */
  readonly #logged = new Map<string, ReadError>();
  #open: (Diagnostic & { boxed: boolean; lines: number; isAfterGap: boolean }) | null = null;
  #json: Diagnostic | null = null;
  #listGap = Number.POSITIVE_INFINITY;

  get wantsNextLine(): boolean {
    return this.#open !== null || this.#json !== null || this.#listGap < MOST_LIST_GAP;
  }

  read(line: Line): void {
    for (const piece of errorLines(line)) this.#readLine(piece);
  }

  /** `onlyType` is the one resource type that the text names, which an error that names none is taken to be about. */
  finish(onlyType: string | null): LoggedError[] {
    this.#close();
    const printed = [...this.#printed.values()];
    const logged = [...this.#logged.values()].filter(
      ({ error: { summary } }) =>
        !printed.some(({ error }) => summary.startsWith(error.summary) || error.summary.startsWith(summary)),
    );
    const all = [...printed, ...logged];
    const isOnly = onlyType && all.every(({ error }) => (error.resourceType ?? onlyType) === onlyType);
    const errors = all.map(({ error, hasPlace }) => (isOnly && !hasPlace ? withType(error, onlyType) : error));
    return firstDistinct(errors, errorIdentity, CAPS.errors).sort((a, b) => a.line - b.line);
  }

  #readLine(line: Line): void {
    const { text } = line;
    const headline = mismatchIn(text) ?? headlineIn(text);
    this.#listGap++;
    if (LIST_HEADING.test(text.slice(-40))) {
      // "Error applying plan:" only introduces the list.
      if (this.#open?.headline.endsWith(":")) this.#open = null;
      this.#close();
      this.#listGap = 0;
    } else if (line.level !== null && !text.startsWith("Error: ")) {
      this.#readRecord(line);
    } else if (!this.#readListItem(line) && !this.#readJsonField(line)) {
      const isOwn = line.logger === null;
      if ((isOwn && headline) || END_OF_ERROR.test(text)) this.#close();
      this.#continue(line);
      const start = isOwn && !this.#open && (headline ? { headline, detail: [] } : bareError(text));
      if (start)
        this.#open = { ...start, place: [], line: line.number, boxed: line.boxed, lines: 0, isAfterGap: false };
    }
  }

  #readRecord({ text, number }: Line): void {
    const { address, summary } = LOGGED_ERROR.exec(text)?.groups ?? {};
    const headline = summary ?? mismatchIn(text);
    if (headline)
      keep(this.#logged, { headline, place: address ? [`with ${address},`] : [], detail: [], line: number });
  }

  #readListItem({ text, number }: Line): boolean {
    const headline = this.#listGap <= MOST_LIST_GAP && LIST_ITEM.exec(text)?.groups?.headline;
    if (!headline) return false;
    this.#listGap = 0;
    // This one goes on over the lines that follow.
    if (mismatchIn(text)) return false;
    keep(this.#printed, { headline, place: [], detail: [], line: number });
    return true;
  }

  /** `validate -json` prints each field of a diagnostic on a line of its own. */
  #readJsonField({ text, number }: Line): boolean {
    const { key, value: escaped } = JSON_FIELD.exec(text)?.groups ?? {};
    if (this.#json && (key === "severity" || number - this.#json.line > MOST_LINES)) this.#close();
    if (escaped === undefined) return false;
    const value = escaped.replaceAll('\\"', '"').replaceAll("\\n", " ");
    if (key === "severity" && value === "error") this.#json = { headline: "", place: [], detail: [], line: number };
    else if (!this.#json) return false;
    else if (key === "summary") this.#json.headline = value;
    else if (key === "detail") this.#json.detail.push(value);
    else this.#json.place.push(key === "address" ? `with ${value},` : `in ${value}:`);
    return true;
  }

  #continue({ text, boxed }: Line): void {
    const open = this.#open;
    if (!open) return;
    const { place, detail } = open;
    const endsSummary = place.length === 0 && START_OF_PLACE.test(text);
    // With no box to bound it, the detail is taken to be one paragraph, unless the next is known to belong.
    const goesOn =
      !open.isAfterGap || endsSummary || LATER_PARAGRAPH.test(text) || ANNOUNCES_MORE.test(detail.at(-1) ?? "");
    const hasEnded = text !== "" && (open.boxed ? !boxed : !goesOn);
    open.isAfterGap = text === "" && detail.length > 0;
    if (hasEnded || ++open.lines > MOST_LINES) {
      this.#close();
    } else if (endsSummary) {
      // The place follows the summary, so whatever came before it was the summary's further lines.
      open.headline = [open.headline, ...detail.splice(0)].join(" ");
      place.push(text);
    } else if (text !== "") {
      (detail.length === 0 && (PLACE.test(text) || isValueNote(open, text)) ? place : detail).push(text);
    }
  }

  #close(): void {
    for (const diagnostic of [this.#open, this.#json]) if (diagnostic?.headline) keep(this.#printed, diagnostic);
    this.#open = null;
    this.#json = null;
  }
}

// Sample: while calling merge(maps...), or: var.names is list of string with 2 elements
const VALUE_NOTE = /^(?:while calling |\S+ (?:is|has|will be) )/;

/** Under the source code, a diagnostic may list the values that were involved. */
function isValueNote({ place }: Diagnostic, text: string): boolean {
  return place.some((line) => line.startsWith("├─")) && VALUE_NOTE.test(text);
}

function keep(errors: Map<string, ReadError>, diagnostic: Diagnostic): void {
  if (errors.size >= CAPS.errors || WRAPPER_EXIT.test(diagnostic.headline)) return;
  const error = parseDiagnostic(diagnostic);
  if (!errors.has(errorIdentity(error)))
    errors.set(errorIdentity(error), { error, hasPlace: diagnostic.place.length > 0 });
}
