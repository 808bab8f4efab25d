import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { build } from "esbuild";
import { renderHtml } from "../../src/report/html.ts";
import type { Overview } from "../../src/report/overview.ts";
import { crash, fixedIn, loadOverview } from "../report/tracker.ts";
import { closableNumbers, expand, folder, page, search, show, texts } from "./report-browser.ts";

let overview: Overview;

beforeAll(async () => {
  const save = crash("saveState", "1.9.2", { message: "assignment to entry in nil map" });
  overview = await loadOverview([
    { number: 12, title: "Crash on init", body: crash("loadModule", "1.5.7"), ...fixedIn("1.6.0") },
    { number: 120, title: "Apply dies halfway", body: save },
    { number: 121, title: "Panic with a submodule", body: crash("loadModule", "1.4.6") },
    { number: 122, title: "Lost my state", body: save },
    { number: 123, title: "Init panics", body: crash("loadModule", "1.5.0"), state: "closed" },
  ]);
});

test("shows the ranked bugs, the chart and the issues to close", async () => {
  await show(renderHtml(overview));
  expect(await texts(".culprit")).toEqual(["configs.loadModule", "configs.saveState"]);
  expect(await texts("summary .badge")).toEqual(["Fixed in v1.6.0", "Open"]);
  expect(await texts(".reason")).toEqual([
    "Same crash as #12, fixed in Terraform v1.6.0. They are running v1.4.6.",
    "Same crash as #120, which is still open.",
  ]);
  expect(await page.getByRole("button", { name: /Jan 2024: 5 reports/ }).isVisible()).toBe(true);
});

test("builds a bug's details when it is opened", async () => {
  await show(renderHtml(overview));
  expect(await page.locator(".stack").count()).toBe(0);
  await expand(0);
  expect(await texts(".stack li:has(mark)")).toEqual(["configs.loadModule culprit module.go:127"]);
  expect(await texts(".issue a")).toEqual(["#12", "#121", "#123"]);
  expect(await texts("dd .tag")).toEqual(["v1.4.6", "v1.5.0", "v1.5.7", "v1.6.0", overview.bugs[0]?.signature]);
  const address = await page.locator(".issue a").first().getAttribute("href");
  expect(address).toBe("https://github.com/example/terraform/issues/12");
});

test.each([
  ["NIL map", ["configs.saveState"], ["#122"]],
  ["loadmodule", ["configs.loadModule"], ["#121"]],
  ["InitCommand", ["configs.loadModule", "configs.saveState"], ["#121", "#122"]],
  ["halfway", ["configs.saveState"], []],
  ["#12", ["configs.loadModule"], ["#121"]],
  ["122", ["configs.saveState"], ["#122"]],
  ["v1.4.6", ["configs.loadModule"], ["#121"]],
  ["halfway loadModule", [], []],
  [".*", [], []],
])("searches for %j", async (query, culprits, closable) => {
  await show(renderHtml(overview));
  await search(query);
  expect(await texts(".culprit")).toEqual(culprits);
  expect(await closableNumbers()).toEqual(closable);
});

test("works from the keyboard alone", async () => {
  await show(renderHtml(overview));
  await page.keyboard.press("/");
  await page.keyboard.type("internal/configs");
  expect(await page.getByRole("searchbox").inputValue()).toBe("internal/configs");
  for (const key of ["Tab", "ArrowRight", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.locator(".stack").waitFor();
  expect(await texts(".culprit")).toEqual(["configs.saveState"]);
  expect(await closableNumbers()).toEqual(["#121", "#122"]);
});

test("shows markup in titles and messages as text", async () => {
  const title = `</script><img src=x onerror="console.log(1)"><!-- &amp; $& \u2028 end`;
  const message = "<script>console.log(2)</script><iframe src=x>";
  const [bug] = overview.bugs;
  const stack = ["<video src=x>  <audio src=x>"];
  await show(
    renderHtml({
      ...overview,
      bugs: bug ? [{ ...bug, headline: message, stack, issues: bug.issues.map((issue) => ({ ...issue, title })) }] : [],
      closable: overview.closable.map((issue) => ({ ...issue, title })),
    }),
  );
  await expand(0);
  expect(await texts(".message")).toEqual([message]);
  expect(await texts(".stack li")).toEqual(["<video src=x> <audio src=x>"]);
  expect(await texts("bdi")).toEqual(Array(5).fill(title));
  expect(await page.locator("img, iframe, video, audio").count()).toBe(0);
});

test("fits a phone, even with words that do not break", async () => {
  const long = "W".repeat(150);
  const body = crash(long, "1.5.7", { message: long });
  await page.setViewportSize({ width: 340, height: 700 });
  await show(renderHtml(await loadOverview([{ body }, { body, title: long }])));
  await expand(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
});

test("keeps a long number on one line at 390 px", async () => {
  const body = crash("load", "1.5.7");
  await page.setViewportSize({ width: 390, height: 700 });
  await show(
    renderHtml(
      await loadOverview([
        { number: 38888, body },
        { number: 1088888, body },
      ]),
    ),
  );
  await expand(0);
  const lines = await page.locator("a.number").evaluateAll((links) =>
    links.map((link) => {
      const range = document.createRange();
      range.selectNodeContents(link);
      return link.scrollWidth > link.offsetWidth ? "overflows" : range.getClientRects().length;
    }),
  );
  expect(lines).toEqual([1, 1, 1, 1]);
});

test("shows and finds a bug that has no stack and no culprit", async () => {
  const bare = { stack: [], culprit: "", culpritPath: "", culpritRow: null };
  await show(renderHtml({ ...overview, bugs: overview.bugs.map((bug) => ({ ...bug, ...bare })) }));
  await search("nil map");
  await expand(0);
  expect(await texts(".message")).toEqual(["panic: assignment to entry in nil map"]);
  expect(await texts(".issue a")).toEqual(["#120", "#122"]);
  expect(await page.locator(".stack, .culprit").count()).toBe(0);
});

test("follows the system's colours", async () => {
  await show(renderHtml(overview));
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
});

test("keeps the document small with 5,000 bugs, and still reaches each", async () => {
  const many = <Item>(item: Item | undefined, change: (index: number) => Partial<Item>) =>
    item ? Array.from({ length: 5000 }, (_, index) => ({ ...item, ...change(index) })) : [];
  const issues = many(overview.bugs[0]?.issues[0], (index) => ({ number: index + 1 }));
  const bugs = many(overview.bugs[0], (index) => ({
    culprit: `bug${index}`,
    canonical: index + 1,
    ...(index === 0 && { issues }),
  }));
  const closable = many(overview.closable[0], (index) => ({ number: index + 1 }));
  await show(renderHtml({ ...overview, closable, bugs: bugs.map((bug) => ({ ...bug, culpritPath: bug.culprit })) }));
  await expand(0);
  expect(await page.locator("*").count()).toBeLessThan(1000);

  await page.locator("#bug-list > div > .pager").getByRole("button", { name: "Next" }).click();
  expect((await texts(".culprit"))[0]).toBe("bug25");
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await search("bug4999");
  expect(await texts(".culprit")).toEqual(["bug4999"]);

  await page.goto(`${page.url().split("#")[0]}#bug=4000-${overview.bugs[0]?.signature}`);
  expect(await texts("[open] .culprit")).toEqual(["bug3999"]);
  expect(await page.locator("*").count()).toBeLessThan(1000);
});

test("says what to run when the database is empty", async () => {
  await show(renderHtml(await loadOverview([])));
  expect(await page.getByText("inquest backfill example/terraform").isVisible()).toBe(true);
});

test("still runs once a bundler has renamed its functions", async () => {
  const outfile = join(folder, "html.mjs");
  await build({
    entryPoints: ["src/report/html.ts"],
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    platform: "node",
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  });
  const bundled: { renderHtml: typeof renderHtml } = await import(outfile);
  await show(bundled.renderHtml(overview));
  await search("nil map");
  await expand(0);
  expect(await texts(".issue a")).toEqual(["#120", "#122"]);
});
