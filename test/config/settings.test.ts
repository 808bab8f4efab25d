import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { DEFAULT_SETTINGS, SETTINGS_PATH } from "../../src/config/settings.ts";
import { loadSettings, type ParsedSettings, parseSettings } from "../../src/config/settings-file.ts";

function valid(changes: object): unknown {
  return { ok: true, settings: expect.objectContaining({ ...DEFAULT_SETTINGS, ...changes }) };
}

function invalid(line: number | null, message: string): unknown {
  return { ok: false, problems: [{ line, message: expect.stringContaining(message) }] };
}

function labels(changes: object): object {
  return { labels: { ...DEFAULT_SETTINGS.labels, ...changes } };
}

const NO_LABELS = Object.fromEntries(Object.keys(DEFAULT_SETTINGS.labels).map((name) => [name, false]));
const RULE = "rules:\n  - pattern: boom\n    note: Known.\n    ";

describe("parseSettings", () => {
  test.each([
    ["", {}],
    ["# only a comment\n", {}],
    ["skip:\nlabels:\nrules:\n", {}],
    ["labels: true", {}],
    ["\uFEFFcomment: never\r\ndryRun: true\r\n", { comment: "never", dryRun: true }],
    ["skip: { authors: [octocat] }", { skip: { labels: [], authors: ["octocat"] } }],
    ["labels: false", labels(NO_LABELS)],
    ["labels: { crash: false, version: true }", labels({ crash: false })],
    ["labels: { service: true, upstream: true }", labels({ service: "service/{service}", upstream: "upstream" })],
    ["labels:\n  version: v{major}.{minor}.{patch}", labels({ version: "v{major}.{minor}.{patch}" })],
  ])("reads %j", (text, changes) => {
    expect(parseSettings(text)).toEqual(valid(changes));
  });

  test("normalises a rule", () => {
    const rule = { pattern: "boom", in: "error", labels: [], note: "Known." };
    expect(parseSettings(`${RULE}fixedIn: v3.74.0\n    provider: AWS\n    versions: ~> 3.1`)).toEqual(
      valid({ rules: [{ ...rule, fixedIn: "3.74.0", provider: "aws", versions: ">=3.1 <4" }] }),
    );
  });

  test.each([
    ["dryRun: true\ncoment: never", 2, 'Unknown key "coment": did you mean "comment"?'],
    ["\uFEFF\r\n\r\ndry_run: true\r\n", 3, 'did you mean "dryRun"?'],
    ["skip:\n  author: [a]", 2, 'in skip: did you mean "authors"?'],
    ["labels:\n  crash: a\n  needs-logs: b", 3, 'in labels: did you mean "needsLogs"?'],
    [`${RULE}fixed_in: 1.2.3`, 4, 'in rules[0]: did you mean "fixedIn"?'],
    ["__proto__: { dryRun: true }", 1, 'Unknown key "__proto__"'],
    ["comment: nevr", 1, 'the nearest is "never"'],
    ["comment: false", 1, "comment must be one of auto, matches, always, never."],
    [`${RULE}in: logs`, 4, 'the nearest is "log"'],
    ["dryRun: yes", 1, "dryRun must be true or false."],
    ['dryRun: "true"', 1, "dryRun must be true or false: drop the quotes."],
    ['digestIssue: "123"', 1, "digestIssue must be an issue's number, with no #: drop the quotes."],
    ["digestIssue: true", 1, "digestIssue must be an issue's number, with no #."],
    ["dryRun:", 1, "dryRun must be true or false."],
    ["skip:\n  labels: wontfix", 2, "skip.labels must be a list."],
    ["- comment", 1, "The file must be a mapping"],
    ["hosts: [example.com]", 1, "operator's setting, INQUEST_HOSTS"],
    ["_extends: other/repo", 1, "_extends can only be .github"],
    ["labels: [crash]", 1, "labels must be a mapping of labels, or false."],
    ["labels:\n  crash: 5", 2, "labels.crash must be a label's name, true or false."],
    ["labels:\n  crash: ' '", 2, "labels.crash must not be empty."],
    [`labels:\n  crash: ${"x".repeat(51)}`, 2, "at most 50 characters"],
    ["labels:\n  crash: in-{provider}", 2, "it takes no placeholders"],
    ["labels:\n  provider: p/{service}", 2, 'cannot contain "{service}": it may use {provider}.'],
    ["labels:\n  version: v{major", 2, 'cannot contain "{"'],
    ["rules:\n  - note: a", 2, "rules[0].pattern is missing."],
    ["rules:\n  - pattern: boom", 2, "rules[0] must give at least one of"],
    ["rules:\n  - note: a\n    pattern: a(?=b)", 3, "is not an RE2 pattern"],
    ["rules:\n  - note: a\n    pattern: 'boom|'", 3, "must not match empty text"],
    [`${RULE}issue: #12`, 4, "must be an issue's number"],
    [`${RULE}fixedIn: 1.10`, 4, "must be a full version"],
    [`${RULE}provider: hashicorp/aws`, 4, "short name"],
    [`${RULE}versions: 1.10`, 4, "must be a quoted version range"],
    [`${RULE}versions: recent`, 4, "must be a quoted version range"],
    [`${RULE}versions: ">= 1.2,"`, 4, "must be a quoted version range"],
    [`${RULE}versions: != 1.2.3`, 4, "Invalid YAML"],
    ['rules:\n  - pattern: "a\\.b"', 2, "put patterns in single quotes"],
    ["comment: auto\ncomment: never", 2, "this key appears twice"],
    ["comment: auto\n---\ndryRun: true", 2, "one document"],
    ["skip:\n\tlabels: []", 2, "Invalid YAML"],
    ["skip: *nowhere", null, "Invalid YAML"],
  ])("names the fault in %j", (text, line, message) => {
    expect(parseSettings(text)).toEqual(invalid(line, message));
  });

  test("refuses files that would exhaust it", () => {
    const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
    expect(parseSettings(["a0: &a0 [x]", ...bomb].join("\n"))).toEqual(invalid(null, "alias"));
    expect(parseSettings("# filler\n".repeat(20_000))).toEqual(invalid(null, "larger than 128 KB"));
    expect(parseSettings("[".repeat(20_000)).ok).toBe(false);
    expect(parseSettings("rules: &self [*self]").ok).toBe(false);
  });

  test("answers any text with settings or problems", () => {
    const pieces = [
      "rules:",
      "labels:",
      "skip:",
      "pattern:",
      "\n",
      "  ",
      "- ",
      "&a ",
      "*a",
      "<<: ",
      "[",
      "]",
      "{}",
      "x",
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 16 }).map((parts) => parts.join(""));
    fc.assert(
      fc.property(texts, (text) => {
        const parsed = parseSettings(text);
        expect(parsed.ok || parsed.problems.length > 0).toBe(true);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("loadSettings", () => {
  function load(own: string | null, owner: string | null): Promise<ParsedSettings> {
    return loadSettings({
      readFile: async (path) => (path === SETTINGS_PATH ? own : null),
      readOwnerFile: async (path) => (path === SETTINGS_PATH ? owner : null),
    });
  }

  test.each([
    [null, null, valid({})],
    [null, "dryRun: true", valid({ dryRun: true })],
    ["", "dryRun: true", valid({})],
    ["comment: never", "broken: [", valid({ comment: "never" })],
    ["_extends: .github\ncomment: never", "comment: always\ndryRun: true", valid({ comment: "never", dryRun: true })],
    ["_extends: .github\nlabels:", "labels: { crash: panic }", valid(labels({ crash: "panic" }))],
    ["_extends: .github\nlabels: false", "labels: { crash: panic }", valid(labels(NO_LABELS))],
    ["_extends: .github\nlabels: { crash: true }", "labels: false", valid(labels({ ...NO_LABELS, crash: "crash" }))],
    [
      "_extends: .github\nskip: { labels: [own] }",
      "skip: { labels: [shared], authors: [octocat] }",
      valid({ skip: { labels: ["own", "shared"], authors: ["octocat"] } }),
    ],
    ["dryRun: 1", "dryRun: true", invalid(1, "dryRun must be")],
    ["dryRun: true\n_extends: .github", null, invalid(2, "cannot see one there")],
    ["_extends: .github", "\n\ndryRun: 1", invalid(3, "In the owner's .github repository: dryRun")],
  ])("with %j over the owner's %j", async (own, owner, expected) => {
    expect(await load(own, owner)).toEqual(expected);
  });

  test("does not take a failed read for a missing file", async () => {
    const files = { readFile: () => Promise.reject(new Error("502")), readOwnerFile: async () => null };
    await expect(loadSettings(files)).rejects.toThrow("502");
  });
});
