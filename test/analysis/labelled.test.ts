import { expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { factsSchema } from "../../src/catalog/records/facts-schema.ts";
import { loadReports } from "./reports.ts";

test.each([...loadReports("pasted"), ...loadReports("reproduced")])("$id gives its labelled facts", (report) => {
  const facts = analyzeText(report.text);
  const [crash] = facts.crashes;

  expect(facts.tool?.version ?? null).toBe(report.version);
  if (report.tool) expect(facts.tool?.name).toBe(report.tool);
  if (report.providers) expect(facts.providers.map(({ name }) => name).sort()).toEqual(report.providers);
  expect(Object.fromEntries(facts.providers.map(({ name, version }) => [name, version]))).toMatchObject(
    report.providerVersions,
  );
  expect(crash && [crash.message, crash.site?.function ?? null, crash.component, crash.provider]).toEqual(
    report.crashed ? [report.message, report.site, report.component, report.crashedProvider] : undefined,
  );
  expect(factsSchema.parse(JSON.parse(JSON.stringify(facts)))).toEqual(facts);
});
