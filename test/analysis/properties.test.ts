import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { factsSchema } from "../../src/catalog/records/facts-schema.ts";

import { LANGUAGES } from "../../src/languages/index.ts";
import { fingerprintCrash } from "../../src/signatures/fingerprint.ts";
import { rawFile } from "../support/archives.ts";
import { analyzeAll, loadReports, prefixed } from "./reports.ts";

const SETTINGS = { seed: 20240607, numRuns: 150 };
const LOGS = loadReports("reproduced").map(({ text }) => text.replaceAll("\r", ""));
const TRACES = LANGUAGES.flatMap(({ name }) =>
  readdirSync(`fixtures/logs/${name}`)
    .filter((file) => !file.endsWith(".gz"))
    .map((file) => readFileSync(`fixtures/logs/${name}/${file}`, "utf8").replaceAll("\r", "")),
);
const anyLog = fc.oneof(...[LOGS, TRACES].map((texts) => fc.nat(texts.length - 1).map((index) => texts[index] ?? "")));

/** Makes a text too long for a paste, so that what follows is skimmed as it streams past. */
const LONG_LEAD = `${"-".repeat(130)}\n`.repeat(2100);

const PREFIXES = [
  "2024-01-02T03:04:05.1234567Z ",
  "[2024-01-02T03:04:05.123Z] ",
  "12:01:02  ",
  "19:02:47.118 STDERR [lab/dns] terraform: ",
  "[terragrunt] 2020/01/02 03:04:05 ",
  "##[error]",
  "runner-1  | ",
  "> ",
  "    ",
  "\x1b[31m",
];

test("any stack of known prefixes leaves the facts unchanged", () => {
  const property = fc.property(
    anyLog,
    fc.array(fc.constantFrom(...PREFIXES), { minLength: 1, maxLength: 4 }),
    (log, prefixes) => {
      expect(analyzeText(prefixed(prefixes.join(""), log))).toEqual(analyzeText(log));
    },
  );
  fc.assert(property, SETTINGS);
});

test("any chunks give the same facts", async () => {
  const leads = fc.constantFrom("", LONG_LEAD);
  const property = fc.asyncProperty(anyLog, leads, fc.integer({ min: 1, max: 3000 }), async (log, lead, size) => {
    const { facts } = await analyzeAll(rawFile("log", lead + log, lead ? size + 200 : size));
    expect(facts).toEqual([analyzeText(lead + log)]);
  });
  await fc.assert(property, { ...SETTINGS, numRuns: 40 });
});

test("crashes and errors are the same however far into a file they are", () => {
  for (const log of LOGS) {
    const [near, far] = [log, LONG_LEAD + log].map((text) => {
      const { crashes, errors } = analyzeText(text);
      return [
        crashes.map(({ message, frames, provider }) => [message, frames, provider]),
        errors.map(({ summary }) => summary),
      ];
    });
    expect(far).toEqual(near);
  }
});

test("no text, however it is spliced from logs, throws or gives malformed facts", () => {
  const scrap = fc
    .tuple(anyLog, fc.nat(), fc.nat(600))
    .map(([log, at, length]) => log.slice(at % log.length).slice(0, length));
  const property = fc.property(
    fc.array(fc.oneof(scrap, scrap, fc.string({ unit: "binary" })), { maxLength: 12 }),
    (pieces) => {
      const facts = factsSchema.parse(analyzeText(pieces.join("")));
      for (const crash of facts.crashes) {
        expect(fingerprintCrash(crash, { tool: null }) !== null || crash.site === null).toBe(true);
      }
    },
  );
  fc.assert(property, { ...SETTINGS, numRuns: 400 });
});
