import { CAPS } from "../../model/caps.ts";
import type { Frame } from "../../model/facts.ts";
import type { PrintedCrash } from "../language.ts";
import { type Header, NAMES_CAUSE } from "./lines.ts";
import { vendor } from "./names.ts";

/** One exception of a chain, as it was printed. */
export interface Thrown extends Header {
  line: number;
  frames: Frame[];
  /** How many more frames it shares with the exception that encloses it. */
  omitted: number;
}

/** The most that the JVM prints by default. */
export const MOST_FRAMES = 1024;
/** How many frames are kept at each end of a long run of one vendor's. */
const RUN_END = 6;

/** Follows an exception down its causes, and keeps the deepest that has a stack. */
export class Chain {
  readonly #first: Thrown;
  #root: Thrown;
  #suppressed: Frame[] | null = null;
  /** How many of the root's outermost frames the text does not show. */
  #missing: number;

  constructor(first: Thrown) {
    this.#first = this.#root = first;
    this.#missing = first.omitted;
  }

  add(thrown: Thrown): void {
    const root = this.#root;
    if (thrown.role === "wrapper") {
      root.frames = [...root.frames, ...thrown.frames].slice(0, MOST_FRAMES);
    } else if (thrown.role === "suppressed") {
      this.#suppressed = wholeStack(thrown, root.frames);
    } else if (this.#suppressed && isCaughtIn(thrown, this.#suppressed) && !isCaughtIn(thrown, root.frames)) {
      // Pastes lose the indentation that shows whose cause this is.
      this.#suppressed = wholeStack(thrown, this.#suppressed);
    } else if (thrown.frames.length === 0 && thrown.omitted === 0 && root.frames.length > 0) {
      // The stack is only a wrapper's. It names its cause, as the JVM's own wrappers do, and so proves nothing.
      if (!NAMES_CAUSE.test(root.message))
        root.message = `${root.message.slice(0, CAPS.summaryLength)}: ${thrown.message}`;
    } else {
      const shown = Math.max(0, thrown.omitted - this.#missing);
      const isFilled = thrown.omitted === 0 || (shown > 0 && shown <= root.frames.length);
      const frames = isFilled ? wholeStack({ ...thrown, omitted: shown }, root.frames) : thrown.frames;
      if (!isFilled) this.#missing = thrown.omitted;
      this.#root = { ...thrown, frames };
      this.#suppressed = null;
    }
  }

  /** Null if the text only mentions an exception. */
  toCrash(): PrintedCrash | null {
    const { message, role, frames } = this.#root;
    if (frames.length === 0 && this.#first.role !== "uncaught") return null;
    return {
      message: message.endsWith(":") ? message.slice(0, -1) : message,
      ...(role === "cause" && { heading: "Caused by" }),
      frames: message.includes("StackOverflowError") ? frames : withoutLongRuns(frames),
      printedFrames: frames,
      ...(this.#missing > 0 && { isCutShort: true }),
      line: this.#first.line,
      isQuoted: !this.#first.startsLine,
      logger: null,
    };
  }
}

/** Fills in the frames that were omitted. A cause from another thread goes on where that thread was waited for. */
function wholeStack({ frames, omitted }: Thrown, enclosing: readonly Frame[]): Frame[] {
  if (omitted > enclosing.length) return frames;
  if (omitted > 0) return [...frames, ...enclosing.slice(-omitted)].slice(0, MOST_FRAMES);
  const isSameThread = frames.at(-1)?.function === enclosing.at(-1)?.function;
  return isSameThread ? frames : [...frames, ...enclosing].slice(0, MOST_FRAMES);
}

/** A cause is printed down to the function that caught it, which the enclosing stack has at the same depth. */
function isCaughtIn({ frames, omitted }: Thrown, enclosing: readonly Frame[]): boolean {
  return frames.length > 0 && frames.at(-1)?.function === enclosing.at(-omitted - 1)?.function;
}

/** A framework can fill all the room for frames by itself, and leave none for the project that called it. */
function withoutLongRuns(frames: Frame[]): Frame[] {
  if (frames.length <= CAPS.frames) return frames;
  const vendors = frames.map(vendor);
  const isInsideRun = (index: number): boolean =>
    index >= RUN_END &&
    index + RUN_END < frames.length &&
    vendors.slice(index - RUN_END, index + RUN_END + 1).every((each) => each === vendors[index]);
  return frames.filter((_, index) => index < 2 * RUN_END || !isInsideRun(index));
}
