// "Same", "probably the same", or nothing.
import { expect, test } from "@jest/globals";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, DAY } from "../support/world.ts";

const crash = (version: string | null) => {
  const stack =
    "panic: boom\n\ngoroutine 1 [running]:\ngithub.com/example/shop/cart.Total()\n\t/src/cart/total.go:9 +0x1\n";
  return `${version ? `### Version\n\n${version}\n\n` : ""}${fenced(stack)}`;
};
const LINK = "[#1](https://redirect.github.com/example/shop/issues/1)";

/** #1 is closed, with or without a fix, and #2 comes some days later. */
async function repeatAfter(days: number, first: string, second: string, { fix = "", reason = "completed" } = {}) {
  const world = await createWorld({ repository: "example/shop" });
  await world.open(first);
  if (fix) await world.say(1, `Fixed in ${fix}.`);
  if (reason) await world.send(world.repo.closeIssue(1, { reason }));
  world.pass(days * DAY);
  await world.open(second);
  return world;
}

test.each([
  [13, null, {}, "Same crash as #1, which was closed with no known fix."],
  [15, null, {}, `Probably the same crash as ${LINK}, which was closed with no known fix.`],
  [15, "2.3.0", {}, `Probably the same crash as ${LINK}, which was closed with no known fix.`],
  [15, null, { fix: "v2.4.0" }, `Probably the same crash as ${LINK}, which was fixed in v2.4.0.`],
  [99, "2.3.0", { fix: "v2.4.0" }, "Same crash as #1, fixed in v2.4.0. You are running v2.3.0."],
  [99, null, { reason: "not_planned" }, "Same crash as #1, which was closed as not planned."],
  [99, null, { reason: "" }, "Same crash as #1, which is still open."],
])("%i days later, on version %s, after %j", async (days, version, closing, headline) => {
  const world = await repeatAfter(days, crash(null), crash(version), closing);
  expect(world.headline(2)).toBe(`**${headline}**`);
  expect(world.labels(2).includes("known-bug")).toBe(headline.startsWith("Same"));
});

test("a maintainer's word makes a probable match sure", async () => {
  const world = await repeatAfter(99, fenced(providerCrash()), fenced(providerCrash()));
  await world.say(2, "Duplicate of #1");
  expect(world.headline(2)).toMatch(/^\*\*Same crash as #1/);
});

test.each([
  ["assertion failed: depth > 0", "Probably the same"],
  ["cannot lower a cast to an empty enum", "Same"],
])("the Rust compiler's %j is: %s", async (message, words) => {
  const panic = fenced(`thread 'rustc' panicked at compiler/rustc_middle/src/ty/cast.rs:9:5:\n${message}\n`);
  expect((await repeatAfter(1, panic, panic, { reason: "" })).headline(2)).toContain(`**${words} crash as`);
});

test.each([
  ["cannot merge shelves with different currencies", { reason: "" }, true],
  ["cannot merge shelves with different currencies", {}, false],
  ["cannot merge shelves with different currencies", { fix: "v2.4.0" }, false],
  ["Invalid value for '--sort': 'age' is not one of 'name', 'price'.", { reason: "" }, false],
])("a program's own error %j, a month after %j, is named: %s", async (message, closing, isNamed) => {
  const error = fenced(`Error: ${message}\n`);
  expect((await repeatAfter(30, error, error, closing)).comment(2) !== null).toBe(isNamed);
});
