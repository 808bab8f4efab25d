// The conformance suite of every language's and project's reader. A long log is only skimmed, by the readers' triggers.
import { describe, expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { ERROR_TRIGGERS } from "../../src/errors/reader.ts";
import { LANGUAGES } from "../../src/languages/index.ts";
import { PROJECTS } from "../../src/projects/index.ts";
import { loadReports } from "./reports.ts";

const FILLER_LINES = 3000;
const FILLER = `${"step ".repeat(20)}\n`.repeat(FILLER_LINES);

const atEndOfLongLog = (text: string) => analyzeText(`${FILLER}${text}\n`);
// Any version that is merely mentioned counts only in a paste or at a log's start, where it can be the project's.
const DIFFERING = ["line", "lineCount", "versionMentions"];
const withoutLines = (facts) =>
  JSON.parse(JSON.stringify(facts, (key, value) => (DIFFERING.includes(key) ? undefined : value)));

describe.each(
  [...LANGUAGES, ...PROJECTS, { name: "errors", triggers: ERROR_TRIGGERS }].filter(
    ({ triggers }) => triggers?.literals.length,
  ),
)("$name", ({ triggers }) => {
  test.each(triggers.literals)(
    "$literal gives the same facts in a short text as in a long log",
    ({ literal, sample }) => {
      const facts = withoutLines(analyzeText(sample));
      expect(sample).toContain(literal);
      expect(literal.length).toBeGreaterThanOrEqual(5);
      expect(facts).not.toEqual(withoutLines(analyzeText("")));
      expect(withoutLines(atEndOfLongLog(sample))).toEqual(facts);
    },
  );
});

test.each(loadReports("reproduced"))("$id gives the same crashes, signs and errors in a long log", ({ text }) => {
  const found = ({ crashes, signs, errors }) => ({
    crashes: crashes.map(({ message, frames }) => ({ message, frames })),
    ...withoutLines({ signs, errors }),
  });
  expect(found(atEndOfLongLog(text))).toEqual(found(analyzeText(text)));
});
