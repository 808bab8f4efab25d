import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "@jest/globals";
import { build } from "esbuild";
import { type Browser, chromium, type Page } from "playwright-core";
import { renderHtml } from "../../src/report/html.ts";
import type { Overview } from "../../src/report/overview.ts";
import { crash, fixedIn, loadOverview } from "../report/tracker.ts";

const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

let browser: Browser;
let folder: string;
let overview: Overview;
let page: Page;
let requests: string[];
let complaints: string[];

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  const found = process.env.CHROME_PATH || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH: install it, or set CHROME_PATH.");
  return found;
}

async function show(html: string) {
  const file = join(folder, "report.html");
  await writeFile(file, html);
  await page.goto(pathToFileURL(file).href);
}

const texts = (selector: string) => page.locator(selector).allTextContents();
const search = (query: string) => page.getByRole("searchbox").fill(query);
const closableNumbers = () => texts(".closable .title a");

async function expand(row: number) {
  const bug = page.locator(".bug").nth(row);
  await bug.locator("summary").click();
  await bug.locator(".stack").waitFor();
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "inquest-report-"));
  browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
  const save = crash("saveState", "1.9.2", { message: "assignment to entry in nil map" });
  overview = await loadOverview([
    { number: 12, title: "Crash on init", body: crash("loadModule", "1.5.7"), ...fixedIn("1.6.0") },
    { number: 120, title: "Apply dies halfway", body: save },
    { number: 121, title: "Panic with a submodule", body: crash("loadModule", "1.4.6") },
    { number: 122, title: "Lost my state", body: save },
    { number: 123, title: "Init panics", body: crash("loadModule", "1.5.0"), state: "closed" },
  ]);
});

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true, force: true });
});

beforeEach(async () => {
  page = await browser.newPage({ offline: true });
  requests = [];
  complaints = [];
  page.on("request", (request) => requests.push(request.url()));
  // A breach of the content security policy shows here too.
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
});

afterEach(async () => {
  await page.close();
  expect(requests).toEqual([pathToFileURL(join(folder, "report.html")).href]);
  expect(complaints).toEqual([]);
});

test("shows the ranked bugs, the chart and the issues to close", async () => {
  await show(renderHtml(overview));
  expect(await texts(".culprit")).toEqual(["configs.loadModule", "configs.saveState"]);
  expect(await texts("summary .badge")).toEqual(["Fixed in v1.6.0", "Open"]);
  expect(await texts(".reason")).toEqual([
    "Same crash as #12, fixed in Terraform v1.6.0. They are running v1.4.6.",
    "Same crash as #120, which is still open.",
  ]);
  expect(await page.getByRole("img", { name: /Jan 2024: 5 reports/ }).isVisible()).toBe(true);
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

test("leads from an issue to its bug, by signature", async () => {
  await show(renderHtml(overview));
  await page.getByRole("button", { name: overview.bugs[1]?.signature }).click();
  expect(await texts(".culprit")).toEqual(["configs.saveState"]);
  expect(await texts("#bug-count")).toEqual(["1 of 2 bugs"]);
});

test("works from the keyboard alone", async () => {
  await show(renderHtml(overview));
  await page.keyboard.press("/");
  await page.keyboard.type("internal/configs");
  expect(await page.getByRole("searchbox").inputValue()).toBe("internal/configs");
  for (const key of ["Tab", "ArrowRight", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.locator(".stack").waitFor();
  expect(await texts(".culprit")).toEqual(["configs.saveState"]);
  expect(await closableNumbers()).toEqual(["#122"]);
});

test("shows markup in titles and messages as text", async () => {
  const title = `</script><img src=x onerror="console.log(1)"><!-- &amp; $& \u2028 end`;
  const message = "<script>console.log(2)</script><iframe src=x>";
  const [bug] = overview.bugs;
  const stack = ["<video src=x>  <audio src=x>"];
  await show(
    renderHtml({
      ...overview,
      bugs: bug ? [{ ...bug, message, stack, issues: bug.issues.map((issue) => ({ ...issue, title })) }] : [],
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
  const bugs = many(overview.bugs[0], (index) => ({ culprit: `bug${index}`, ...(index === 0 && { issues }) }));
  const closable = many(overview.closable[0], (index) => ({ number: index + 1 }));
  await show(renderHtml({ ...overview, closable, bugs: bugs.map((bug) => ({ ...bug, culpritPath: bug.culprit })) }));
  await expand(0);
  expect(await page.locator("*").count()).toBeLessThan(1000);

  await page.locator("#bug-list > div > .pager").getByRole("button", { name: "Next" }).click();
  expect((await texts(".culprit"))[0]).toBe("bug25");
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await search("bug4999");
  expect(await texts(".culprit")).toEqual(["bug4999"]);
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
