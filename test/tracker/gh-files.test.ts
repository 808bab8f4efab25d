import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, jest, test } from "@jest/globals";
import { countLines, threadsIn } from "../../src/cli/issue-file.ts";
import { readIssueFile } from "../../src/tracker/file/issue-file.ts";

const folder = mkdtempSync(join(tmpdir(), "inquest-gh-"));
const path = join(folder, "issues.json");
afterAll(() => rmSync(folder, { recursive: true }));

const day = (number) => `2024-01-0${number}T00:00:00Z`;
const body = 'panic: "é" \\ 😀\r\n\t[]{}';
const rest = (number) => ({
  number,
  title: "Crash",
  body,
  user: { login: "reporter" },
  created_at: day(number),
  updated_at: day(9),
  state: number === 1 ? "closed" : "open",
  state_reason: number === 1 ? "not_planned" : null,
  closed_at: number === 1 ? day(8) : null,
  labels: [{ name: "bug" }],
  milestone: { title: "v1.2.0" },
  comments_data: [
    { id: 50 + number, body: "Hm", user: { login: "owner" }, author_association: "OWNER", created_at: day(7) },
  ],
});
const gh = (number) => ({
  number,
  title: "Crash",
  body,
  author: { id: "U_1", is_bot: false, login: "reporter", name: "" },
  createdAt: day(number),
  updatedAt: day(9),
  state: number === 1 ? "CLOSED" : "OPEN",
  stateReason: number === 1 ? "NOT_PLANNED" : "",
  closedAt: number === 1 ? day(8) : null,
  labels: [{ id: "LA_1", name: "bug" }],
  milestone: { number: 1, title: "v1.2.0" },
  comments: [
    {
      id: "IC_1",
      body: "Hm",
      author: { login: "owner" },
      authorAssociation: "OWNER",
      createdAt: day(7),
      url: `https://github.com/example/widget/issues/${number}#issuecomment-${50 + number}`,
    },
  ],
});
const graphql = (number) => ({
  ...gh(number),
  labels: { nodes: gh(number).labels },
  comments: { totalCount: 1, nodes: gh(number).comments },
});

const json = (...values) => values.map((value) => JSON.stringify(value));
const pretty = (value) => JSON.stringify(value, null, 2);
const ISSUES = [3, 2, 1].map(rest);
const PAGES = [[ISSUES[0], ISSUES[1]], [], [ISSUES[2]]];

async function read(content, reader = readIssueFile) {
  writeFileSync(path, content);
  const entries = [];
  for await (const entry of reader(path)) entries.push(entry);
  return entries;
}

describe.each([
  ["gh issue list", JSON.stringify([3, 2, 1].map(gh))],
  ["gh issue list --jq .[]", json(...[3, 2, 1].map(gh)).join("\n")],
  ["gh api --paginate", json(...PAGES).join("")],
  ["gh api --paginate --slurp", JSON.stringify(PAGES)],
  ["a search's pages", json(...PAGES.map((items) => ({ total_count: 3, items }))).join("")],
  ["a GraphQL answer", pretty({ data: { repository: { issues: { nodes: [3, 2, 1].map(graphql) } } } })],
  ["a pretty-printed list", `\n${pretty([3, 2, 1].map(gh))}\n`],
  ["pretty-printed issues in a row", ISSUES.map(pretty).join("\n")],
])("%s", (_form, text) => {
  test.each([
    ["plain", text],
    ["gzipped", gzipSync(text)],
    ["as PowerShell saves it", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`, "utf16le")],
  ])("%s, gives what JSON lines give", async (_encoding, content) => {
    const expected = await read(json(...ISSUES).join("\n"));
    expect(expected.map(({ issue }) => issue.number)).toEqual([3, 2, 1]);
    expect(await read(content)).toEqual(expected);
  });
});

test.each(["", " "])("a character that is split between two reads stays whole", async (shift) => {
  const long = "😀".repeat(20_000);
  const bytes = Buffer.from(`\uFEFF${shift}${JSON.stringify([{ ...gh(1), body: long }])}`, "utf16le");
  for (const content of [bytes, Buffer.from(bytes).swap16()]) {
    expect((await read(content))[0].issue.body === long).toBe(true);
  }
});

test.each([
  [
    { is_bot: true, login: "app/dependabot" },
    { login: "dependabot[bot]", isBot: true },
  ],
  [{ login: "github-actions" }, { login: "github-actions[bot]", isBot: true }],
  [
    { is_bot: true, login: "app/" },
    { login: "ghost", isBot: false },
  ],
  [{ login: "" }, { login: "ghost", isBot: false }],
])("gh's author %j is %j", async (author, expected) => {
  expect(await read(JSON.stringify([{ ...gh(1), author }]))).toMatchObject([{ issue: { author: expected } }]);
});

test("a bad item of a list is named, a pull request is left out, and the rest is read", async () => {
  const pull = { ...gh(4), url: "https://github.com/example/widget/pull/4" };
  expect(await read(pretty([{ number: 1, title: "Crash" }, pull, 7, gh(2)]))).toMatchObject([
    { item: 1, problem: "it has no `created_at` or `createdAt`" },
    { item: 3, problem: "not an issue" },
    { issue: { number: 2 } },
  ]);
  expect(await countLines(path)).toBeNull();
});

test.each([
  ['{"number": 2, "ti', "the JSON is cut off here"],
  ["secret}]", "not valid JSON"],
])("a list that goes on with %s is read up to there", async (end, problem) => {
  expect(await read(`[\n${JSON.stringify(gh(1))},\n${end}`)).toEqual([
    expect.objectContaining({ gaps: [] }),
    { line: 3, problem, isFatal: true },
  ]);
});

test.each(["[WARN] secret", "{", '{"number":1,"title":"cut'])("JSON lines survive a first line of %s", async (bad) => {
  expect(await read([bad, ...json(rest(2))].join("\n"))).toEqual([
    { line: 1, problem: "not valid JSON" },
    expect.objectContaining({ gaps: [] }),
  ]);
});

test("a file with no body is refused before any issue is given out", async () => {
  writeFileSync(path, JSON.stringify([2, 1].map((number) => ({ ...gh(number), body: undefined }))));
  await expect(threadsIn(path)[Symbol.asyncIterator]().next()).rejects.toThrow(/has a `body`.*gh issue list/);
});

test.each([
  [{ ...gh(1), comments: Array(100).fill({ body: "+1" }) }, "1 issue reached the limit of 100 comments"],
  [{ ...gh(1), comments: undefined }, "comments are left out of 1 issue"],
  [{ ...rest(1), comments: 4, comments_data: undefined }, "comments are left out of 1 issue"],
  [{ ...gh(1), state: undefined, closedAt: undefined }, "`state` is neither"],
  [{ ...rest(1), state: "closed." }, "`state` is neither"],
  [{ ...gh(1), body: undefined }, "no `body` for 1 issue"],
])("what a file leaves out is said: case %#", async (issue, expected) => {
  const write = jest.spyOn(process.stderr, "write").mockReturnValue(true);
  const threads = await read(JSON.stringify([issue, gh(2)]), threadsIn);
  const notes = write.mock.calls.flat();
  write.mockRestore();
  expect([threads.length, notes]).toEqual([2, [expect.stringContaining(expected)]]);
});
