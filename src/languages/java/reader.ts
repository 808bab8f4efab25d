import type { Line } from "../../logs/lines/line.ts";
import type { Frame } from "../../model/facts.ts";
import type { CrashListener, CrashReader, PrintedCrash } from "../language.ts";
import { Chain, MOST_FRAMES, type Thrown } from "./chain.ts";
import { brokenFrame, clippedFrame, type Header, OMITTED, parseFrame, parseHeader, THREAD_DUMP } from "./lines.ts";

/** How many other lines may come before a stack's next line: the rest of a message, or other threads' output. */
const PATIENCE = { afterHeader: 24, afterFrame: 6, afterUncertainHeader: 2 } as const;
/** A server can log an exception for every request. After this many, only uncaught ones are read. */
export const MOST_LOGGED = 2000;
/** Android prints this a line or two above an uncaught exception. */
export const ANDROID_BANNER = "FATAL EXCEPTION";

/** Reads each exception, with its causes, as one crash. A stack with no exception above it is no crash. */
export class ExceptionReader implements CrashReader {
  readonly #listener: CrashListener;
  #report: ((crash: PrintedCrash) => void) | null = null;
  #chain: Chain | null = null;
  /** The exception whose frames are being read. */
  #thrown: Thrown | null = null;
  /** The line before, if it could be a header. */
  #uncertain: Thrown | null = null;
  /** The line before, if it stopped within a frame. */
  #broken: string | undefined;
  #linesLeft = 0;
  #room = MOST_LOGGED;

  constructor(listener: CrashListener) {
    this.#listener = listener;
  }

  get wantsNextLine(): boolean {
    return this.#linesLeft > 0;
  }

  read({ text, number }: Line): void {
    if (this.wantsNextLine && text !== "" && this.#readStack(text)) {
      this.#linesLeft = PATIENCE.afterFrame;
      return;
    }
    if (text !== "") this.#uncertain = null;
    const header = parseHeader(text);
    if (header) this.#readHeader(header, number);
    else if (text.includes(ANDROID_BANNER)) {
      this.finish();
      this.#linesLeft = PATIENCE.afterFrame;
      this.#room = Math.max(this.#room, 1);
    } else if (this.wantsNextLine && (--this.#linesLeft === 0 || THREAD_DUMP.test(text))) this.finish();
  }

  finish(): void {
    this.#closeThrown();
    const crash = this.#chain?.toCrash();
    if (crash) this.#report?.(crash);
    this.#chain = this.#uncertain = null;
    this.#broken = undefined;
    this.#linesLeft = 0;
  }

  /** Returns whether the line was part of a stack. */
  #readStack(text: string): boolean {
    const broken = this.#broken;
    const mended = broken && !text.startsWith("at ") ? parseFrame(broken + text) : null;
    const frame = mended ?? parseFrame(text);
    this.#broken = frame ? undefined : brokenFrame(text);
    // Other languages' frames can start alike, so a clipped one counts only beside a whole one.
    if (broken && !mended && (frame || this.#thrown?.frames.length)) this.#addFrame(clippedFrame(broken));
    if (frame) this.#addFrame(frame);
    const omitted = frame ? undefined : OMITTED.exec(text)?.groups?.count;
    if (omitted && this.#thrown) this.#thrown.omitted = Number(omitted);
    return Boolean(frame ?? omitted ?? this.#broken);
  }

  #addFrame(frame: Frame): void {
    if (this.#uncertain) this.#start(this.#uncertain);
    const thrown = this.#thrown;
    if (thrown?.omitted === 0 && thrown.frames.length < MOST_FRAMES) thrown.frames.push(frame);
  }

  #readHeader(header: Header, line: number): void {
    const thrown: Thrown = { ...header, line, frames: [], omitted: 0 };
    const open = this.#thrown;
    const isInMessage = open?.frames.length === 0 && open.omitted === 0 && (open.startsLine || open.role !== "thrown");
    if (isInMessage && header.role === "thrown" && !(header.isCertain && header.startsLine)) {
      if (--this.#linesLeft === 0) this.finish();
      return;
    }
    if (!header.isCertain) {
      if (this.#room <= 0) return;
      this.#uncertain = thrown;
      this.#linesLeft = Math.max(this.#linesLeft, PATIENCE.afterUncertainHeader);
      return;
    }
    if (open && header.role !== "thrown" && header.role !== "uncaught") {
      this.#closeThrown();
      this.#thrown = thrown;
    } else if (this.#room > 0 || header.role === "uncaught") {
      this.#start(thrown);
    } else {
      this.finish();
      return;
    }
    this.#linesLeft = PATIENCE.afterHeader;
  }

  #start(thrown: Thrown): void {
    this.finish();
    this.#room--;
    this.#thrown = thrown;
    this.#report = this.#listener.crashStartsAt(thrown.line);
  }

  #closeThrown(): void {
    if (this.#chain && this.#thrown) this.#chain.add(this.#thrown);
    else if (this.#thrown) this.#chain = new Chain(this.#thrown);
    this.#thrown = null;
  }
}
