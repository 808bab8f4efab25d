import type { Packing } from "../../logs/lines/clean.ts";
import type { Triggers } from "../../logs/lines/triggers.ts";
import type { Crash } from "../../model/facts.ts";
import type { Language } from "../language.ts";
import { isHelper, isPlace, isRuntime } from "./frames.ts";
import { COMPILER_ERROR, messageKind } from "./message-kind.ts";
import { isMain, ownCode } from "./own-code.ts";
import { PanicReader } from "./panics.ts";
import { readPath } from "./paths.ts";
import { places, provesNothing } from "./places.ts";
import { shortName, withoutClosures } from "./symbols.ts";

/** A server can panic at every request. */
const mostHits = 2000;

const TRIGGERS: Triggers = {
  literals: [
    { literal: "panicked at", sample: "thread 'main' panicked at src/chart.rs:27:5:\nboom", mostHits },
    { literal: "failed at '", sample: "task '<main>' failed at 'boom', src/chart.rs:27", mostHits },
    { literal: "panicked (crashed", sample: "The application panicked (crashed).\nMessage:  boom", mostHits },
    { literal: "Panic occurred in", sample: "Panic occurred in file 'src/chart.rs' at line 27", mostHits },
    { literal: "piler error", sample: "error: internal compiler error: no type for node", mostHits },
  ],
  prose: /stack backtrace:|memory allocation of|upcall fail|had a problem and crashed/,
};

const PACKING: Packing = {
  // Sample: "thread 'main' panicked at src/chart.rs:27:5:\nboom\nstack backtrace:\n   0: rust_begin_unwind"
  escaped: /\.rs:\d+(?::\d+:?)?\\(?:r\\)?n|stack backtrace:\\[rn]|\(crashed\)\.\\[rn]/,
  // Sample: boom stack backtrace: 0: rust_begin_unwind 1: core::panicking::panic_fmt
  joined: /stack backtrace: +\d+: |\S +note: [Rr]un with `RUST_BACKTRACE/,
  // Sample: the spaces before `stack backtrace:` and before each frame's number
  lostBreak:
    / (?=stack backtrace:|note: (?:[Rr]un with `RUST|Some details)|\d{1,3}: +(?:0x[\da-f]+ - |<|\w+(?:::|\[)|rust_begin))/,
};

// Sample: 3: tidepool::chart::height, at ./src/chart.rs:27:5, or the note that ends most panics
const STACK_LINE =
  /^(?:\d{1,4}: +(?:0x[\da-f]+ - |<|\w+(?:::|\[))|at \S+\.rs:\d|stack backtrace:|note: .{0,40}RUST_BACKTRACE)/;

export const rust: Language = {
  name: "rust",
  ...ownCode,
  places,
  provesNothing,
  triggers: TRIGGERS,
  packing: PACKING,
  createReader: (listener) => new PanicReader(listener),
  stackLine: STACK_LINE,
  isRuntime,
  isHelper,
  isProgram: ({ file }) => readPath(file ?? "").kind === "local",
  // Much of a program can be in `main`, so it too needs a line.
  isNameless: (frame) => isPlace(frame) || isMain(frame),
  stableName: (frame) => withoutClosures(frame.function),
  packageVersion({ file }) {
    const { crate, version } = readPath(file ?? "");
    return version && `${crate}@${version}`;
  },
  sourceLocation: () => null,
  messageKind,
  shortName,
  headline,
  stackRequest: "run it again with `RUST_BACKTRACE=1` set, and paste all of the output",
};

function headline({ message, heading }: Crash): string {
  if (message.startsWith(COMPILER_ERROR)) return `error: ${message}`;
  return message === "" ? "panicked" : `${heading ?? "panicked"}: ${message}`;
}
