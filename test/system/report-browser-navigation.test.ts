import { beforeAll, describe, expect, test } from "@jest/globals";
import { renderHtml } from "../../src/report/html.ts";
import type { Overview } from "../../src/report/overview.ts";
import { crash, type Draft, fixedIn, loadOverview } from "../report/tracker.ts";
import { closableNumbers, expand, hash, page, search, show, texts } from "./report-browser.ts";

let overview: Overview;
let html: string;

const on = (day: string) => `2024-${day}T00:00:00.000Z`;
const report = (name: string, version: string, day: string, rest: Draft = {}) => ({
  body: crash(name, version),
  createdAt: on(day),
  ...rest,
});
const names = async (within = "") => (await texts(`${within} .culprit`)).map((name) => name.replace("configs.", ""));
const filter = (name: string) => page.getByRole("radio", { name }).check();
const top = async (selector: string) => (await page.locator(selector).first().boundingBox())?.y;

beforeAll(async () => {
  overview = await loadOverview([
    report("stale", "0.12.31", "01-01", { state: "closed" }),
    report("stale", "0.12.31", "01-02"),
    report("stale", "0.12.31", "01-03"),
    report("stale", "0.12.31", "02-01"),
    report("fixed", "1.1.9", "02-02", fixedIn("1.2.0")),
    report("fixed", "1.1.9", "02-03"),
    report("fixed", "1.1.9", "02-04", { state: "closed" }),
    report("back", "1.5.0", "05-01", fixedIn("1.6.0")),
    report("back", "1.10.0", "05-02"),
    { body: "An idea", createdAt: on("01-05"), comments: [{ body: crash("late", "0.12.3"), at: on("06-01") }] },
    { body: "```\npanic: runtime error: index out of range [3] with length 3\n```", createdAt: on("02-05") },
    { body: "https://gist.github.com/reporter/0123456789abcdef0123456789abcdef", createdAt: on("03-01") },
  ]);
  html = renderHtml(overview);
});

describe("the address", () => {
  test("keeps the search, the filter, the month, the order and the open bug", async () => {
    await show(html);
    await search("value is null");
    await filter("Open");
    await page.getByLabel("Month", { exact: true }).selectOption("Feb 2024");
    await page.getByLabel("Order").selectOption("Latest report");
    await expand(0);
    expect(hash()).toBe(`#q=value+is+null&show=open&month=2024-02&sort=latest&bug=1-${overview.bugs[0]?.signature}`);
    await show(html, hash());
    expect([await names(), await names("[open]")]).toEqual([["stale"], ["stale"]]);
    expect(await page.getByRole("searchbox").inputValue()).toBe("value is null");
    expect(await texts("label:has(:checked), option:checked")).toEqual(["Open", "Feb 2024", "Latest report"]);
    await page.locator("summary").click();
    expect(hash()).not.toContain("bug=");
  });

  test("goes back by choices, not by letters", async () => {
    await show(html);
    await filter("Open");
    await page.getByRole("searchbox").pressSequentially("late");
    await page.goBack();
    expect(await names()).toEqual(["stale", "back", "late"]);
    await page.goBack();
    expect(await names()).toHaveLength(4);
  });

  test("tells apart two bugs that share a signature", async () => {
    const shared = { signature: "0000abcd", signatures: ["0000abcd"] };
    const twins = renderHtml({
      ...overview,
      bugs: overview.bugs.map((bug) => ({ ...bug, ...shared })),
      closable: overview.closable.map((issue) => ({ ...issue, ...shared })),
    });
    await show(twins, "#show=regression");
    await page.locator(".closable", { hasText: "Issue 6" }).getByRole("link", { name: "Show the bug" }).click();
    expect(await names("[open]")).toEqual(["fixed"]);
    await show(twins, (await page.getByRole("link", { name: "Link to this bug" }).getAttribute("href")) ?? "");
    expect(await names("[open]")).toEqual(["fixed"]);
    // From a time when #9 was the canonical issue.
    await show(twins, "#bug=9-0000abcd");
    expect(await names("[open]")).toEqual(["back"]);
  });

  test("may be out of date or mistyped", async () => {
    await show(html, '#show="]&month=1999-01&sort=%&bug=77-gone');
    expect(await names()).toHaveLength(4);
    expect(await page.getByRole("alert").textContent()).toContain("not on this page");
  });
});

test("Open has every unresolved bug, and leaves the issues to close alone", async () => {
  await show(html);
  await filter("Open");
  expect(await texts("summary .badge")).toEqual([
    "Open, first issue closed",
    "Possible regression",
    "Only in comments",
  ]);
  expect(await closableNumbers()).toEqual(["#6", "#3", "#4"]);
  expect((await texts(".reason"))[1]).toBe("Same crash as #2, which is still open. It was first reported in #1.");
});

test.each([
  ["3 open bugs", ["stale", "back", "late"]],
  ["1 possible regression", ["back"]],
  ["3 could be closed", ["stale", "fixed"]],
  ["4 distinct bugs", ["stale", "fixed", "back", "late"]],
])("the total %j shows what it counts", async (name, expected) => {
  await show(html, "#q=nothing&show=fixed");
  await page.getByRole("link", { name }).click();
  expect(await names()).toEqual(expected);
});

test("counts and lists the issues with no stack or an unread log", async () => {
  await page.setViewportSize({ width: 390, height: 700 });
  await show(html);
  await page.getByRole("link", { name: "2 not counted" }).click();
  expect(await texts(".uncounted .facts")).toEqual([
    "Log not read · open · 2024-03-01",
    "No stack · open · 2024-02-05",
  ]);
  expect(await top("#uncounted")).toBeLessThan(600);
});

describe("the chart", () => {
  test("shows a month's bugs on a click, and all of them on the next", async () => {
    await show(html);
    const february = page.getByRole("button", { name: "Feb 2024: 4 reports, 3 of a new bug" });
    await february.click();
    expect([await names(), await closableNumbers()]).toEqual([
      ["fixed", "stale"],
      ["#6", "#4"],
    ]);
    await february.click();
    expect(await names()).toHaveLength(4);
  });

  test("works by keyboard, and dates a crash in a comment by the comment", async () => {
    await show(html);
    await page.locator(".figures a").last().focus();
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    expect([hash(), await names()]).toEqual(["#month=2024-06", ["late"]]);
    for (const key of ["ArrowLeft", "ArrowLeft", "Space", "Tab"]) await page.keyboard.press(key);
    expect(hash()).toBe("#month=2024-02");
    expect(await page.locator("#search:focus").count()).toBe(1);
  });
});

test.each([
  ["Most in 90 days", ["back", "late", "fixed", "stale"]],
  ["Latest report", ["late", "back", "fixed", "stale"]],
])("sorts by %j", async (order, expected) => {
  await show(html);
  await page.getByLabel("Order").selectOption(order);
  expect(await names()).toEqual(expected);
});

test("searches for whole numbers, addresses and printed frames", async () => {
  await show(html);
  const all = ["stale", "fixed", "back", "late"];
  for (const [query, expected] of [
    ["v1.1", ["fixed"]],
    ["v1.1.", ["fixed"]],
    ["1.10", ["back"]],
    ["v0.12.3", ["late"]],
    ["0.12", ["stale", "late"]],
    ["v0", ["stale", "late"]],
    ["12", []],
    ["1", ["stale"]],
    [overview.bugs[1]?.signature, ["fixed"]],
    ["https://github.com/example/terraform/issues/1#issuecomment-9", ["stale"]],
    ["Example/Terraform#9", ["back"]],
    ["https://github.com/example/other/issues/1", []],
    ["panic: value is null", all],
    ["github.com/hashicorp/terraform/internal/configs.back({0xc000123456?, 0x1}, {0x0, ...})", ["back"]],
    ["created by github.com/hashicorp/terraform/internal/configs.late in goroutine 7", ["late"]],
    ["github.com/hashicorp/terraform/internal/command.(*InitCommand).Run(...)", all],
    ["\t/home/runner/internal/configs/module.go:127 +0xa50", all],
    ["C:\\src\\configs\\module.go:12", []],
  ]) {
    await search(query);
    expect([query, await names()]).toEqual([query, expected]);
  }
});

test("brings the results into view when the page is scrolled down", async () => {
  // The long list beside the bugs keeps the page as tall as it was.
  const closable = Array.from({ length: 25 }, (_, index) => ({ ...overview.closable[0], number: index + 1 }));
  await show(renderHtml({ ...overview, closable }));
  await page.evaluate("scrollTo(0, 1500)");
  await page.keyboard.press("/");
  await page.keyboard.type("fixed");
  expect(await names()).toEqual(["fixed"]);
  expect(await top(".bug")).toBeGreaterThan((await top("#search")) + 40);
  expect(await top(".bug")).toBeLessThan(500);
});
