import type { Line } from "../../logs/lines/line.ts";
import { MOST_LINES_BEFORE } from "../../logs/lines/select.ts";
import type { Frame } from "../../model/facts.ts";
import type { CrashListener, CrashReader, PrintedCrash } from "../language.ts";
import {
  type Announcement,
  announcementIn,
  bareMessageAbove,
  completeMessage,
  isBanner,
  isRuntimeMessage,
} from "./message.ts";
import { belowOriginalPanic, hasPanicFrame, isSelfPrinted, StackBuilder } from "./stack.ts";
import { isStandardLibrary, withoutVendorPrefix } from "./symbols.ts";
import { UnknownPrefix } from "./unknown-prefix.ts";

/** A panic whose lines are still being read. Each logger has at most one, since plugins that die together interleave their lines. */
interface OpenPanic {
  onCrash: (crash: PrintedCrash) => void;
  announcement: Announcement | null;
  /** The line above a stack that nothing announced. */
  above: string;
  /** The lines from the announcement to the stack, and whether more of them may come. */
  wrapped: string[];
  isWrapping: boolean;
  hasHeader: boolean;
  stack: StackBuilder;
  logger: string | null;
  line: number;
  /** The last line that belonged to it, and how many of its logger's lines since then did not. */
  lastLine: number;
  strays: number;
}

// Sample: goroutine 1 gp=0xc000002380 m=0 mp=0x526660 [running]:
const GOROUTINE_HEADER = /goroutine \d+(?: gp=\S+ m=\S+(?: mp=\S+)?)? \[(?<state>[^\]]{1,100})\]/;
// Sample: created by testing.(*T).Run in goroutine 1
const END_OF_STACK = /^(?:created by |With go-routine called from|exit status \d|!{5}|╵|#{1,4} )/;
// Sample: the ``` of a code fence
const FENCE = /^(?:```|~~~)/;

/** How far apart two lines of one report may be, with other loggers' lines between them. */
const MOST_INTERLEAVED_LINES = 400;
/** A message may run over many lines, but a stack has few lines that are not frames. */
const MOST_STRAYS = { beforeStack: 60, inStack: 12, afterQuote: 6 };
const MOST_WRAPPED_LINES = 30;
const MOST_OPEN_PANICS = 16;
const MOST_BARE_STACKS = 1000;

/** Finds Go panics in a stream of lines, and hands each on when its failing goroutine ends. */
export class PanicReader implements CrashReader {
  readonly #listener: CrashListener;
  readonly #prefix = new UnknownPrefix();
  readonly #panics = new Map<string | null, OpenPanic>();
  #recent: Line[] = [];
  #hasSeenStack = false;
  #bareStacks = 0;
  #linesSinceBanner = Number.POSITIVE_INFINITY;

  constructor(listener: CrashListener) {
    this.#listener = listener;
  }

  get wantsNextLine(): boolean {
    return this.#panics.size > 0 || this.#linesSinceBanner < MOST_LINES_BEFORE;
  }

  read(prefixed: Line): void {
    const line = this.#prefix.strip(prefixed);
    if (this.#prefix.learn(line)) this.#recent = this.#recent.map((earlier) => this.#prefix.strip(earlier));
    for (const panic of this.#panics.values()) {
      if (line.number - panic.lastLine > MOST_INTERLEAVED_LINES) this.#close(panic);
    }
    if (line.number - (this.#recent.at(-1)?.number ?? 0) > 1) this.#recent = [];

    this.#linesSinceBanner = isBanner(line.text) ? 0 : this.#linesSinceBanner + 1;

    const header = GOROUTINE_HEADER.exec(line.text);
    const lead = header ? line.text.slice(0, header.index) : line.text;
    const announcement = announcementIn(lead, this.#recent);
    if (announcement) this.#announce(announcement, line);
    if (header) this.#startStack(line, announcement ? "" : lead, header.groups?.state ?? "");
    else if (!announcement) this.#continue(line);

    if (this.#recent.push(line) > MOST_LINES_BEFORE) this.#recent.shift();
  }

  finish(): void {
    for (const panic of this.#panics.values()) this.#close(panic);
  }

  #announce(announcement: Announcement, line: Line): void {
    const open = this.#panics.get(line.logger);
    if (open?.announcement && open.stack.frames.length === 0) {
      // A panic that follows another at once was raised while handling it. The first is the original.
      if (open.announcement.proof === "printed" && line.number - open.lastLine <= 1 && !open.hasHeader) {
        open.lastLine = line.number;
        return;
      }
      if (open.announcement.proof === "printed" && announcement.proof === "none") return;
    }
    this.#open(announcement, line);
  }

  #startStack(line: Line, lead: string, state: string): void {
    const panic = this.#panics.get(line.logger) ?? this.#adoptBareMessage(line.logger);
    if (panic && awaitsStack(panic)) {
      Object.assign(panic, { stack: new StackBuilder(), hasHeader: true, isWrapping: false, strays: 0 });
      panic.lastLine = line.number;
      return;
    }
    if (panic) this.#close(panic);
    if (!state.startsWith("running")) return;
    // A dump may go on for a million goroutines, and only a handler's banner can start another crash among them.
    if (++this.#bareStacks > MOST_BARE_STACKS && this.#linesSinceBanner >= MOST_LINES_BEFORE) return;

    const above = this.#messageAbove(line, lead);
    const opened = this.#open(null, { ...line, number: above?.number ?? line.number });
    Object.assign(opened, { above: above?.text ?? "", hasHeader: true, isWrapping: false, lastLine: line.number });
  }

  /** One panic handler glues the header to the message. Other text before a header is a prefix. */
  #messageAbove(header: Line, lead: string): Line | null {
    if (lead !== "" && lead === lead.trimEnd()) return { ...header, text: lead };
    const { ordinaryOutput } = this.#listener;
    return bareMessageAbove(
      this.#recent.filter((line) => line.logger === header.logger && !ordinaryOutput.test(line.text)),
    );
  }

  /** A host program may show a plugin's `panic:` line with no prefix, and the rest of its report with one. */
  #adoptBareMessage(logger: string | null): OpenPanic | undefined {
    const bare = this.#panics.get(null);
    if (!bare || bare.hasHeader || bare.stack.frames.length > 0) return undefined;
    this.#panics.delete(null);
    this.#panics.set(logger, Object.assign(bare, { logger }));
    return bare;
  }

  #continue(line: Line): void {
    const panic = this.#panics.get(line.logger) ?? this.#panicWrappedOnto(line);
    if (!panic) return;
    const hasFrames = panic.stack.frames.length > 0;
    const isFence = FENCE.test(line.text);
    if (hasFrames && (isFence || END_OF_STACK.test(line.text)) && panic.hasHeader) {
      this.#close(panic);
    } else if (panic.stack.add(line.text)) {
      Object.assign(panic, { lastLine: line.number, strays: 0, isWrapping: false });
    } else if (line.level === null || line.logger !== null) {
      panic.isWrapping &&= !isFence && !END_OF_STACK.test(line.text) && panic.wrapped.length < MOST_WRAPPED_LINES;
      if (panic.isWrapping) panic.wrapped.push(line.text);
      if (++panic.strays > (hasFrames ? MOST_STRAYS.inStack : MOST_STRAYS.beforeStack)) this.#close(panic);
    }
  }

  /** When a terminal wraps a plugin's line, the rest of it has no prefix. */
  #panicWrappedOnto(line: Line): OpenPanic | undefined {
    if (line.logger !== null || line.level !== null) return undefined;
    const previous = this.#recent.slice(-3).findLast(({ level }) => level !== null);
    return previous?.logger ? this.#panics.get(previous.logger) : undefined;
  }

  #open(announcement: Announcement | null, { logger, number }: Line): OpenPanic {
    const [oldest] = this.#panics.size >= MOST_OPEN_PANICS ? this.#panics.values() : [];
    const replaced = this.#panics.get(logger) ?? oldest;
    if (replaced) this.#close(replaced);
    const panic: OpenPanic = {
      onCrash: this.#listener.crashStartsAt(number),
      announcement,
      above: "",
      wrapped: [],
      isWrapping: true,
      hasHeader: false,
      stack: new StackBuilder(),
      logger,
      line: number,
      lastLine: number,
      strays: 0,
    };
    this.#panics.set(logger, panic);
    return panic;
  }

  #close(panic: OpenPanic): void {
    const { announcement, logger, line } = panic;
    this.#panics.delete(logger);
    // With no header to vouch for them, calls are frames only if they have files.
    const frames = panic.stack.frames.filter((frame) => panic.hasHeader || frame.line !== null);
    if (!this.#isCrash(announcement, frames)) return;
    this.#hasSeenStack ||= frames.length > 0;
    const isQuoted = announcement?.proof === "quoted";
    const { calledFunction } = announcement ?? {};
    const message = messageOf(panic, frames);
    const failing = belowOriginalPanic(frames).map((frame) => ({
      ...frame,
      function: withoutVendorPrefix(frame.function),
    }));
    panic.onCrash({ message, frames: failing, printedFrames: frames, isQuoted, calledFunction, logger, line });
  }

  #isCrash(announcement: Announcement | null, frames: readonly Frame[]): boolean {
    if (announcement) return frames.length > 0 || announcement.proof !== "none";
    if (hasPanicFrame(frames)) return true;
    // A bare stack is a crash whose message was cut off, unless it is a debugging aid or the rest of an earlier dump.
    return frames.some((frame) => frame.line !== null) && !isSelfPrinted(frames) && !this.#hasSeenStack;
  }
}

function awaitsStack({ announcement, stack, strays, hasHeader }: OpenPanic): boolean {
  // A sentence that quotes a panic, such as a title, is not the start of a stack that comes much later.
  const isPrinted = announcement?.proof === "printed" || announcement?.calledFunction !== undefined;
  if (!announcement || (!isPrinted && strays > MOST_STRAYS.afterQuote)) return false;
  // The runtime's own stack may come first, and says nothing of the program.
  return stack.frames.every(({ function: name }) =>
    hasHeader ? name.startsWith("runtime.") : isStandardLibrary(name),
  );
}

function messageOf({ announcement, above, wrapped, hasHeader }: OpenPanic, frames: readonly Frame[]): string {
  if (announcement) return completeMessage(announcement, wrapped, hasHeader);
  // Only a panic handler prints a message with nothing to mark it. Above any other stack, the line could be anything.
  return isSelfPrinted(frames) || isRuntimeMessage(above) ? above : "";
}
