import type { Language } from "../language.ts";
import { isHelper, isProgram, STACK_LINE } from "./frames.ts";
import { headline } from "./message.ts";
import { messageKind } from "./message-kind.ts";
import { moduleLocation, packageVersion } from "./modules.ts";
import { ownCode } from "./own-code.ts";
import { PanicReader } from "./panics.ts";
import { isNameless, stableName } from "./stable-names.ts";
import { isStandardLibrary, shortName } from "./symbols.ts";
import { PACKING, TRIGGERS, WRAPPING } from "./triggers.ts";

// For projects that are written in Go.
export { importedFrom, moduleOfFile } from "./modules.ts";
export { localName, packageName } from "./stable-names.ts";
export { withoutVendorPrefix } from "./symbols.ts";

export const go: Language = {
  name: "go",
  ...ownCode,
  triggers: TRIGGERS,
  packing: PACKING,
  wrapping: WRAPPING,
  createReader: (listener) => new PanicReader(listener),
  stackLine: STACK_LINE,
  isRuntime: (frame) => isStandardLibrary(frame.function),
  isHelper,
  isProgram,
  isNameless,
  stableName,
  packageVersion,
  sourceLocation: moduleLocation,
  messageKind,
  shortName,
  headline,
  stackRequest: "paste the lines from `goroutine … [running]` to the end of the output",
};
