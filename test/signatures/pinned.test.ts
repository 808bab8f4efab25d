// People quote signatures, so one may change only where a frame was misread. With UPDATE_CASES=1, this writes the pins.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { fingerprintCrash } from "../../src/signatures/fingerprint.ts";
import { loadReports } from "../analysis/reports.ts";

const PINS = "fixtures/logs/signatures.json";

function pinsOf(text: string): string[] {
  const { crashes, tool } = analyzeText(text);
  return crashes.flatMap((crash) => {
    const found = crash.component && fingerprintCrash(crash, { tool: tool?.name ?? null });
    return found ? [found.signature, ...found.keys].join(" ") : [];
  });
}

const reports = [...loadReports("pasted"), ...loadReports("reproduced")].filter(({ component }) => component);
if (process.env.UPDATE_CASES) {
  const pins = Object.fromEntries(reports.map(({ id, text }) => [id, pinsOf(text)]));
  writeFileSync(PINS, `${JSON.stringify(pins, null, 2)}\n`);
}
const pinned = JSON.parse(readFileSync(PINS, "utf8"));

test.each(reports)("$id keeps its signatures and keys", ({ id, text }) => {
  expect(pinsOf(text)).toEqual(pinned[id]);
});
