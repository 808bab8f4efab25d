import { describe, expect, test } from "@jest/globals";
import { duplicateMarkIn } from "../../src/fixes/comments/duplicate-marks.ts";
import { fixRemarksIn } from "../../src/fixes/comments/fix-remarks.ts";

const core = { owner: "hashicorp", name: "terraform" };
const aws = { owner: "hashicorp", name: "terraform-provider-aws" };

describe("duplicate marks", () => {
  test.each([
    "Duplicate of #12",
    "dupe of #12, thanks!",
    "Duplicates #12.",
    "**Duplicate** of GH-12",
    "Hi @reporter! This is the same problem as #12, which is not fixed yet.",
    "Closing in favour of hashicorp/terraform#12",
    "Closing as a duplicate of [the older report](https://github.com/HashiCorp/terraform/issues/12#issuecomment-3).",
    "This looks like a duplicate of #12, so I'm going to close it.",
    "I believe this is the same crash as #12.\n\nClosing to keep the discussion in one place.",
    "Closing as a dup of #12 -- reopen if it turns out to be different.",
    "This is already tracked in #12, so I'm closing this as a duplicate.",
    "Not a duplicate of #7 after all. Duplicate of #12.",
    "Duplicate of #12. It is not a duplicate of #7.",
    "> Is it #7?\n\nNo, it's a duplicate of #12.",
    "Duplicate of #12. That one was closed as a duplicate of #7.",
  ])("%j marks #12", (text) => {
    expect(duplicateMarkIn(text, core)).toEqual({ issue: 12 });
  });

  test.each([
    "Possibly a duplicate of #12. Closing the other one.",
    "I think this is a duplicate of #12.",
    "Looks like a duplicate of #12, but I won't close it yet.",
    "Dup of #12, I believe.",
    "Duplicate of #12?",
    "If this is a duplicate of #12, we will close it.",
    "Relates #12",
    "> Duplicate of #12",
    "`Duplicate of #12`",
    "```\nDuplicate of #12\n```",
    "<!-- Duplicate of #12 -->",
    "~~Duplicate of #12~~",
    "Duplicate of hashicorp/terraform-provider-aws#12",
    "Closing in favor of https://github.com/hashicorp/terraform/pull/12",
    "#12 is a duplicate of this",
    "#7 is a duplicate of #12",
    "Closed #7 as a duplicate of #12",
    "The second panic is a duplicate of #12",
    "This is not the same as #12",
    "I don't believe this is a dup of #12",
    "I'm in favor of #12",
    "This issue is the same as #12 except that it happens on apply.",
    "#7 is not a duplicate of this",
    "I'll close that one as a duplicate of #12",
  ])("%j concludes nothing", (text) => {
    expect(duplicateMarkIn(text, core)).toBeNull();
  });

  test.each(["Not a duplicate after all.", "Reopening, this isn't a dupe of #12.", "Dup of #12\n\nEdit: not a dup."])(
    "%j takes a mark back",
    (text) => {
      expect(duplicateMarkIn(text, core)).toEqual({ issue: null, denies: text.includes("dupe of") ? 12 : undefined });
    },
  );
});

describe("fix remarks", () => {
  const versionsIn = (text, repository) =>
    fixRemarksIn(text, repository).versions.map(({ version, promise }) => (promise ? `${version}?` : version));
  const notice = "This functionality has been released in [v5.1.0 of the Terraform AWS Provider](https://example.com).";

  test.each([
    ["This has been released in v3.97.0.", ["3.97.0"]],
    ["Fixed in 1.9.8 and 1.10.1", ["1.9.8", "1.10.1"]],
    ["Fixed in `v1.9`, so if you still see it please say so.", ["1.9.0"]],
    ["This was fixed by #123 in Terraform v1.10.0-beta1", ["1.10.0-beta1"]],
    ["The fix is included in 1.2.3.", ["1.2.3"]],
    ["This will be in the next release, v2.1", ["2.1.0?"]],
    ["This should be fixed in 1.2.3", ["1.2.3?"]],
    ["The fix has been merged and will release with version 2.60.0 of the Terraform AWS Provider.", ["2.60.0?"]],
    [notice, ["5.1.0"]],
    ["This is not fixed in 1.2.3", []],
    ["Is this fixed in 1.2.3?", []],
    ["Please check whether it is fixed in 1.2.3", []],
    ["> Fixed in 1.2.3", []],
    ["It was fixed in 1.2.3 but has come back.", []],
    ["A similar bug was fixed in 1.2.3", []],
    ["This was fixed in Go 1.21", []],
    ["Fixed in 1.9.x", []],
    ["That option is available in 1.2.3", []],
  ])("%j", (text, expected) => {
    expect(versionsIn(text)).toEqual(expected);
  });

  test.each([
    [notice, aws, ["5.1.0"]],
    [notice, core, []],
    ["Fixed in Terraform 1.2.3", core, ["1.2.3"]],
    ["Fixed in Terraform 1.2.3", aws, []],
    ["Fixed in OpenTofu 1.2.3", core, []],
    ["Fixed in v2.1.0 of the SDK", aws, []],
    ["Fixed in Go 1.21", { owner: "example", name: "sdk-go" }, []],
  ])("%j within %j", (text, repository, expected) => {
    expect(versionsIn(text, repository)).toEqual(expected);
  });

  test.each([
    ["Fixed by #123", [123]],
    ["Closed via https://github.com/hashicorp/terraform/pull/123", [123]],
    ["Fixed by zclconf/go-cty#123", []],
    ["This wasn't fixed by #123", []],
  ])("the pull requests in %j", (text, expected) => {
    expect(fixRemarksIn(text, core).pullRequests).toEqual(expected);
  });
});
