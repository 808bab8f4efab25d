import { expect, test } from "@jest/globals";
import { fixRemarksIn } from "../../src/fixes/comments/fix-remarks.ts";

const versionsIn = (text: string, name: string) =>
  fixRemarksIn(text, { owner: "example", name }).versions.map(({ version }) => version);

test.each([
  "This resource was released in v3.60.0.",
  "A crash like this was fixed in v3.60.0, please try upgrading.",
  "#123 was fixed in v3.60.0, this is something new.",
  "The SDK bug is fixed in v2.10.1, we need to bump it.",
  "This is a core bug, fixed in 1.5.3.",
])("%j is not about a provider's own fix", (text) => {
  expect(versionsIn(text, "terraform-provider-aws")).toEqual([]);
});

test.each([
  ["The SDK bug is fixed in v2.10.1.", "terraform-plugin-sdk", "2.10.1"],
  ["This is a core bug, fixed in 1.5.3.", "terraform", "1.5.3"],
  ["The crash in #123 was fixed in v3.60.0.", "terraform-provider-aws", "3.60.0"],
  ["The change in #123 was released in v3.60.0.", "terraform-provider-aws", "3.60.0"],
])("%j is about the fix in %s", (text, name, version) => {
  expect(versionsIn(text, name)).toEqual([version]);
});
