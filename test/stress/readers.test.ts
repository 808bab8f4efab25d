// A reader that took quadratic time would not get through these within the test's limit.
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
  for (const text of texts) expect(analyzeText(text + LAST).crashes.length).toBeGreaterThan(0);
});
