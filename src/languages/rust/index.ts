import type { Crash } from "../../model/facts.ts";
import type { Language } from "../language.ts";
import { isHelper, isPlace, isRuntime } from "./frames.ts";
import { COMPILER_ERROR, messageKind } from "./message-kind.ts";
import { isMain, ownCode } from "./own-code.ts";
import { PanicReader } from "./panics.ts";
import { readPath } from "./paths.ts";
import { places, provesNothing } from "./places.ts";
import { shortName, withoutClosures } from "./symbols.ts";
import { PACKING, STACK_LINE, TRIGGERS, WRAPPING } from "./triggers.ts";

export const rust: Language = {
  name: "rust",
  ...ownCode,
  places,
  provesNothing,
  triggers: TRIGGERS,
  packing: PACKING,
  wrapping: WRAPPING,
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
