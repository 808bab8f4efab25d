import type { Frame } from "../../model/facts.ts";
import { FENCE } from "../../text/markdown.ts";
import type { PrintedCrash } from "../language.ts";
import {
  belowOriginalPanic,
  hasPanicFrame,
  isOutermost,
  isSelfPrinted,
  STUCK_TEST,
  timeoutRank,
} from "./failing-frames.ts";
import { type Announcement, completeMessage, RUNTIME_PANIC } from "./message.ts";
import type { MessageAbove } from "./message-above.ts";
import { StackBuilder } from "./stack.ts";
import { isStandardLibrary, withoutVendorPrefix } from "./symbols.ts";

// Sample: created by testing.(*T).Run in goroutine 1, or the race detector's Previous read at 0x00c000124018
const END_OF_STACK =
  /^(?:created by |With go-routine called from|exit status \d|Previous (?:atomic )?(?:read|write) |Goroutine \d+ \(|={18}$)/;
// Sample: the same behind a prefix that was not learnt
const PREFIXED_END = /\screated by \S+\.\S+(?: in goroutine \d+)?$/;
// Sample: -> example.com/shop.checkout, where chi points at the frame that panicked
const ARROW = /^-> /;
// Sample: ### Expected Behavior, or the edge of a banner or a box
const END_OF_OUTPUT = /^(?:!{5}|╵|#{1,4} )/;
// Sample: the `chan receive` of goroutine 1 [chan receive, 9 minutes]:
const PARKED = /^(?:chan |select|IO wait|semacquire|sleep|sync\.|finalizer wait|GC \w+ wait|force gc)/;
// Sample: test timed out after 10m0s
const TEST_TIMEOUT = /^test timed out/;
// Sample: all goroutines are asleep - deadlock!
const DEADLOCK = /^all goroutines are asleep/;

/** A message may run over many lines, but a stack has few lines that are not frames. */
const MOST_STRAYS = { beforeStack: 60, inStack: 12, afterQuote: 6 };
const MOST_WRAPPED_LINES = 30;
const MOST_GOROUTINES = 5000;

/** One panic whose lines are still being read. */
export class OpenPanic {
  readonly announcement: Announcement | null;
  /** What stood above a stack that nothing announced. */
  above: MessageAbove | null = null;
  /** Whether a handler said that the stack is a panic's, though not in the same line as the message. */
  isHeralded = false;
  /** Whether the reporter said so, just above frames whose header they left out. */
  isSaidToPanic = false;
  /** How many recover handlers are known to have run. */
  handlers: number;
  hasHeader = false;
  stack = new StackBuilder();
  /** The last line that belonged to it. */
  lastLine: number;
  /** Set when no later line can belong to it. */
  isDone = false;
  /** The lines from the announcement to the stack, and whether more of them may come. */
  readonly #wrapped: string[] = [];
  #isWrapping = true;
  #strays = 0;
  #state = "";
  #goroutines = 0;
  /** Whether the current goroutine's end was seen. */
  #hasEnded = false;
  /** Of a timeout's goroutines so far, the one that explains it best. */
  #best: { stack: StackBuilder; rank: number } | null = null;

  constructor(announcement: Announcement | null, line: number) {
    this.announcement = announcement;
    this.handlers = Number(announcement?.wasRecovered ?? false);
    this.lastLine = line;
  }

  /** Whether a stack that starts now may be its own. */
  get awaitsStack(): boolean {
    const { announcement } = this;
    // A sentence that quotes a panic, such as a title, is not the start of a stack that comes much later.
    const isPrinted = announcement?.proof === "printed" || announcement?.calledFunction !== undefined;
    if (!announcement || (!isPrinted && this.#strays > MOST_STRAYS.afterQuote)) return false;
    const { frames, style } = this.stack;
    if (this.#isTimeout) return true;
    // An error that is a panic's value may list where it was made, before the runtime prints where it was raised.
    if (style === "listed") return !hasPanicFrame(frames);
    // The runtime's own stack may come first, and says nothing of the program.
    return frames.every(({ function: name }) =>
      this.hasHeader ? name.startsWith("runtime.") : isStandardLibrary(name),
    );
  }

  get #isTimeout(): boolean {
    return TEST_TIMEOUT.test(this.announcement?.message ?? "");
  }

  /** Takes a goroutine's header, and returns whether that goroutine is part of this panic. */
  takeHeader(state: string, line: number): boolean {
    const isOwn = this.awaitsStack && ++this.#goroutines <= MOST_GOROUTINES;
    if (this.hasHeader) this.#hasEnded = true;
    if (!isOwn || (this.#isTimeout && this.#rankGoroutine())) return false;
    // A goroutine that is parked raised nothing, even if it is the first to be printed.
    const isBystander = PARKED.test(state) && !this.#isTimeout && !DEADLOCK.test(this.announcement?.message ?? "");
    const isFinished = this.#state.startsWith("running") && !this.#isTimeout;
    if (isBystander || (isFinished && this.stack.frames.some((frame) => frame.line !== null))) return false;
    this.startStack(state, line);
    return true;
  }

  startStack(state: string, line: number): void {
    this.stack = new StackBuilder();
    this.hasHeader = true;
    this.lastLine = line;
    this.#state = state;
    this.#isWrapping = this.#hasEnded = false;
    this.#strays = 0;
  }

  /** Takes any other line, and returns whether it was a frame's. `mayBeOwn` is false for another writer's record. */
  take(text: string, line: number, mayBeOwn: boolean): boolean {
    const { frames, style } = this.stack;
    const hasStack = this.hasHeader ? frames.length > 0 : frames.some((frame) => frame.line !== null);
    const isBreak = FENCE.test(text) || END_OF_OUTPUT.test(text);
    if (hasStack && (isBreak || END_OF_STACK.test(text))) return this.#endStack(!isBreak);
    if (this.stack.add(text)) {
      this.isHeralded ||= ARROW.test(text);
      this.lastLine = line;
      this.#strays = 0;
      this.#isWrapping = false;
      return true;
    }
    if (hasStack && PREFIXED_END.test(text)) return this.#endStack(true);
    // Nothing marks the end of a library's list of frames, and the next record may have a list of its own.
    if (hasStack && style !== "calls" && text !== "" && !this.stack.isInFrame && !this.awaitsStack) this.isDone = true;
    if (!mayBeOwn) return false;
    this.#isWrapping &&= !isBreak && !END_OF_STACK.test(text) && this.#wrapped.length < MOST_WRAPPED_LINES;
    if (this.#isWrapping) this.#wrapped.push(text);
    if (++this.#strays > (frames.length > 0 ? MOST_STRAYS.inStack : MOST_STRAYS.beforeStack)) this.isDone = true;
    return false;
  }

  #endStack(isWhole: boolean): false {
    this.#hasEnded ||= isWhole;
    this.isDone = !this.#isTimeout || this.#rankGoroutine();
    return false;
  }

  /** Returns whether the current goroutine is the stuck test. */
  #rankGoroutine(): boolean {
    const rank = this.stack.frames.length > 0 ? timeoutRank(this.stack.frames) : -1;
    if (rank > (this.#best?.rank ?? -1)) this.#best = { stack: this.stack, rank };
    return rank === STUCK_TEST;
  }

  /** The crash, if it is one. A stack with no message after an earlier stack is taken for the rest of that dump. */
  toCrash(hasSeenStack: boolean): Omit<PrintedCrash, "logger" | "line"> | null {
    if (this.#isTimeout) this.#rankGoroutine();
    const stack = this.#best?.stack ?? this.stack;
    const printedFrames = this.#provenFrames(stack);
    const message = this.#message(printedFrames);
    if (!this.#isCrash(printedFrames, message !== "" || !hasSeenStack, hasSeenStack)) return null;

    const { heading, calledFunction, proof } = this.announcement ?? {};
    const frames = belowOriginalPanic(printedFrames, this.handlers || Number(this.isHeralded)).map((frame) => ({
      ...frame,
      function: withoutVendorPrefix(frame.function),
    }));
    const isWhole = this.#hasEnded || stack !== this.stack || isOutermost(stack.last);
    const isCutShort = !isWhole && (this.hasHeader || (printedFrames.length > 0 && frames.length === 0));
    const optional = { heading, calledFunction, isCutShort: isCutShort || undefined };
    return { message, frames, printedFrames, isQuoted: proof === "quoted", ...optional };
  }

  #provenFrames({ frames, style }: StackBuilder): Frame[] {
    if (this.hasHeader) return frames;
    // A logger lists where it was called from with any error, even one that only tells of a panic elsewhere.
    const isPanics = this.isHeralded || this.announcement?.proof === "printed" || hasPanicFrame(frames);
    if (style === "listed" && !isPanics) return [];
    // With no header to vouch for them, calls are frames only if they have files.
    return frames.filter((frame) => frame.line !== null);
  }

  #isCrash(frames: readonly Frame[], isNew: boolean, hasSeenStack: boolean): boolean {
    if (this.announcement) return frames.length > 0 || this.announcement.proof !== "none";
    if (this.isHeralded) return frames.length > 0;
    if (hasPanicFrame(frames)) return this.hasHeader || isNew;
    if (this.isSaidToPanic) return frames.length > 1 && !isSelfPrinted(frames);
    // A bare stack is a crash whose message was cut off, unless it is a debugging aid or the rest of an earlier dump.
    return this.hasHeader && frames.some((frame) => frame.line !== null) && !isSelfPrinted(frames) && !hasSeenStack;
  }

  #message(frames: readonly Frame[]): string {
    if (this.announcement) return completeMessage(this.announcement, this.#wrapped, this.hasHeader);
    const { text = "", isLabelled = false } = this.above ?? {};
    // Only a panic handler prints a message with nothing to mark it. Above any other stack, the line could be anything.
    const isHandlers = isSelfPrinted(frames) || this.isHeralded || this.stack.style !== "calls";
    return isHandlers || RUNTIME_PANIC.test(text) || (isLabelled && hasPanicFrame(frames)) ? text : "";
  }
}
