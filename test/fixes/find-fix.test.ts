import { expect, test } from "@jest/globals";
import { FixFinder } from "../../src/fixes/find-fix.ts";
import { setUp } from "../tracker/harness.ts";

const NOTICE = "This functionality has been released in [v5.1.0 of the Widget](https://example.com).";

/** Issue 1, closed on 1 January 2024 by pull request 2 unless `merged` is false. */
async function scene({ merged = true, closed = false, files = {}, releases = [] } = {}) {
  const { github, repo, tracker, wait } = await setUp();
  repo.openIssue();
  if (merged) repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
  if (closed) repo.closeIssue(1);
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
  return { github, repo, find, wait };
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
    { files: changelog("## Unreleased\n* Fix (#2)"), releases: [["v1.2.0", "2023-12-05"]] },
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
    "1.0.1:commit #2",
  ],
  [
    "an underlined heading",
    { files: changelog("Changes in widget 1.2.0\r\n=====\r\n* Fix (#2)\r\n---\r\n\r\n1.1.0\r\n-----\r\n") },
    "1.2.0:changelog #2",
  ],
  [
    "headings that only mention a version",
    { files: changelog("## 1.2.0\n### Go 1.21\n## Upgrading from 0.11\n* Fix (#2)") },
    "1.2.0:changelog #2",
  ],
  [
    "two modules' versions, neither out yet",
    { files: changelog("## v1.9.0 / v0.44.0 (TBC)\n* Fix (#2)"), releases: [["v0.43.0", "2023-12-01"]] },
    "0.44.0:changelog* #2",
  ],
  [
    "an archive of the next major version, which has the fix as a commit of its own",
    {
      merged: false,
      files: {
        "CHANGELOG.md": "## 4.1.0\n## 4.0.0",
        "CHANGELOG_v2.md": "## 2.4.0",
        "CHANGELOG_v3.md": "## 3.0.0\n* #1",
      },
      releases: [
        ["v2.4.0", "2024-01-05"],
        ["v3.0.0", "2024-02-05"],
        ["v4.0.0", "2024-06-05"],
      ],
      closed: true,
    },
    "3.0.0:changelog",
  ],
  [
    "tags that are no version, or another module's",
    {
      releases: [
        ["nightly", "2024-01-02"],
        ["parts/v9.0.0", "2024-01-03"],
        ["gears-8.0.0", "2024-01-04"],
        ["widget-1.4", "2024-01-05"],
      ],
    },
    "1.4.0:commit #2",
  ],
  ["no tag that can be read", { releases: [["build-77", "2024-01-05"]] }, null],
  [
    "only a beta so far",
    {
      releases: [
        ["v1.0.0", "2023-12-01"],
        ["v1.1.0-beta1", "2024-01-05"],
      ],
    },
    "1.1.0:commit* #2",
  ],
  ["nothing but betas ever", { releases: [["v0.1.0-beta3", "2024-01-05"]] }, "0.1.0-beta3:commit #2"],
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
  const { github, repo, find } = await scene({
    files: changelog("## 1.2.0 (2024-02-01)\n* (#4)\n## 1.1.0 (2024-01-01)\n* (#2)"),
  });
  repo.mergePullRequest(repo.openPullRequest({ closes: [repo.openIssue().number] }).number);
  github.fault = ({ path }) => (path.endsWith("CHANGELOG.md") ? { status: 429 } : undefined);
  await expect(find(1)).rejects.toMatchObject({ name: "RateLimitError" });
  github.fault = null;
  expect([await find(1), github.requests.length]).toEqual(["1.1.0:changelog #2", 2]);
  expect([await find(3), github.requests.length]).toEqual(["1.2.0:changelog #4", 1]);
});

const comparisons = (github) => github.requests.filter(({ path }) => path.includes("/compare/")).length;
const day = (number) => new Date(Date.UTC(2024, 0, 1 + number)).toISOString();

/** The same fix, merged after the branch "old" was cut. */
async function sceneWithBranch() {
  const made = await scene({ merged: false });
  made.repo.createBranch("old");
  made.repo.mergePullRequest(made.repo.openPullRequest({ closes: [1] }).number);
  return made;
}

test("releases from a branch that was cut before the merge lack the fix, whatever the milestone says", async () => {
  const { repo, find } = await sceneWithBranch();
  repo.setMilestone(1, "v1.1.0");
  repo.publishRelease("v1.1.0", { branch: "old", publishedAt: day(1) });
  repo.publishRelease("v1.1.1", { branch: "old", publishedAt: day(2) });
  expect(await find()).toBe("#2");
});

test("a backport is traced by its own pull request", async () => {
  const { repo, find } = await sceneWithBranch();
  repo.publishRelease("v1.1.1", { branch: "old" });
  repo.mergePullRequest(repo.openPullRequest({ closes: [1], base: "old" }).number, { isBackport: true });
  repo.publishRelease("v1.2.0", { publishedAt: day(1) });
  repo.publishRelease("v1.1.2", { branch: "old", publishedAt: day(2) });
  expect(await find()).toBe("1.1.2:commit 1.2.0:commit #2 #3");
});

test("a maintainer's word adds a cherry-pick, but not an x.y.0 that lacks the commit", async () => {
  const { repo, find } = await sceneWithBranch();
  repo.addComment(1, "Fixed in 1.0.4 and 1.1.0", { author: "maintainer" });
  repo.publishRelease("v1.2.0", { publishedAt: day(1) });
  expect(await find()).toBe("1.0.4:comment 1.2.0:commit #2");
});

test("of two fixes on the main branch, the later one counts", async () => {
  const { repo, find, wait } = await scene({ releases: [["v1.1.0", "2024-01-02"]] });
  wait(3 * 86_400);
  repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
  repo.publishRelease("v1.2.0");
  expect(await find()).toBe("1.2.0:commit #2 #3");
});

test.each([
  [0, "2.0.0:commit #2", 1],
  [200, "2.0.0:commit #2", 18],
])("after %d releases of the old major version, the search is short", async (count, expected, most) => {
  const { github, repo, find } = await sceneWithBranch();
  for (let minor = 0; minor < count + 30; minor++) {
    if (minor >= count) repo.publishRelease(`v2.${minor - count}.0`, { publishedAt: day(2 * minor + 1) });
    repo.publishRelease(`v1.${minor}.0`, { branch: "old", publishedAt: day(2 * minor + 2) });
  }
  expect(await find()).toBe(expected);
  expect(comparisons(github)).toBeLessThanOrEqual(most);
});

test("a release whose tag is gone is passed over, and with no answer at all nothing is claimed", async () => {
  const releases = [
    ["v1.1.0", "2024-01-05"],
    ["v1.2.0", "2024-02-05"],
  ];
  const some = await scene({ releases });
  some.repo.tags.delete("v1.1.0");
  expect(await some.find()).toBe("1.2.0:commit #2");
  some.repo.mergePullRequest(some.repo.openPullRequest({ closes: [some.repo.openIssue().number] }).number);
  some.github.fault = ({ path }) => (path.includes("/compare/") ? { status: 502 } : undefined);
  await expect(some.find(3)).rejects.toMatchObject({ status: 502 });
  some.github.fault = ({ path }) => (path.includes("/compare/") ? { status: 404 } : undefined);
  expect(await some.find(3)).toBeNull();
});

test("with tags but no releases, the changelog says which tags to compare", async () => {
  const { repo, find } = await scene({ files: changelog("## 1.2.0 (2024-02-01)\n## 1.1.0 (2024-01-01)") });
  repo.addTag("1.1.0", { at: day(-1) });
  repo.addTag("1.2.0");
  expect(await find()).toBe("1.2.0:commit #2");
});

test("a fix from before the last 1,000 releases is not given to the oldest that GitHub lists", async () => {
  const { github, repo, find } = await scene();
  for (let minor = 1; minor <= 1001; minor++) repo.publishRelease(`v1.${minor}.0`, { publishedAt: day(minor) });
  expect([await find(), comparisons(github)]).toEqual([null, 0]);
});

test.each([
  ["This was resolved in the latest SDK 1.25.1", "1.25.1:comment"],
  ["There is more to do, but this bug should be resolved in the latest Go SDK `1.25.1`", "1.25.1:promise"],
  ["This will be resolved in the next SDK, 1.25.1", "1.25.1:promise*"],
])("with no list of releases, %j", async (body, expected) => {
  const { repo, find } = await scene({ merged: false, closed: true });
  repo.rename("sdk-go");
  repo.addComment(1, body, { author: "maintainer" });
  expect(await find()).toBe(expected);
});

test.each([
  ["Fixed in 5.0.2", {}, "5.0.2:comment"],
  ["Duplicate of #9", { milestone: "Widget 5.1" }, null],
  ["Thanks!", { milestone: "Widget 5.1" }, "5.1.0:milestone"],
])("a private member's %j counts, and only their role is asked for", async (body, closing, expected) => {
  const { github, repo, find } = await scene({ merged: false });
  repo.privateMembers.add("maintainer");
  repo.addComment(1, body, { author: "maintainer" });
  repo.addComment(1, "Me too", { author: "bystander" });
  repo.closeIssue(1, closing);
  expect(await find()).toBe(expected);
  expect(github.requests.filter(({ path }) => path.endsWith("/permission"))).toHaveLength(body === "Thanks!" ? 0 : 1);
});
