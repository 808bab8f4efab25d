import { pushFrame, type Raised, toFrame } from "./frames.ts";
import { exceptionIn } from "./message-kind.ts";

/** pytest shows a function's source from its start. */
const MOST_LINES_BETWEEN = 300;

// Sample: _ _ _ _ _ _, which parts two frames
const SEPARATOR = /^(?:_ ){5}/;
// Sample: ____ test_total ____, === FAILURES ===, or the line between two chained exceptions
const START = /^_+ \S.* _+$|^=+ (?:FAILURES|ERRORS) =|^(?:The|During handling of the) above exception/;
// Sample: === short test summary info ===, or the end of a code block
const END = /^=+ [a-z\d]|^```/;
// Sample: shop/cart.py:12: in total, before its source; or shop/cart.py:12: KeyError, after it
const LOCATION = /^(?<file>.{1,400}\.(?:pyx?|px[di])|<[^<>]{1,80}>):(?<line>\d{1,7}):(?: in (?<name>\S+)| \w+)?$/;
// Sample: async def total(self):
const DEFINITION = /^(?:async )?def (?<name>\w+)\(/;
// Sample: E       KeyError: 'tea'
const EXPLANATION = /^E(?:\s+(?<text>.*))?$/;
// Sample: ^^^^^^^^^, or the ??? of a file that pytest could not read
const NO_SOURCE = /^[~^? ]*$/;

/** Reads pytest's own tracebacks. It shows each frame in a short or a long style, and by default mixes them. */
export class PytestReader {
  readonly #onRaised: (raised: Raised) => void;
  #open: Raised | null = null;
  #linesLeft = 0;
  #isShort = false;
  /** What the long style has shown of a frame whose location is still to come. */
  #shown: { name?: string; statement?: string } = {};

  constructor(onRaised: (raised: Raised) => void) {
    this.#onRaised = onRaised;
  }

  get wantsNextLine(): boolean {
    return this.#linesLeft > 0;
  }

  /** Whether an exception has been named, and its last frame is still to come. */
  get isOpen(): boolean {
    return Boolean(this.#open?.message);
  }

  read(text: string, line: number): void {
    const location = LOCATION.exec(text)?.groups;
    const definition = DEFINITION.exec(text)?.groups?.name;
    const isSeparator = SEPARATOR.test(text);
    const isStart = !isSeparator && START.test(text);
    if (isStart) this.#end();
    if (isStart || isSeparator || location || (definition && !this.wantsNextLine)) this.#linesLeft = MOST_LINES_BETWEEN;
    if (this.#linesLeft === 0 || isStart) return;
    if (--this.#linesLeft === 0 || END.test(text)) {
      this.finish();
      return;
    }

    this.#open ??= { message: "", frames: [], line };
    const explanation = EXPLANATION.exec(text);
    if (isSeparator) [this.#isShort, this.#shown] = [false, {}];
    else if (location) this.#readLocation(location, this.#open);
    else if (explanation) this.#readExplanation(explanation.groups?.text ?? "", this.#open);
    else if (!this.isOpen && !NO_SOURCE.test(text)) {
      const last = this.#open.frames.at(-1);
      if (this.#isShort && last) last.statement ??= text;
      // The `>` before the failing line is gone, as a quotation's is, but that line is the last one shown.
      else this.#shown = { name: this.#shown.name ?? definition, statement: text };
    }
  }

  finish(): void {
    this.#end();
    this.#linesLeft = 0;
  }

  #readLocation({ file = "", line, name }: Record<string, string | undefined>, open: Raised): void {
    // The long style shows no `def` for a module's body, nor for a comprehension, which is on its caller's line.
    const isComprehension = open.frames.at(-1)?.file === file && open.frames.at(-1)?.line === Number(line);
    const frame = toFrame(file, line, name ?? this.#shown.name ?? (isComprehension ? "<listcomp>" : ""));
    if (!name && this.#shown.statement) frame.statement = this.#shown.statement;
    pushFrame(open.frames, frame);
    [this.#isShort, this.#shown] = [name !== undefined, {}];
    if (open.message) this.#end(true);
  }

  #readExplanation(text: string, open: Raised): void {
    if (text.startsWith("assert ")) open.message ||= `AssertionError: ${text}`;
    else if (exceptionIn(text, true) || text.startsWith("Failed: ")) open.message ||= text;
    if (open.message && this.#isShort) this.#end(true);
  }

  /** Without the frame that raised it, an exception would be blamed on that frame's caller. */
  #end(isWhole = false): void {
    const open = this.#open;
    [this.#open, this.#isShort, this.#shown] = [null, false, {}];
    if (open && isWhole) this.#onRaised(open);
  }
}
