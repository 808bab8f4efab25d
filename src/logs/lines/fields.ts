// The fields of a structured log record. They are found by pattern and not by a parser, since a record may be JSON or
// logfmt, behind a prefix, nested, spread over lines or clipped.

export interface Field {
  key: string;
  value: string;
  /** Where the field starts and ends in its line. */
  start: number;
  end: number;
}

// Sample: "panic": "boom", or panic="boom", or line=12, or a quoted message at the start of the line
const FIELD =
  /(?:"(?<json>[\w@.-]{1,40})": ?|(?<![\w@.-])(?<logfmt>[\w@.-]{1,40})=|^(?="[^"]*"(?!:)))(?:"(?<quoted>[^"\\]*(?:\\.[^"\\]*)*)"?|(?<bare>[^\s,"{}[\]]+))/g;
// Sample: the \n, \t and \" of "stack": "goroutine 1 [running]:\nmain.main()\n\t/src/main.go:9"
const ESCAPE = /\\(?:u(?<code>[\da-f]{4})|(?<letter>[nrt"\\/]))/g;
const ESCAPED_LETTERS: Record<string, string> = { n: "\n", r: "", t: "\t" };
// Sample: stacktrace, PanicStack, error.stack_trace, or the errorVerbose in which zap puts an error's own stack
const STACK_KEY = /stack|trace|verbose|exception|throwable/i;
// Sample: "stackTrace":[{"path":"runtime/panic.go","line":785,"label":"gopanic"}]
const LIST_OF_FRAMES = /"(?:stack|stack_?trace|frames)": ?(?=\[\{")/i;

export function fieldsIn(text: string): Field[] {
  return Array.from(
    text.matchAll(FIELD),
    ({ 0: whole, index: start, groups: { json, logfmt, quoted, bare } = {} }) => ({
      key: json ?? logfmt ?? "msg",
      value: bare ?? unescapeText(quoted ?? ""),
      start,
      end: start + whole.length,
    }),
  );
}

export function unescapeText(text: string): string {
  return text.replace(ESCAPE, (_escape, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED_LETTERS[letter] ?? letter),
  );
}

/** Takes the stacks out of a record, so that its other fields come before them in whatever order they were written. */
export function liftStacks(text: string): { record: string; stacks: string[] } | null {
  const list = LIST_OF_FRAMES.exec(text);
  if (list) {
    const start = list.index + list[0].length;
    const end = text.includes("}]", start) ? text.indexOf("}]", start) + 2 : text.length;
    return { record: text.slice(0, list.index) + text.slice(end), stacks: [text.slice(start, end)] };
  }
  if (!text.includes("\\n")) return null;
  const stacks = fieldsIn(text).filter(
    ({ key, value }) => value.includes("\n") && (STACK_KEY.test(key) || value.startsWith("goroutine ")),
  );
  if (stacks.length === 0) return null;
  const rest = [...stacks, null].map((stack, index) => text.slice(stacks[index - 1]?.end ?? 0, stack?.start));
  return { record: rest.join("").trim(), stacks: stacks.map(({ value }) => value) };
}
