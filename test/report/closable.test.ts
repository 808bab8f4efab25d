import { expect, test } from "@jest/globals";
import { crash, type Draft, fixedIn, loadOverview } from "./tracker.ts";

const old = crash("load", "1.5.7");
const newer = crash("load", "1.7.0");
const another = crash("save", "1.5.7");
const open: Draft = { body: old };
const fixed: Draft = { body: old, ...fixedIn("1.6.0") };
const closedWith = (body: string): Draft => ({ body: old, state: "closed", comments: [{ body, by: "maintainer" }] });

test.each<[string, Draft[], string, string]>([
  ["a duplicate of an open issue", [open, open], "duplicate", "Same crash as #1, which is still open."],
  [
    "a crash in a version before the fix",
    [fixed, open],
    "fixed",
    "Same crash as #1, fixed in Terraform v1.6.0. They are running v1.5.7.",
  ],
  [
    "a fixed crash in an unknown version",
    [fixed, { body: crash("load", null) }],
    "fixed-unless-newer",
    "Same crash as #1, fixed in Terraform v1.6.0. Their version is unknown.",
  ],
  [
    "a duplicate whose fix is not released",
    [closedWith("This will be fixed in v1.6.0."), open],
    "duplicate",
    "Same crash as #1. Its fix is not released yet; it is due in Terraform v1.6.0.",
  ],
  [
    "a crash that its reporter added in a comment",
    [open, { body: "It fails.", comments: [{ body: old, by: "reporter" }] }],
    "duplicate",
    "Same crash as #1, which is still open.",
  ],
  [
    "an issue with no stack that a maintainer marked",
    [open, { body: "It fails.", comments: [{ body: "Duplicate of #1", by: "maintainer" }] }],
    "duplicate",
    "Same bug as #1, which is still open. It shows no stack, but a maintainer tied it to that bug.",
  ],
  [
    "a duplicate whose other crash is fixed",
    [
      open,
      { body: `${old}\n${another}` },
      { body: another, ...fixedIn("1.6.0"), createdAt: "2023-01-01T00:00:00.000Z" },
    ],
    "duplicate",
    "Same crash as #1, which is still open.",
  ],
])("lists %s", async (_, drafts, kind, reason) => {
  expect((await loadOverview(drafts)).closable).toMatchObject([{ number: 2, canonical: 1, kind, reason }]);
});

test.each<[string, Draft[]]>([
  ["a closed issue", [open, { body: old, state: "closed" }]],
  ["the canonical issue, though a later one was fixed", [open, fixed]],
  ["an issue that was reopened", [open, { body: old, stateReason: "reopened" }]],
  ["a duplicate of an issue that was closed with no known fix", [{ body: old, state: "closed" }, open]],
  ["a duplicate of a crash in a comment on something else", [{ body: "An idea", comments: [{ body: old }] }, open]],
  ["a possible regression", [fixed, { body: newer }]],
  ["a crash in the very version of the fix", [fixed, { body: crash("load", "1.6.0") }]],
  ["a crash after a fix that was only planned", [{ body: old, state: "closed", milestone: "v1.6.0" }, { body: newer }]],
  ["an old report of a bug that has come back", [fixed, open, { body: newer }]],
  ["an issue where a comment shows the crash after the fix", [fixed, { body: old, comments: [{ body: newer }] }]],
  [
    "an issue whose reporter has since moved past the fix",
    [
      fixed,
      { body: old, comments: [{ body: "Still there:\n```\nTerraform v1.7.0\non linux_amd64\n```", by: "reporter" }] },
    ],
  ],
  ["a crash in OpenTofu with a fix in Terraform", [fixed, { body: crash("load", "1.5.7", { tool: "OpenTofu" }) }]],
  ["an issue whose crash is only in someone's comment", [open, { body: "An idea", comments: [{ body: old }] }]],
  [
    "an issue with no stack of its own, and one in someone's comment",
    [open, { body: "```\npanic: runtime error: index out of range [3] with length 3\n```", comments: [{ body: old }] }],
  ],
  ["an issue that also shows a new crash", [fixed, { body: `${old}\n${another}` }]],
  ["an issue that also shows another open bug", [fixed, { body: another }, { body: `${old}\n${another}` }]],
  ["an issue with another crash in a comment", [open, { body: old, comments: [{ body: another }] }]],
  [
    "an issue that also shows a crash with no stack",
    [open, { body: old, comments: [{ body: "```\npanic: runtime error: index out of range [3] with length 3\n```" }] }],
  ],
])("leaves out %s", async (_, drafts) => {
  const { bugs, closable } = await loadOverview(drafts);
  // The reports did match, so it is the rule that keeps the issue out.
  expect(bugs[0]?.issues.length).toBeGreaterThan(1);
  expect(closable).toEqual([]);
});
