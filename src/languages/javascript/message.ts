// The error's own line, which is sought above a stack once the stack is found.

export interface Header {
  message: string;
  /** Its place among the lines that were searched. */
  index: number;
}

// Sample: TypeError [ERR_INVALID_URL]: Invalid URL, wherever it starts in a line. Of `Error: TypeError: x`, the second.
const ERROR =
  /(?<![\w$.])(?:[A-Za-z_$][\w$]{0,60})?(?:Error|Exception)(?: \[\w{1,60}\])?(?::(?! +\w{0,60}Error\b[: ])(?: .*)?$|$)/;
// Sample: NotFound: no such page, from a class with any name
const OTHER_ERROR = /^[A-Z][\w$]{2,60}(?: \[\w+\])?: \S/;
// Sample: (node:812) [DEP0005] DeprecationWarning: …, Trace: here, or jest's console.log. Each has a stack and is no crash.
const NO_ERROR = /(?<!UnhandledPromiseRejection)Warning: |^Trace(?::|$)|^console\.[a-z]+$/;
// Sample: ● basket › adds up, or Cause:, below which jest prints a plain Error's message without its name
const JEST_TITLE = /^● (?!Console$)|^Cause:$/;
// Sample: the ^ under a source excerpt. Its other lines look like any text once their numbers are taken for prefixes.
export const CARET = /^(?:\| *)?\^+$/;
// Sample: what follows a message on its line: the `] {` of an error with no stack, or an excerpt that lost its breaks
const AFTER_MESSAGE = /\] \{.*| (?:> )?\d{1,7} \| .*| \d* ?\[ '\w*Error: .*/;
// Sample: Invalid options:, or ZodError: [
const GOES_ON = /[:[{]$/;

const MOST_JOINED = 4;

/** Takes the lines between a stack and whatever came before it. Gives "warning" for a stack that is no error's. */
export function findHeader(texts: readonly string[]): Header | "warning" | null {
  const title = texts.findLastIndex((text) => JEST_TITLE.test(text));
  if (texts.slice(title + 1).some((text) => text.startsWith("console.") && NO_ERROR.test(text))) return "warning";
  const belowTitle = title === -1 ? -1 : texts.findIndex((text, index) => index > title && text !== "");
  if (belowTitle !== -1) return header(texts, belowTitle, texts[belowTitle]);

  for (let index = texts.length - 1; index >= 0; index--) {
    const text = texts[index] ?? "";
    const error = ERROR.exec(text);
    if (NO_ERROR.test(error ? text.slice(0, error.index) : text)) return "warning";
    // A name with no colon may be the last word of a sentence.
    if (error && (error[0].includes(":") || index === texts.length - 1)) return header(texts, index, error[0]);
  }
  const last = texts.at(-1) ?? "";
  return OTHER_ERROR.test(last) ? header(texts, texts.length - 1, last) : null;
}

/** A first line that only announces the next paragraph is joined to it, unless that is an excerpt. */
function header(texts: readonly string[], index: number, first = ""): Header {
  const message = first.replace(AFTER_MESSAGE, "");
  const rest = GOES_ON.test(message) ? texts.slice(index + 1) : [];
  const paragraph = rest.join("\n").trim().split("\n\n", 1)[0]?.split("\n") ?? [];
  const more = paragraph.some((text) => CARET.test(text)) ? [] : paragraph.slice(0, MOST_JOINED);
  return { message: [message, ...more].join(" ").trim(), index };
}
