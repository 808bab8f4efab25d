// Chromium, with a fresh offline page for each test. A test fails if its page asks for anything or logs anything.
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "@jest/globals";
import { type Browser, chromium, type Page } from "playwright-core";

const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export let folder: string;
export let page: Page;
let browser: Browser;
let requests: string[];
let complaints: string[];

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  const found = process.env.CHROME_PATH || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH: install it, or set CHROME_PATH.");
  return found;
}

/** Loads a page anew, at this fragment of its address. */
export async function show(html: string, hash = "") {
  const file = join(folder, "report.html");
  await writeFile(file, html);
  await page.goto("about:blank");
  await page.goto(pathToFileURL(file).href + hash);
}

export const texts = (selector: string) => page.locator(selector).allTextContents();
export const search = (query: string) => page.getByRole("searchbox").fill(query);
export const closableNumbers = () => texts(".closable .title a");
export const hash = () => new URL(page.url()).hash;

export async function expand(row: number) {
  const bug = page.locator(".bug").nth(row);
  await bug.locator("summary").click();
  await bug.locator(".details").waitFor();
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "inquest-report-"));
  browser = await chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
});

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true, force: true });
});

beforeEach(async () => {
  page = await browser.newPage({ offline: true });
  requests = [];
  complaints = [];
  page.on("request", (request) => requests.push(request.url().split("#")[0]));
  // A breach of the content security policy shows here too.
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
});

afterEach(async () => {
  await page.close();
  expect([...new Set(requests)]).toEqual([pathToFileURL(join(folder, "report.html")).href]);
  expect(complaints).toEqual([]);
});
