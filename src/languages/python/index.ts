import type { Language } from "../language.ts";
import { isHelper, isNameless, raisedBy } from "./frames.ts";
import { messageKind } from "./message-kind.ts";
import { ownCode } from "./own-code.ts";
import { eggOf, placeOf } from "./paths.ts";
import { ExceptionReader } from "./reader.ts";
import { PACKING, STACK_LINE, TRIGGERS, WRAPPING } from "./triggers.ts";

export const python: Language = {
  name: "python",
  ...ownCode,
  triggers: TRIGGERS,
  packing: PACKING,
  wrapping: WRAPPING,
  createReader: (listener) => new ExceptionReader(listener),
  stackLine: STACK_LINE,
  isRuntime: (frame) => placeOf(frame).kind === "standard",
  isHelper,
  raisedBy,
  isProgram: (frame) => placeOf(frame).kind === "source",
  isNameless,
  stableName: (frame) => frame.function,
  packageVersion(frame) {
    const egg = eggOf(frame);
    return egg && `${egg.name}@${egg.version}`;
  },
  sourceLocation: () => null,
  messageKind,
  shortName: (name) => name,
  headline: ({ message }) => message || "Traceback (its exception is not in the report)",
  stackRequest: "paste the whole traceback, from `Traceback (most recent call last):` to the exception at its end",
};
