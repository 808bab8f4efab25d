import { expect, test } from "@jest/globals";
import { FixFinder } from "../../src/fixes/find-fix.ts";
import { setUp } from "../tracker/harness.ts";

const NOTICE = "This functionality has been released in [v5.1.0 of the Widget](https://example.com).";

/** Issue 1, closed on 1 January 2024 by pull request 2 unless `merged` is false. */
async function scene({ merged = true, files = {}, releases = [] } = {}) {
  const { github, repo, tracker } = await setUp();
  repo.openIssue();
  if (merged) repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
  for (const [place, text] of Object.entries(files)) repo.setFile(place.split("@")[0], text, place.split("@")[1]);
  for (const [tag, day, notes] of releases) repo.publishRelease(tag, { notes, publishedAt: `${day}T00:00:00Z` });
  const finder = new FixFinder(tracker);
  const find = async (number = 1) => {
    const [issue, comments] = [await tracker.issue(number), await tracker.comments(number)];
    github.requests.length = 0;
    const fix = await finder.find(issue, comments);
    const versions = fix?.versions.map(({ version, source, released }) => `${version}:${source}${released ? "" : "*"}`);
    return fix && [...versions, ...fix.pullRequests.map((pull) => `#${pull}`)].join(" ");
  };
  return { github, repo, find };
}

const changelog = (text) => ({ "CHANGELOG.md": text });

test.each([
  [
    "a changelog that cites the pull request through an issues URL",
    { files: changelog("## 3.74.0 (January 5, 2024)\r\n* Fix ([#2](https://github.com/old/widget/issues/2))\r\n") },
    "3.74.0:changelog #2",
  ],
  ["the issue's own number", { files: changelog("## [1.2.0] - 2024-01-05\n- Fix [GH-1]") }, "1.2.0:changelog #2"],
  ["a fixed regression", { files: changelog("## 1.2.0\n* Fix a regression in plans [GH-2]") }, "1.2.0:changelog #2"],
  ["an unreleased version", { files: changelog("## 1.3.0 (Unreleased)\n* Fix (#2)") }, "1.3.0:changelog* #2"],
  [
    "a changelog that lags behind the release",
    { files: changelog("## 1.3.0 (Unreleased)\n* Fix (#2)"), releases: [["v1.3.0", "2024-01-05"]] },
    "1.3.0:changelog #2",
  ],
  [
    "a bare Unreleased heading",
    { files: changelog("## Unreleased\n* Fix (#2)"), releases: [["v1.3.0", "2024-01-05"]] },
    "#2",
  ],
  [
    "other repositories' numbers, known issues and reverts",
    {
      files: changelog(
        "## 1.2.0\n* [#2](https://github.com/example/sdk/pull/2), example/sdk#1, #21\n* Reverted #2 (#30)\nKNOWN ISSUES:\n* #1",
      ),
    },
    "#2",
  ],
  [
    "a backport in a release branch's changelog",
    {
      files: { "CHANGELOG.md": "## 1.11.0 (Unreleased)\n* Fix (#2)", "CHANGELOG.md@v1.10": "## 1.10.5\n* Fix (#2)" },
      releases: [["v1.10.5", "2024-01-05"]],
    },
    "1.10.5:changelog 1.11.0:changelog* #2",
  ],
  [
    "a release branch, with no releases to go by",
    { files: { "CHANGELOG.md": "## 1.11.0 (Unreleased)", "CHANGELOG.md@v1.9": "## 1.9.8\n* Fix (#2)" } },
    "1.9.8:changelog #2",
  ],
  [
    "an old major's file",
    {
      files: { "CHANGELOG.md": "## 5.1.0\n## 5.0.0", "CHANGELOG_v4.md": "## 4.8.0\n* Fix (#2)" },
      releases: [
        ["v4.8.0", "2024-01-05"],
        ["v5.0.0", "2024-06-01"],
      ],
    },
    "4.8.0:changelog #2",
  ],
  [
    "release notes, naming the release and not its beta",
    {
      releases: [
        ["v2.0.0-beta1", "2024-01-05", "* Fix in https://github.com/example/widget/pull/2"],
        ["v2.0.0", "2024-02-01"],
      ],
    },
    "2.0.0:release #2",
  ],
  ["nothing released since the merge", { releases: [["v1.0.0", "2023-12-01"]] }, "#2"],
  [
    "the first release since the merge",
    {
      releases: [
        ["v1.0.0", "2023-12-01"],
        ["v1.0.1", "2024-01-05"],
      ],
    },
    "1.0.1:date #2",
  ],
  [
    "releases from a branch that was cut before the merge",
    {
      releases: [
        ["v1.1.0-rc1", "2023-12-01"],
        ["v1.1.0", "2024-01-05"],
        ["v1.1.1", "2024-01-09"],
      ],
    },
    "#2",
  ],
])("a merged fix with %s", async (_name, options, expected) => {
  expect(await (await scene(options)).find()).toBe(expected);
});

test.each([
  [{ milestone: "v5.1.0" }, [], "5.1.0:milestone"],
  [{ milestone: "v5.3" }, [], "5.3.0:milestone*"],
  [{ milestone: "v5.1.0" }, [["github-actions[bot]", NOTICE]], "5.1.0:comment"],
  [
    {},
    [
      ["maintainer", "Will be fixed in 4.9.0"],
      ["maintainer", "Fixed in 5.0.2 and 5.1.0"],
    ],
    "5.0.2:comment 5.1.0:comment",
  ],
  [{}, [["maintainer", "This will be in the next release, v5.3"]], "5.3.0:promise*"],
  [{}, [["maintainer", "Fixed by #40"]], "5.2.0:release #40"],
  [{}, [["maintainer", "Fixed by #41"]], null],
  [
    {},
    [
      ["reporter", "Fixed in 5.1.0"],
      ["github-actions[bot]", "Fixed in 5.1.0"],
    ],
    null,
  ],
  [{ milestone: "Backlog" }, [], null],
  [{ milestone: "v5.1.0" }, [["stale[bot]", "Closing this issue due to inactivity."]], null],
  [{ milestone: "v5.1.0" }, [["maintainer", "Duplicate of #9"]], null],
])("closed by hand with %j and the comments %j", async (closing, comments, expected) => {
  const { repo, find } = await scene({ merged: false, releases: [["v5.2.0", "2024-03-01", "Fix (#40)"]] });
  for (const [author, body] of comments) repo.addComment(1, body, { author });
  repo.closeIssue(1, closing);
  expect(await find()).toBe(expected);
});

test.each(["not_planned", "duplicate", "untouched"])(
  "an issue that is %s has no fix, and costs no request",
  async (reason) => {
    const { github, repo, find } = await scene({ merged: false });
    if (reason !== "untouched") repo.closeIssue(1, { reason, milestone: "v1.2.0" });
    expect(await find()).toBeNull();
    expect(github.requests).toEqual([]);
  },
);

test("an open issue has a fix only once one is merged", async () => {
  const { repo, find } = await scene({ merged: false });
  repo.addComment(1, "This will be fixed in 1.2.0", { author: "maintainer" });
  const { number } = repo.openPullRequest({ closes: [1] });
  expect(await find()).toBeNull();
  repo.mergePullRequest(number, { isBackport: true });
  expect(await find()).toBe("1.2.0:promise* #2");
});

test("the changelog is read once, releases only if needed, and a failed read is not remembered", async () => {
  const { github, repo, find } = await scene({ files: changelog("## 1.2.0\n* (#4)\n## 1.1.0\n* (#2)") });
  repo.mergePullRequest(repo.openPullRequest({ closes: [repo.openIssue().number] }).number);
  github.fault = ({ path }) => (path.endsWith("CHANGELOG.md") ? { status: 429 } : undefined);
  await expect(find(1)).rejects.toMatchObject({ name: "RateLimitError" });
  github.fault = null;
  expect([await find(1), github.requests.length]).toEqual(["1.1.0:changelog #2", 2]);
  expect([await find(3), github.requests.length]).toEqual(["1.2.0:changelog #4", 1]);
});
