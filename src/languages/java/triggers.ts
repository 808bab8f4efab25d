import type { Packing } from "../../logs/lines/clean.ts";
import type { Triggers } from "../../logs/lines/triggers.ts";
import type { Wrapping } from "../../logs/lines/wrapping.ts";
import { ANDROID_BANNER, MOST_LOGGED } from "./reader.ts";

const FRAME = "\n\tat shop.Basket.total(Basket.java:41)";
const COMMON = { mostHits: MOST_LOGGED } as const;

export const TRIGGERS: Triggers = {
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

export const PACKING: Packing = {
  // Sample: "java.io.EOFException\n\tat shop.Basket.total(Basket.java:41)\n"
  escaped: /\\n(?:\\t|\\u0009| {1,8})at [\w.$/@<>-]{3,400}\(/,
  // Sample: at shop.Basket.total(Basket.java:41) at shop.Till.ring(Till.java:7)
  joined:
    /(?:\.(?:java|kt):\d+\)|\.[A-Z]\w{0,80}(?:Exception|Error)\b).{0,300}?\sat [\w.$/@<>-]{3,400}\((?:[\w$]+\.(?:java|kt)|Native M|Unknown S)/,
  lostBreak: /\s(?=at [\w.$/@<>-]{3,400}\(|Caused by: |Suppressed: |\.\.\. \d+ (?:more|common))/,
};

export const WRAPPING: Wrapping = {
  // Sample: at shop.Basket.tot, behind any prefix
  frame: /(?:^|\s)at [a-z][\w$]*[./][\w$]+[./]/,
  // Sample: java.io.EOFException: no header, or Caused by:
  heading: /(?<![\w$.])(?:[a-z]\w{0,60}\.){1,12}\w{0,100}(?:Exception|Error)\b|Exception in thread "|Caused by: /,
  // Sample: at, and then shop.Basket.total(Basket.java:41), or Caused by: and then java.io.EOFException
  parted:
    /(?:^|\s)at\n[\w.$/@<>-]{3,400}\((?:[\w$]+\.(?:java|kt)|Native|Unknown)|\((?:Native\nMethod|Unknown\nSource)|(?:Caused by:|Suppressed:|in thread "[^"\n]*"|(?:Exception|Error):)\n(?:[a-z]\w*\.)+[A-Z]\w*(?:Exception|Error)\b/,
};
