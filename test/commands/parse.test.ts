import { expect, test } from "@jest/globals";
import { parseCommands } from "../../src/commands/parse.ts";
import { invalidSettingsReply, mistakeReply } from "../../src/commands/replies.ts";

const parse = (text: string) => parseCommands(text, { repository: { owner: "example", name: "widget" }, issue: 7 });

test.each([
  ["/triage", [{ kind: "triage" }]],
  ["Thanks.\r\n/TRIAGE  \r\nMore.", [{ kind: "triage" }]],
  ["- an item\n/triage", [{ kind: "triage" }]],
  ["/triage\n---", [{ kind: "triage" }]],
  ["<!-- a note -->\n/triage <!-- why -->", [{ kind: "triage" }]],
  ["```\ncode\n```\n/triage ignore", [{ kind: "ignore" }]],
  ["> quoted\n\n/triage help", [{ kind: "help" }]],
  ["/triage same-as #12.", [{ kind: "same-as", issue: 12 }]],
  ["/triage same-as Example/Widget#12", [{ kind: "same-as", issue: 12 }]],
  [
    "/triage different-from <https://github.com/example/widget/issues/12#issuecomment-5>",
    [{ kind: "different-from", issue: 12 }],
  ],
  ["/triage fixed-in v1.10.5, 1.11.0-rc1", [{ kind: "fixed-in", versions: ["1.10.5", "1.11.0-rc1"] }]],
  [
    "/triage fixed-in 3.0.0rc1 1.22rc2 7.1.0.beta2",
    [{ kind: "fixed-in", versions: ["3.0.0-rc1", "1.22.0-rc2", "7.1.0-beta2"] }],
  ],
  ["/triage fixed-in none", [{ kind: "fixed-in", versions: [] }]],
])("%j is a command", (text, commands) => {
  expect(parse(text)).toEqual(commands);
});

test.each([
  "Run /triage",
  "/triaged",
  "/triage/accepted",
  "`/triage`",
  "`a span\n/triage\nover lines`",
  "```\n/triage\n```",
  "~~~\n/triage",
  "    /triage",
  "- /triage",
  "> /triage",
  "> a quote\n/triage",
  `${">".repeat(5000)} deep\n/triage`,
  "<!--\n/triage\n-->",
  "<!--\n\n/triage\n\n-->",
  "text <!--\n/triage\n-->",
  "<pre>\n\n/triage\n\n</pre>",
  "<blockquote>\n\n/triage\n\n</blockquote>",
  "see <code>\n/triage\n</code>",
])("case %# is not", (text) => {
  expect(parse(text)).toEqual([]);
});

test.each([
  "/triage please",
  "/triage same-as",
  "/triage same-as #1 #2",
  "/triage fixed-in 1.9",
  "/triage ignore this",
])("%j is a mistake", (text) => {
  expect(parse(text)).toMatchObject([{ kind: "mistake", problem: "form" }]);
});

test("an eleventh command stops all of them, and the reply names the limit", () => {
  const commands = (count) => parse(Array(count).fill("/triage same-as #12").join("\n"));
  expect(commands(10)).toEqual(Array(10).fill({ kind: "same-as", issue: 12 }));
  expect(commands(11).map(mistakeReply)).toEqual([
    expect.stringMatching(/^Nothing was done: the limit is 10 commands/),
  ]);
});

test("a reply that lists only some of the settings' problems says so", () => {
  const reply = (count) => invalidSettingsReply(Array(count).fill({ line: 1, message: "Wrong." }));
  expect(reply(10)).not.toContain("the first");
  expect(reply(11)).toContain("the first 10 of 11 problems");
});
