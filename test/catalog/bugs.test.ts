import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Bugs, issueNumbers } from "../../src/catalog/bugs/bugs.ts";
import { KEYS } from "../../src/catalog/bugs/summary.ts";
import { MemoryIndex } from "../../src/catalog/search/memory-index.ts";

const ISSUES = 8;

function bugsOf(issues) {
  const index = new MemoryIndex();
  for (const [at, { key, alsoKeys = [], line = 1, build = null, links = [] }] of issues.entries()) {
    const fingerprint = {
      kind: "crash",
      signature: key,
      keys: [key, ...alsoKeys],
      stack: [],
      culprit: { function: key, line },
      build,
    };
    const summary = {
      title: "",
      createdAt: `2025-01-0${at + 1}`,
      state: "open",
      ignored: false,
      crashes: key ? [{ fingerprint, subject: true, product: null }] : [],
      errors: [],
      links: links.map((link, nth) => ({ own: null, theirs: null, at: `${at}.${nth}`, ...link })),
      fix: null,
      fixChecked: false,
      fixVerdicts: [],
      commentInputs: null,
    };
    const keys = [
      ...(key ? fingerprint.keys.map(KEYS.signature) : []),
      ...new Set(links.map(({ issue }) => KEYS.linksTo(issue))),
    ];
    index.put({ number: at + 1, revision: 1, content: { summary, keys, terms: { hashes: [], weights: [] } } });
  }
  return new Bugs(index);
}

const canonicals = (issues) => issues.map((_, at) => bugsOf(issues).ofIssue(at + 1).canonical);
const mark = (issue: number) => [{ kind: "duplicate", issue }];

test.each([
  ["the oldest, where nobody chose", [{ key: "a" }, { key: "b" }, { key: "a" }], [1, 2, 1]],
  [
    "the oldest that any key leads to",
    [{ key: "a", alsoKeys: ["p"] }, { key: "b", alsoKeys: ["p"] }, { key: "b" }],
    [1, 1, 1],
  ],
  ["the end of a chain", [{ key: "a", links: mark(2) }, { links: mark(3) }, { key: "b" }, { key: "a" }], [3, 3, 3, 3]],
  [
    "the last word in a cycle",
    [
      { key: "a", links: mark(2) },
      { key: "b", links: mark(1) },
    ],
    [1, 1],
  ],
  ["itself, where a mark names an unknown issue", [{ key: "a", links: mark(99) }], [1]],
  [
    "one for all lines, across builds",
    [
      { key: "a", build: "x", line: 5 },
      { key: "a", build: "y", line: 9 },
    ],
    [1, 1],
  ],
  [
    "one for each line, once a build shows two",
    [
      { key: "a", build: "x", line: 5 },
      { key: "a", build: "x", line: 9 },
      { key: "a", build: "y", line: 9 },
      { key: "a", build: "z", line: 7 },
    ],
    [1, 2, 2, 4],
  ],
  [
    "one again, when a maintainer says that those lines are one bug",
    [
      { key: "a", build: "x", line: 5 },
      { key: "a", build: "x", line: 9, links: mark(1) },
      { key: "a", build: "z", line: 7 },
    ],
    [1, 1, 1],
  ],
])("the canonical issue is %s", (_, issues, expected) => {
  expect(canonicals(issues)).toEqual(expected);
});

test("under any marks and verdicts, every report sees the same bug, and separated issues stay apart", () => {
  const link = fc.record({
    kind: fc.constantFrom("duplicate", "same-as", "different-from"),
    issue: fc.integer({ min: 1, max: ISSUES }),
  });
  const issue = fc.record({
    key: fc.constantFrom("a", "b", "c", undefined),
    alsoKeys: fc.subarray(["p", "q"]),
    line: fc.constantFrom(1, 2),
    build: fc.constantFrom("x", "y", null),
    links: fc.array(link, { maxLength: 2 }),
  });
  const property = fc.property(fc.array(issue, { minLength: ISSUES, maxLength: ISSUES }), (drawn) => {
    const issues = drawn.map((each, at) => ({ ...each, links: each.links.filter((other) => other.issue !== at + 1) }));
    const seen = issues.map((_, at) => bugsOf(issues).ofIssue(at + 1));
    for (const [at, bug] of seen.entries()) {
      const members = issueNumbers(bug);
      expect(members).toContain(bug.canonical);
      for (const member of members)
        expect([issueNumbers(seen[member - 1]), seen[member - 1].canonical]).toEqual([members, bug.canonical]);
      for (const { kind, issue: other } of issues[at].links) {
        const between = [
          ...issues[at].links.filter((each) => each.issue === other),
          ...issues[other - 1].links.filter((each) => each.issue === at + 1),
        ];
        if (kind === "different-from" && !between.some((each) => each.kind === "same-as"))
          expect(members).not.toContain(other);
      }
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});
