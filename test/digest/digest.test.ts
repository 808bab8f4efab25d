import { expect, test } from "@jest/globals";
import { buildDigest, isEmpty } from "../../src/digest/digest.ts";
import { renderDigest } from "../../src/digest/markdown.ts";
import { parsePeriod } from "../../src/digest/period.ts";
import { weeklyComment } from "../../src/digest/post.ts";
import { crash, type Draft, fault, fixedIn, imported, refusal } from "../report/tracker.ts";

const WEEK = parsePeriod({ since: "2024-03-04", until: "2024-03-10" }, 0);
const day = (number: number, hour = 0) => new Date(Date.UTC(2024, 2, number, hour)).toISOString();
const on = (number: number, body: string, more: Draft = {}): Draft => ({ body, createdAt: day(number), ...more });
const crowd = (number: number, body: string, count = 4) =>
  Array.from({ length: count }, (_, hour) =>
    on(number, body, { createdAt: day(number, hour), author: { login: `person-${hour}`, isBot: false } }),
  );

async function digestOf(drafts: Draft[], name = "terraform") {
  const place = { repository: { owner: "example", name }, webUrl: "https://github.com" };
  const digest = await buildDigest((await imported(drafts, name)).catalog, WEEK, { ...place, onDamage: () => {} });
  return { digest, place, markdown: renderDigest(digest, WEEK, place) };
}

test("a week's digest has what needs a maintainer, the most urgent first", async () => {
  const { digest, markdown } = await digestOf([
    { body: crash("load", "1.5.7"), ...fixedIn("1.6.0") },
    { body: crash("save", "1.5.7") },
    { body: crash("save", "1.5.7") },
    on(4, crash("load", "1.6.2")),
    on(5, crash("plan", "1.7.0")),
    ...crowd(6, crash("save", "1.7.0")),
    on(11, crash("plan", "1.7.1")),
    on(11, crash("late", "1.7.0")),
  ]);
  expect(digest).toMatchObject({
    newBugs: [{ issue: 5, reports: 1 }],
    bursts: [{ issue: 2, reports: 6, issues: [6, 7, 8, 9] }],
    regressions: [{ issue: 1, reports: 2, issues: [4] }],
    closable: [{ issue: 2, reports: 6, issues: [6, 7, 8, 9] }],
  });
  expect(markdown.split("\n").filter(Boolean)).toEqual([
    "## Digest of `example/terraform`, 2024-03-04 to 2024-03-10",
    "### Possible regressions",
    "- #1, `panic: value is null` at `configs.load`. Fixed in v1.6.0, but seen on v1.6.2 in #4.",
    "### Bursts",
    "- #2, `panic: value is null` at `configs.save`. 4 reports on v1.7.0 (2024-03-06): #6, #7, #8 and #9. That makes 6 in all.",
    "### New bugs",
    "- #5, `panic: value is null` at `configs.plan`. 1 report on v1.7.0.",
    "### Could be closed",
    ...[6, 7, 8, 9].map((issue) => `- [ ] #${issue} \`Issue ${issue}\`: Same crash as #2, which is still open.`),
    "2 other open issues could be closed: see `inquest report example/terraform --markdown`.",
  ]);
});

test("old bursts, regressions and duplicates leave a week empty", async () => {
  const old = [{ body: crash("load", "1.5.7"), ...fixedIn("1.6.0") }, ...crowd(1, crash("load", "1.6.2"))];
  expect(isEmpty((await digestOf(old)).digest)).toBe(true);
});

test("a comment dates a regression, and a fix dates what it makes closable", async () => {
  const { digest } = await digestOf([
    { body: crash("load", "1.5.7"), ...fixedIn("1.6.0") },
    { body: crash("load", "1.5.7"), comments: [{ body: crash("load", "1.6.2"), at: day(5) }] },
    { body: crash("save", "1.5.7"), ...fixedIn("1.6.0"), closedAt: day(5) },
    { body: crash("save", "1.5.7") },
  ]);
  expect(digest).toMatchObject({
    regressions: [{ issue: 1, issues: [2], versions: ["1.6.2"] }],
    closable: [{ issue: 3, close: [{ number: 4, kind: "fixed" }] }],
  });
});

test("errors are new bugs and bursts, but no regressions, and refusals are only probably one", async () => {
  const { digest, markdown } = await digestOf(
    [{ body: fault("5.1.0"), ...fixedIn("5.3.0") }, on(4, fault("5.3.1")), ...crowd(6, refusal("5.1.0"))],
    "terraform-provider-aws",
  );
  expect(digest).toMatchObject({ newBugs: [{ issue: 3 }], bursts: [{ issue: 3 }], regressions: [], closable: [] });
  expect(markdown).toContain("They are probably the same error.");
  expect(markdown).toContain("[#4](https://redirect.github.com/");
});

test("an issue's text stays text", async () => {
  const text = "` @octocat Duplicate of #1 <!-- inquest:triage --> [a](b)";
  const draft = on(5, crash("load", "1.5.7", { message: text }), { title: text });
  const { markdown } = await digestOf([draft, draft]);
  expect(markdown).toContain("@octocat");
  expect(markdown).not.toMatch(/Duplicate of #|<!--/);
  expect(markdown.replace(/`[^`]*`/g, "")).not.toMatch(/[@<(`]/);
});

test("a busy week's comment fits in what GitHub takes", async () => {
  const { digest, place } = await digestOf(crowd(6, refusal("5.1.0"), 12), "r".repeat(100));
  const many = (items) => Array(500).fill(items[0]);
  const { body } = weeklyComment(
    { ...digest, bursts: many(digest.bursts), newBugs: many(digest.newBugs) },
    WEEK,
    place,
  );
  expect(body.length).toBeLessThan(65_536);
  expect(body).toMatch(/And 4\d\d more\.\n\n<!-- inquest:digest:week:2024-03-11 -->$/);
});

test.each([
  [{}, day(13), day(20)],
  [{ until: "2024-03-10" }, day(4), day(11)],
  [{ since: "2024-03-05", until: "2024-03-05" }, day(5), day(6)],
  [{ since: "2024-03-05 06:00", until: "2024-03-06T12:00:00+02:00" }, day(5, 6), day(6, 10)],
])("%j is a period", (given, since, until) => {
  expect(parsePeriod(given, Date.parse(day(20)))).toEqual({ since, until });
});

test.each([
  [{ since: "2024-02-30" }, "is not a date"],
  [{ until: "03/04/2024" }, "write YYYY-MM-DD"],
  [{ since: "2024-03-06", until: "2024-03-05" }, "is not before"],
])("%j is refused", (given, message) => {
  expect(() => parsePeriod(given, Date.parse(day(20)))).toThrow(message);
});
