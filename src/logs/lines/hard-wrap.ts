/** A text whose wrapped lines are whole again. */
export interface Unwrapped {
  text: string;
  /** The number that a line had before. */
  originalLine(line: number): number;
}

const NARROWEST_TERMINAL = 60;
const LEAST_WRAPPED_LINES = 3;
/** Where lines were clipped and not wrapped, nearly all of them are followed by the start of another. */
const MOST_FRESH_SHARE = 0.5;

// Sample: any part of a stack or of a debug log, as opposed to the prose around it
const MACHINE_TEXT =
  /\.go:\d|0x[\da-f]{4}|\[(?:TRACE|DEBUG|INFO)\]|github\.com\/[\w./-]+\.\(?\*?\w+\)?[.(]|^\s+(?:at \S|File "|\d+: \S)|panicked at /;
// Sample: 2020-12-14T08:12:40, an indented path, github.com/hashicorp/…, or runtime.goexit()
const FRESH_START =
  /^(?:$|\s{2}|\t|[│╵>|`{]|\[?\d{4}[-/]\d\d[-/]|\d\d:\d\d:\d\d|(?:github\.com|golang\.org|google\.golang\.org)\/|(?:runtime|main|reflect)[./]|panic[(:]|goroutine \d|created by )/;
// Sample: the end of aws.readBlockDevices(0xc0014e2a00, 0x0), or of instance.go:1612 +0x751
const COMPLETE_END = /(?:[):]|\+0x[\da-f]+|\.go:\d+)$/;
// Sample: 2020-12-14T08:12:40.311Z, which no wrapped line goes on with unless its text holds a second timestamp
const NEW_RECORD = /^(?:$|\d{4}-\d\d-\d\dT|\d\d:\d\d:\d\d\.\d{3} [A-Z]|```)/;

/** Undoes a terminal's wrapping, which breaks every long line at one width, even within a word. */
export function undoHardWrap(text: string): Unwrapped {
  const lines = text.split("\n");
  const width = findWrapWidth(lines);
  if (width === null) return { text, originalLine: (line) => line };

  const joined: string[] = [];
  const numbers: number[] = [];
  for (const [index, line] of lines.entries()) {
    const previous = lines[index - 1] ?? "";
    const isNew = NEW_RECORD.test(line) || (COMPLETE_END.test(previous) && FRESH_START.test(line));
    if (previous.length === width && !previous.endsWith("  ") && !isNew) {
      joined[joined.length - 1] += line;
    } else {
      joined.push(line);
      numbers.push(index + 1);
    }
  }
  return { text: joined.join("\n"), originalLine: (line) => numbers[line - 1] ?? line };
}

/** The width is that of the longest machine-written lines, if several share it and they go on in the next line. */
function findWrapWidth(lines: readonly string[]): number | null {
  let width = NARROWEST_TERMINAL - 1;
  for (const line of lines)
    if (line.length > width && !line.endsWith("  ") && MACHINE_TEXT.test(line)) width = line.length;
  if (width < NARROWEST_TERMINAL) return null;
  const next = lines.filter((_line, index) => lines[index - 1]?.length === width);
  const continued = next.filter((line) => !FRESH_START.test(line));
  // Recursion repeats one long line many times over, so it is the different continuations that count.
  const isWrapped = new Set(continued).size >= LEAST_WRAPPED_LINES && continued.length > next.length * MOST_FRESH_SHARE;
  return isWrapped ? width : null;
}
