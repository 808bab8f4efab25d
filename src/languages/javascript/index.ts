import type { Language } from "../language.ts";
import { messageKind } from "./message-kind.ts";
import { isHelper, isNameless, shortName } from "./names.ts";
import { isRuntime, ownCode } from "./own-code.ts";
import { installedFile } from "./packages.ts";
import { StackReader } from "./reader.ts";
import { PACKING, TRIGGERS, WRAPPING } from "./triggers.ts";

export const javascript: Language = {
  name: "javascript",
  ...ownCode,
  triggers: TRIGGERS,
  packing: PACKING,
  wrapping: WRAPPING,
  createReader: (listener) => new StackReader(listener),
  // Sample: at total (/app/shop.js:41:7), or at Array.map (<anonymous>)
  stackLine: /^(?:at|❯) .{1,700}(?::\d+:\d+\)?|\((?:<anonymous>|native|index \d+)\))(?: \{)?$/,
  isRuntime,
  isHelper,
  isProgram: (frame) => ["script", "foreign"].includes(ownCode.origin(frame, null)),
  isNameless,
  stableName: (frame) => ownCode.qualifiedName(frame, null),
  packageVersion({ file }) {
    const installed = installedFile(file);
    return installed?.version ? `${installed.name}@${installed.version}` : null;
  },
  sourceLocation: () => null,
  messageKind,
  shortName,
  headline: ({ message }) => message || "Error (its message is not in the report)",
  stackRequest: "paste the error with all of the `at …` lines below it",
};
