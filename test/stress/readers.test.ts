// Hostile repetition must neither stall a reader nor hide the crash that follows it.
import { runInNewContext } from "node:vm";
import { expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { LANGUAGES } from "../../src/languages/index.ts";

const SIZE = 200_000;
const LAST = "\n```\n\npanic: the end\n\ngoroutine 1 [running]:\nmain.last()\n\t/src/main.go:7 +0x1a\n";
const SAMPLES = LANGUAGES.flatMap(({ triggers }) => triggers.literals.map(({ sample }) => sample));

const repeated = (unit: string) => unit.repeat(SIZE / unit.length);

test.each([...SAMPLES, "Error: a"])("%j is got through when it is repeated, joined or padded", (sample) => {
  const texts = [
    repeated(`${sample}\n`),
    repeated(`${sample.replaceAll("\n", " ")} `),
    repeated(`${sample.replaceAll("\n", "\\n")}\\n`),
    repeated(`${sample}${" ".repeat(15_000)}x\n`),
  ];
  for (const text of texts) {
    // A test's own time limit cannot stop code that never yields. This one can, and only far more than linear work meets it.
    const { crashes, moreCrashes } = runInNewContext(
      "read()",
      { read: () => analyzeText(text + LAST) },
      { timeout: 20_000 },
    );
    expect(moreCrashes ? ["main.last"] : crashes.map(({ site }) => site?.function)).toContain("main.last");
  }
});
