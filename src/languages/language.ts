import type { Packing } from "../logs/lines/clean.ts";
import type { Line } from "../logs/lines/line.ts";
import type { Triggers } from "../logs/lines/triggers.ts";
import type { Wrapping } from "../logs/lines/wrapping.ts";
import type { Crash, Frame, LanguageName } from "../model/facts.ts";
import type { SourceLocation } from "../model/product.ts";
import type { OwnCode } from "./own-code.ts";

/** How one runtime prints a crash, and what its frames and messages mean. */
export interface Language extends OwnCode {
  name: LanguageName;
  triggers: Triggers;
  packing: Packing;
  wrapping: Wrapping;
  /** A reader for one text. */
  createReader(listener: CrashListener): CrashReader;
  /** Matches the lines of a stack, which the text search leaves out: stacks are compared as stacks. */
  stackLine: RegExp;

  /** Whether a frame is in the runtime or the standard library. */
  isRuntime(frame: Frame): boolean;
  /** Whether a frame fails on its caller's behalf, as an assertion does. */
  isHelper(frame: Frame): boolean;
  /** What a line of source raises, for a runtime that prints those. */
  raisedBy?(statement: string): Frame["raises"];
  /** Whether a frame is the crashing program's own, and not that of a library which it links. */
  isProgram(frame: Frame): boolean;
  /** Whether a frame is a closure that only a number tells from its neighbours. */
  isNameless(frame: Frame): boolean;
  /** A function's name, less all that changes between builds. */
  stableName(frame: Frame): string;
  /** The library and version that a frame's path shows, as `name@version`. */
  packageVersion(frame: Frame): string | null;
  /** A frame's line on GitHub, if its path alone says where that is. */
  sourceLocation(frame: Frame): SourceLocation | null;
  messageKind(message: string): MessageKind;

  /** A function's name as a comment shows it. */
  shortName(name: string): string;
  /** The crash's first line, in the runtime's own words. */
  headline(crash: Crash): string;
  /** What to ask of a reporter who left the stack out. It follows "Please". */
  stackRequest: string;
}

export interface MessageKind {
  /** The message without the reporter's data, so that it is equal for all who hit one bug. */
  kind: string;
  /** The same with the causes that follow its first clause, where it has any. */
  fullKind?: string;
  /** Set if code raised it on purpose, as a library does when it is misused. */
  isDeliberate?: boolean;
  /** Set if any line of a function could give this message, so that only crashes at one line are one bug. */
  isVague?: boolean;
  /**
   * What the message says of where the bug is. "caller": inside a library, it is usually the caller's fault.
   * "user": it is in whichever code uses the library, however deep in that the stack goes, as with a race.
   * "recursion": in the stack's cycle, and not at its top. "environment": nowhere in the code.
   */
  fault?: "caller" | "user" | "recursion" | "environment";
}

/** A crash as the text has it, before anything is known of whose it is. */
export interface PrintedCrash
  extends Pick<Crash, "message" | "heading" | "frames" | "calledFunction" | "isCutShort" | "line"> {
  /** The whole stack with its names as printed. Handlers and vendor prefixes can tell which program ran. */
  printedFrames: Frame[];
  /** Whether the message was part of a sentence, and not a line of its own. */
  isQuoted: boolean;
  logger: string | null;
}

export interface CrashListener {
  /** Matches what programs print in the ordinary way, which can land between a message and its stack. */
  ordinaryOutput: RegExp;
  /** Called where a crash may be starting. If it is one, the reader hands it to the function that is returned. */
  crashStartsAt(line: number): (crash: PrintedCrash) => void;
}

export interface CrashReader {
  /** Whether it is in the middle of something, and must see the next line whatever that holds. */
  readonly wantsNextLine: boolean;
  read(line: Line): void;
  /** Hands on the crashes that the end of the text cut short. */
  finish(): void;
}
