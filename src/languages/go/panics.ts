import type { Line } from "../../logs/lines/line.ts";
import { MOST_LINES_BEFORE } from "../../logs/lines/select.ts";
import { prefixBefore, UnknownPrefix } from "../../logs/lines/unknown-prefix.ts";
import type { CrashListener, CrashReader, PrintedCrash } from "../language.ts";
import { type Announcement, announcementIn } from "./message.ts";
import { isBanner, messageAbove } from "./message-above.ts";
import { OpenPanic } from "./open-panic.ts";
import { startOfStack } from "./stack.ts";

interface Entry {
  panic: OpenPanic;
  line: number;
  onCrash: (crash: PrintedCrash) => void;
}

// Sample: goroutine 1 gp=0xc000002380 m=0 mp=0x526660 [running]:, or a library's coroutine root [panic]:
const HEADER = /goroutine \d+(?: gp=\S+ m=\S+(?: mp=\S+)?)? \[(?<state>[^\]]{1,100})\]|(?<= )\[panic\]:/;
// Sample: the `runner[12] out: ` of runner[12] out: goroutine 1 [running]:
const PREFIX = prefixBefore(
  /panic: |PANIC: |fatal error: |Call to function "|Error during |goroutine \d+ [[g]|WARNING: DATA RACE|Exception 0x|PC=0x/,
);
// Sample: the `runner[12] out: ` of runner[12] out: /src/shop/basket.go:64 (0x9a12f3)
const PREFIX_OF_FILE = prefixBefore(/(?<!Program )\S+\.go:\d+(?: [(+]0x\S+)?$|"(?:path|file|source)": "/);
// Sample: [Recovery] 2025/04/02 - 18:11:07 panic recovered:, after which gin prints the request and then the message
const HERALD = /panic recovered:$|goroutine panic\. |Test Panicked/;
// Sample: /usr/local/go/src/runtime/panic.go:262, the one line that nearly every form of a recovered panic's stack has
const PANIC_FILE = /runtime\/panic\.(?:go|c)(?::\d|")|"source": ?"panic\.go"/;
// Sample: the end of /src/shop/basket.go:64 (0x9a12f3), or of /src/shop/basket.go:64 +0x1d
const FRAME_ADDRESS = /\.go:\d+ [(+]0x[\da-f]+\)?$/;
// Sample: It panics here:, which a reporter writes above the part of a stack that they think matters
const SAYS_PANIC = /(?:^|\s)(?:[Pp]anic(?:s|ked|king)?|[Cc]rash(?:es|ed)?)(?:[.,:]?$|[,.]? )/;

/** How far apart two lines of one report may be, with other loggers' lines between them. */
const MOST_INTERLEAVED_LINES = 400;
const MOST_LINES_AFTER_HERALD = 60;
const MOST_LINES_AFTER_SAYING = 8;
const MOST_OPEN_PANICS = 16;
export const MOST_BARE_STACKS = 1000;

/** Finds Go panics in a stream of lines, and hands each on when its failing goroutine ends. */
export class PanicReader implements CrashReader {
  readonly #listener: CrashListener;
  readonly #prefix = new UnknownPrefix();
  /** Each logger has at most one, since plugins that die together interleave their lines. */
  readonly #open = new Map<string | null, Entry>();
  #recent: Line[] = [];
  #hasSeenStack = false;
  #bareStacks = 0;
  #linesSinceBanner = Number.POSITIVE_INFINITY;
  #linesSinceHerald = Number.POSITIVE_INFINITY;
  #linesSinceSaying = Number.POSITIVE_INFINITY;

  constructor(listener: CrashListener) {
    this.#listener = listener;
  }

  get wantsNextLine(): boolean {
    return this.#open.size > 0 || this.#linesSinceBanner < MOST_LINES_BEFORE || this.#expectsStack;
  }

  get #expectsStack(): boolean {
    return this.#isHeralded || this.#isSaidToPanic;
  }

  get #isSaidToPanic(): boolean {
    return this.#linesSinceSaying < MOST_LINES_AFTER_SAYING && !this.#hasSeenStack && this.#open.size === 0;
  }

  get #isHeralded(): boolean {
    return this.#linesSinceHerald < MOST_LINES_AFTER_HERALD;
  }

  read(prefixed: Line): void {
    const line = this.#prefix.strip(prefixed);
    this.#learnPrefix(line, PREFIX);
    for (const [logger, { panic }] of this.#open) {
      if (line.number - panic.lastLine > MOST_INTERLEAVED_LINES) this.#close(logger);
    }
    if (line.number - (this.#recent.at(-1)?.number ?? 0) > 1) this.#recent = [];

    this.#linesSinceBanner = isBanner(line.text) ? 0 : this.#linesSinceBanner + 1;
    this.#linesSinceHerald = HERALD.test(line.text) ? 0 : this.#linesSinceHerald + 1;
    this.#linesSinceSaying = line.level === null && SAYS_PANIC.test(line.text) ? 0 : this.#linesSinceSaying + 1;

    const header = HEADER.exec(line.text);
    // The frames below a header are a goroutine's, whose state says whether it panicked.
    if (header) this.#linesSinceSaying = Number.POSITIVE_INFINITY;
    const lead = header ? line.text.slice(0, header.index) : line.text;
    // A frame's line of source code may hold the words of an announcement.
    const isSource = this.#open.get(line.logger)?.panic.stack.isNameOfFrame(line.text);
    const announcement = isSource ? null : announcementIn(lead, this.#recent);
    if (announcement) this.#announce(announcement, line);
    if (header) this.#readHeader({ ...line, text: announcement ? "" : lead }, header.groups?.state);
    else if (!announcement && !this.#continue(line)) this.#findHeaderlessStack(line);

    if (this.#recent.push(line) > MOST_LINES_BEFORE) this.#recent.shift();
  }

  finish(): void {
    for (const logger of this.#open.keys()) this.#close(logger);
  }

  #learnPrefix(line: Line, pattern: RegExp): void {
    if (this.#prefix.learn(line, pattern)) this.#recent = this.#recent.map((earlier) => this.#prefix.strip(earlier));
  }

  #announce(announcement: Announcement, line: Line): void {
    const open = this.#open.get(line.logger)?.panic;
    if (open?.announcement?.proof === "printed" && open.stack.frames.length === 0) {
      // A panic that follows another at once was raised while handling it. The first is the original.
      if (line.number - open.lastLine <= 1 && !open.hasHeader) {
        open.lastLine = line.number;
        if (announcement.wasRecovered) open.handlers++;
        return;
      }
      if (announcement.proof === "none") return;
    }
    this.#add(new OpenPanic(announcement, line.number), line.logger, line.number);
  }

  /** `state` is a goroutine's. A library's own header has none, and stands only above a panic. */
  #readHeader(lead: Line, state: string | undefined): void {
    const open = this.#open.get(lead.logger)?.panic ?? this.#adoptBareMessage(lead.logger);
    if (open?.takeHeader(state ?? "running", lead.number)) return;
    this.#close(lead.logger);
    if (state?.startsWith("running") === false) return;
    const panic = this.#addBareStack(this.#recent, lead);
    panic?.startStack("running", lead.number);
    if (panic && state === undefined) panic.isHeralded = true;
  }

  /** Libraries print stacks with no header, which are known only by one of their frames. */
  #findHeaderlessStack(line: Line): void {
    if (!PANIC_FILE.test(line.text) && !(this.#expectsStack && FRAME_ADDRESS.test(line.text))) return;
    const open = this.#open.get(line.logger)?.panic;
    if (open && (open.awaitsStack || line.text.includes(" +0x"))) return;
    this.#learnPrefix(line, PREFIX_OF_FILE);
    const lines = [...this.#recent.filter(({ logger }) => logger === line.logger), this.#prefix.strip(line)];
    const start = startOfStack(lines.map(({ text }) => text));
    if (HEADER.test(lines[start - 1]?.text ?? "")) return;
    const panic = this.#addBareStack(lines.slice(0, start), { ...(lines[start] ?? line), text: "" });
    // An excerpt that starts within a frame has lost the top of its stack, where the fault is.
    if (panic && FRAME_ADDRESS.test(lines[start]?.text ?? "")) panic.isSaidToPanic = false;
    for (const { text, number } of lines.slice(start)) panic?.take(text, number, true);
  }

  #addBareStack(before: readonly Line[], lead: Line): OpenPanic | null {
    // A dump may go on for a million goroutines, and only a handler's banner can start another crash among them.
    if (++this.#bareStacks > MOST_BARE_STACKS && this.#linesSinceBanner >= MOST_LINES_BEFORE) return null;
    const { ordinaryOutput } = this.#listener;
    const own = before.filter(({ logger, text }) => logger === lead.logger && !ordinaryOutput.test(text));
    const panic = new OpenPanic(null, lead.number);
    panic.above = messageAbove(own, lead);
    panic.isHeralded = this.#isHeralded;
    panic.isSaidToPanic = this.#isSaidToPanic;
    this.#add(panic, lead.logger, panic.above?.number ?? lead.number);
    return panic;
  }

  /** A host program may show a plugin's `panic:` line with no prefix, and the rest of its report with one. */
  #adoptBareMessage(logger: string | null): OpenPanic | undefined {
    const bare = this.#open.get(null);
    if (!bare || bare.panic.hasHeader || bare.panic.stack.frames.length > 0) return undefined;
    this.#open.delete(null);
    this.#open.set(logger, bare);
    return bare.panic;
  }

  /** Returns whether the line was part of an open panic's stack. */
  #continue(line: Line): boolean {
    const logger = this.#open.has(line.logger) ? line.logger : this.#loggerWrappedOnto(line);
    const panic = this.#open.get(logger)?.panic;
    const isFrame = panic?.take(line.text, line.number, line.level === null || line.logger !== null) ?? false;
    if (panic?.isDone) this.#close(logger);
    return isFrame;
  }

  /** When a terminal wraps a plugin's line, the rest of it has no prefix. */
  #loggerWrappedOnto({ logger, level }: Line): string | null {
    if (logger !== null || level !== null) return logger;
    return this.#recent.slice(-3).findLast((line) => line.level !== null)?.logger ?? null;
  }

  #add(panic: OpenPanic, logger: string | null, line: number): void {
    this.#close(logger);
    const [oldest = null] = this.#open.keys();
    if (this.#open.size >= MOST_OPEN_PANICS) this.#close(oldest);
    this.#linesSinceHerald = Number.POSITIVE_INFINITY;
    this.#open.set(logger, { panic, line, onCrash: this.#listener.crashStartsAt(line) });
  }

  #close(logger: string | null): void {
    const entry = this.#open.get(logger);
    this.#open.delete(logger);
    const crash = entry?.panic.toCrash(this.#hasSeenStack);
    if (!entry || !crash) return;
    this.#hasSeenStack ||= crash.printedFrames.length > 0;
    entry.onCrash({ ...crash, logger, line: entry.line });
  }
}
