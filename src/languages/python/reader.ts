import type { Line } from "../../logs/lines/line.ts";
import { prefixBefore, UnknownPrefix } from "../../logs/lines/unknown-prefix.ts";
import type { Frame } from "../../model/facts.ts";
import type { CrashListener, CrashReader } from "../language.ts";
import { atFault, innermostFirst, type Link, within } from "./chain.ts";
import type { Raised } from "./frames.ts";
import { PytestReader } from "./pytest.ts";
import { TracebackReader } from "./traceback.ts";
import { MOST_TRACEBACKS } from "./triggers.ts";

/** A message and its notes can fill many lines before the next exception of a chain. */
const MOST_LINES_TO_LINK = 40;
/** pytest quotes whole tracebacks in its explanations, as of a subprocess or a syntax error. */
const QUOTED_BY_PYTEST = "E  ";

// Sample: a frame, the header of IPython or faulthandler, or a rule of pytest's
const LINE_START =
  /File "[^"]*", line \d|\b\w+ +Traceback \(most recent call last\)$|(?<!=)=+ (?:FAILURES|ERRORS) =|(?<!_)_{3,} \w/;
const PREFIX = prefixBefore(LINE_START);
// Sample: any line that `LINE_START` can match, which is far quicker to find
const MAY_START = /", line \d|call last\)$|S =|___ /;
// Sample: The above exception was the direct cause of the following exception:
const LINK = /(?<cause>The above exception was the direct cause)|During handling of the above exception/;
// Sample: +-+---------------- 1 ----------------, before a member of an exception group
const MEMBER = /(?<first>\+-)?\+-{8,20} \d+ -{8}/;

/** Reads Python's exceptions. A chain is one crash, and so is each member of a group. */
export class ExceptionReader implements CrashReader {
  readonly #listener: CrashListener;
  readonly #prefix = new UnknownPrefix();
  readonly #traceback = new TracebackReader((raised) => this.#add(raised));
  readonly #pytest = new PytestReader((raised) => this.#add(raised));
  /** The last exception, until it is clear that no other is chained to it. */
  #held: Raised | null = null;
  /** What the next exception is to the one that is held. */
  #next: Link | "first member" | "member" | null = null;
  /** The frames that lead to the group whose members are being read. */
  #groupFrames: Frame[] = [];
  #linesLeft = 0;
  #count = 0;

  constructor(listener: CrashListener) {
    this.#listener = listener;
  }

  get wantsNextLine(): boolean {
    if (this.#count >= MOST_TRACEBACKS) return false;
    return this.#held !== null || this.#traceback.isOpen || this.#pytest.wantsNextLine;
  }

  read(line: Line): void {
    if (this.#count >= MOST_TRACEBACKS) return;
    const [text, number] = [this.#withoutPrefix(line), line.number];
    const isInChain = this.#held !== null || this.#traceback.isOpen;
    const link = isInChain ? LINK.exec(text) : null;
    const member = isInChain ? MEMBER.exec(text) : null;
    if (link || member) {
      this.#traceback.finish();
      if (link) this.#next = link.groups?.cause ? "cause" : "context";
      else if (this.#next !== "first member") this.#next = member?.groups?.first ? "first member" : "member";
      this.#linesLeft = MOST_LINES_TO_LINK;
    }
    if (!this.#pytest.isOpen && !text.startsWith(QUOTED_BY_PYTEST)) this.#traceback.read(text, number, line.level);
    this.#pytest.read(text, number);
    const isAwaited = this.#traceback.isOpen || (this.#next !== null && this.#pytest.wantsNextLine);
    if (this.#held && !isAwaited && --this.#linesLeft < 0) this.#report();
  }

  finish(): void {
    this.#traceback.finish();
    this.#report();
  }

  #withoutPrefix(line: Line): string {
    const { text } = this.#prefix.strip(line);
    const hasPrefix = MAY_START.test(text) && !text.startsWith(QUOTED_BY_PYTEST) && text.search(LINE_START) > 0;
    return hasPrefix && this.#prefix.learn(line, PREFIX) ? this.#prefix.strip(line).text : text;
  }

  #add(raised: Raised): void {
    this.#count++;
    const [held, next] = [this.#held, this.#next];
    if (held && (next === "cause" || next === "context")) this.#held = atFault(held, raised, next);
    else {
      if (held && next === "first member") this.#groupFrames = held.frames;
      else this.#report();
      if (next === null) this.#groupFrames = [];
      this.#held = within(this.#groupFrames, raised);
    }
    this.#next = null;
    this.#linesLeft = MOST_LINES_TO_LINK;
  }

  #report(): void {
    const held = this.#held;
    [this.#held, this.#next] = [null, null];
    if (!held) return;
    const { message, line } = held;
    const frames = innermostFirst(held.frames);
    const crash = { message, frames, printedFrames: frames, line, isQuoted: false, logger: null };
    this.#listener.crashStartsAt(line)(message === "" ? { ...crash, isCutShort: true } : crash);
  }
}
