import { liftStacks, unescapeText } from "./fields.ts";
import { unwrapJson } from "./json-lines.ts";
import type { Line } from "./line.ts";
import { stripMarkup } from "./markup.ts";
import { stripPrefixes } from "./prefixes.ts";

const MOST_NESTING = 3;

// Sample: "detail": "not a number\ngoroutine 1 [running]:\nruntime/debug.Stack()\n\t/usr/…
const ESCAPED_STACK = /\\n(?:goroutine \d|panic: |│ |Error: )|\]:\\(?:r\\)?n|\\n\\t[^\s\\]{1,400}:\d|\(0x[\da-f]+\)\\n/;
// Sample: the #012 that rsyslog writes for a line break, but not the colour #012345
const SYSLOG_BREAK = /(?:#015)?#012(?![\da-f]{3}\b)/;

// Sample: panic: boom goroutine 455 [running]: runtime/debug.Stack() /usr/local/go/src/…
const JOINED_LINES = /\[running[^\]]{0,40}\]: *[^\s|]|╷ *│ |plugin: +panic: |<br ?\/?>|\d \+ provider[ .]/;
/** Where a line of its own must have begun. Records come apart first, so that each keeps its prefix. */
const LOST_LINE_BREAKS: readonly RegExp[] = [
  // Sample: the space before 2020-12-14T08:12:40.311Z [DEBUG], or before 19:02:47.118 STDERR
  /<br ?\/?>| (?=\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|\d\d:\d\d:\d\d\.\d{3} STD)/,
  // Sample: the spaces around `goroutine 455 [running]:`
  / (?=[│╵] |panic: |fatal error: |Stack trace from |Error: |goroutine \d+ |\[signal |created by |\+ provider|!{20,40} [A-Z]+ CRASH)|(?<=\]:|CRASH !{20,40}) /,
];

/** Takes a raw line apart into the lines that the program printed: usually one, but more if it packs several. */
export function cleanLine(raw: string, number: number, depth = 0): Line[] {
  const plain = stripMarkup(raw);
  const line = stripPrefixes(plain, number);
  if (depth >= MOST_NESTING) return [line];

  // A record with `@message` has more to unwrap than its stack.
  const lifted = line.text.includes('"@message"') ? null : liftStacks(line.text);
  if (lifted) {
    const lines = cleanPieces(lifted.stacks.join("\n").split("\n"), line, depth);
    return [{ ...line, text: lifted.record }, ...lines];
  }
  const record = unwrapJson(line.text);
  const pieces = record ? record.text.split("\n") : unpackLines(line.text);
  if (!pieces) return [line];
  return cleanPieces(
    pieces,
    { number, logger: record?.logger ?? line.logger, level: record?.level ?? line.level },
    depth,
  );
}

function cleanPieces(pieces: string[], outer: Pick<Line, "number" | "logger" | "level">, depth: number): Line[] {
  const { number, logger, level } = outer;
  return pieces
    .flatMap((piece) => cleanLine(piece, number, depth + 1))
    .map((inner) => (inner.level === null ? { ...inner, logger: inner.logger ?? logger, level } : inner));
}

function unpackLines(text: string): string[] | null {
  if (ESCAPED_STACK.test(text)) return unescapeText(text).split("\n");
  if (SYSLOG_BREAK.test(text)) return text.split(SYSLOG_BREAK);
  const lineBreak = JOINED_LINES.test(text) && LOST_LINE_BREAKS.find((pattern) => pattern.test(text));
  return lineBreak ? text.split(lineBreak) : null;
}
