// Issue templates keep examples in HTML comments, where they look like real answers, links and commands.

/** `end` is null for a comment that is never closed. */
export interface HtmlComment {
  start: number;
  end: number | null;
}

const OPENING = "<!--";
const CLOSING = "-->";
// Sample: ### Version
const HEADING = /^#{2,4} /;

export function* findHtmlComments(text: string): Generator<HtmlComment, undefined> {
  for (let start = text.indexOf(OPENING); start !== -1; ) {
    // The marks may share their dashes, as in `<!-->`.
    const closing = text.indexOf(CLOSING, start + "<!".length);
    const end = closing === -1 ? null : closing + CLOSING.length;
    yield { start, end };
    start = end === null ? -1 : text.indexOf(OPENING, end);
  }
}

/**
 * Puts `replace(comment)` in the place of each comment. Reporters often delete the end of a template's comment and write
 * below it, so one that is never closed stays, and `unclosedAt` says where it starts.
 */
export function replaceHtmlComments(
  text: string,
  replace: (comment: string) => string = () => "",
): { text: string; unclosedAt: number | null } {
  let kept = "";
  let position = 0;
  for (const { start, end } of findHtmlComments(text)) {
    kept += text.slice(position, start);
    if (end === null) return { text: kept + text.slice(start), unclosedAt: kept.length };
    kept += replace(text.slice(start, end));
    position = end;
  }
  return { text: kept + text.slice(position), unclosedAt: null };
}

/** Hides comments in a text that arrives a line at a time. */
export class CommentFilter {
  #isOpen = false;

  /** Returns what a reader of the rendered issue would see of the next line. */
  visible(line: string): string {
    // A stream cannot look ahead for the end of a comment, so the form's next heading ends it too.
    const continues = this.#isOpen && !HEADING.test(line);
    const { text, unclosedAt } = replaceHtmlComments(continues ? `${OPENING} ${line}` : line);
    this.#isOpen = unclosedAt !== null;
    return text.slice(0, unclosedAt ?? undefined).trim();
  }
}
