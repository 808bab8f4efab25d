import { expect, test } from "@jest/globals";
import { renderChart } from "../../src/report/chart.ts";
import { renderHtml } from "../../src/report/html.ts";
import { crash, loadOverview } from "./tracker.ts";

test.each([
  ["No issues on record yet", []],
  ["No crashes on record", [{ body: "An idea" }]],
])("a page with no bugs says %j, and what to run", async (heading, drafts) => {
  const html = renderHtml(await loadOverview(drafts));
  expect(html).toContain(heading);
  expect(html).toContain("inquest backfill example/terraform");
});

test("an issue's text adds no markup", async () => {
  const markup = "</script><!--<script><h1>";
  const tagsOf = async (text: string) =>
    renderHtml(await loadOverview([{ title: text, body: crash("load", "1.5.7", { message: text }) }])).match(
      /<[^\s>]*/g,
    );
  expect(await tagsOf(markup)).toEqual(await tagsOf("plain"));
});

test.each([
  { length: 1, peak: 1, counts: "0 1", dates: "Jan 2020" },
  { length: 14, peak: 7, counts: "0 2 4 6 8", dates: "Jan 2020 Mar 2020 May 2020 Jul 2020 Sep 2020 Nov 2020 Jan 2021" },
  { length: 72, peak: 1200, counts: "0 500 1,000 1,500", dates: "2020 2021 2022 2023 2024 2025" },
])("a chart of $length months has a column for each, and round labels", ({ length, peak, counts, dates }) => {
  const months = Array.from({ length }, (_, index) => ({
    month: new Date(Date.UTC(2020, index)).toISOString().slice(0, 7),
    reports: index === 0 ? peak : 0,
    firstReports: 0,
  }));
  const svg = renderChart(months);
  const labels = (name: string) => [...svg.matchAll(new RegExp(`class="${name}[^>]*>([^<]*)`, "g"))].map((m) => m[1]);
  expect(labels("column")).toHaveLength(length);
  expect(labels("count").join(" ")).toBe(counts);
  expect(labels("date").join(" ")).toBe(dates);
});
