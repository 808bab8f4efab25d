import type { Packing } from "../../logs/lines/clean.ts";
import type { Triggers } from "../../logs/lines/triggers.ts";
import type { Language } from "../language.ts";
import { messageKind } from "./message-kind.ts";
import { isHelper, isNameless, isRuntime, shortName, stableName } from "./names.ts";
import { isCommon, ownCode, packageVersion } from "./own-code.ts";
import { ANDROID_BANNER, ExceptionReader, MOST_LOGGED } from "./reader.ts";

const FRAME = "\n\tat shop.Basket.total(Basket.java:41)";
const COMMON = { mostHits: MOST_LOGGED } as const;

const TRIGGERS: Triggers = {
  literals: [
    { literal: "Exception in thread", sample: `Exception in thread "main" shop.Closed${FRAME}` },
    { literal: ANDROID_BANNER, sample: `FATAL EXCEPTION: main\nshop.ClosedException${FRAME}` },
    // The search for unknown failures has "Exception", and gives up on it sooner.
    { literal: "xception", sample: `shop.ClosedException${FRAME}`, ...COMMON },
    { literal: "java.lang.", sample: `java.lang.StackOverflowError${FRAME}`, ...COMMON },
    {
      literal: "at org.junit",
      sample: `org.junit.ComparisonFailure: 1\n\tat org.junit.Assert.assertEquals(Assert.java:117)${FRAME}`,
      needsLinesBefore: true,
      ...COMMON,
    },
  ],
  // Sample: android.view.WindowLeaked: a dialog
  prose: /\.\w+\.[\w$]+(?::\s|\r?\n)/,
};

const PACKING: Packing = {
  // Sample: "java.io.EOFException\n\tat shop.Basket.total(Basket.java:41)\n"
  escaped: /\\n(?:\\t|\\u0009| {1,8})at [\w.$/@<>-]{3,400}\(/,
  // Sample: at shop.Basket.total(Basket.java:41) at shop.Till.ring(Till.java:7)
  joined:
    /(?:\.(?:java|kt):\d+\)|\.[A-Z]\w{0,80}(?:Exception|Error)\b).{0,300}?\sat [\w.$/@<>-]{3,400}\((?:[\w$]+\.(?:java|kt)|Native M|Unknown S)/,
  lostBreak: /\s(?=at [\w.$/@<>-]{3,400}\(|Caused by: |Suppressed: |\.\.\. \d+ (?:more|common))/,
};

export const java: Language = {
  name: "java",
  ...ownCode,
  triggers: TRIGGERS,
  packing: PACKING,
  createReader: (listener) => new ExceptionReader(listener),
  // Sample: at shop.Basket.total(Basket.java:41), or ... 12 more
  stackLine:
    /(?:^|\s)at [\w.$/@<>-]{3,400} ?\((?:[\w$]+\.(?:java|kt)|Native M|Unknown S|SourceFile)|^\.\.\. \d+ (?:more|common)/,
  isRuntime,
  isHelper,
  isProgram: (frame) => !isCommon(frame),
  isNameless,
  stableName,
  packageVersion,
  sourceLocation: () => null,
  messageKind,
  shortName,
  headline: ({ heading, message }) => (heading ? `${heading}: ${message}` : message),
  stackRequest: "paste the whole stack trace, with its `at …` lines and every `Caused by:`",
};
