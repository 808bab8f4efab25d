import type { Packing } from "../../logs/lines/clean.ts";
import type { Triggers } from "../../logs/lines/triggers.ts";
import type { Language } from "../language.ts";
import { messageKind } from "./message-kind.ts";
import { isHelper, isNameless, shortName } from "./names.ts";
import { isRuntime, ownCode } from "./own-code.ts";
import { installedFile } from "./packages.ts";
import { StackReader } from "./reader.ts";

/** For a line in or below a stack, whose message is somewhere above it. */
const IN_STACK = { needsLinesBefore: true, mostHits: 2000 } as const;

const TRIGGERS: Triggers = {
  literals: [
    { literal: "   at ", sample: "TypeError: boom\n    at total (/app/shop.js:41:7)", ...IN_STACK },
    { literal: "⎯⎯⎯⎯⎯⎯⎯", sample: "TypeError: boom\n ❯ total src/shop.ts:41:7\n\n⎯⎯⎯⎯⎯⎯⎯[1/1]⎯", ...IN_STACK },
    {
      literal: "JavaScript heap",
      sample: "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory",
      mostHits: 2000,
    },
  ],
  prose: /error|exception|❯ |\.[cm]?[jt]sx?:\d/,
};

const PACKING: Packing = {
  // Sample: "stack":"TypeError: boom\n    at total (/app/shop.js:41:7)"
  escaped: /\\n {2,12}at [^\n]{1,400}?:\d+:\d/,
  // Sample: TypeError: boom at total (/app/shop.js:41:7) at main (/app/cli.js:9:3)
  joined: /(?::\d{1,7}:\d{1,7}\)?|\(<anonymous>\)|\(native\)) +at \S/,
  // Sample: the spaces before each `at`, and before a cause, but not that of Rust's `panicked at`
  lostBreak:
    /(?<!panicked) (?=at (?:async |new )?(?:[^\s(]{1,200}(?: \[as \S{1,80})? \(|\S{1,400}:\d+:\d)|\[cause\]: |Caused by: \w{0,60}Error|\.\.\. \d+ lines matching)/,
};

export const javascript: Language = {
  name: "javascript",
  ...ownCode,
  triggers: TRIGGERS,
  packing: PACKING,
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
