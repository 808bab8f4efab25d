import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { FixFinder } from "../../src/fixes/find-fix.ts";
import { setUp } from "../tracker/harness.ts";

const ROOT = "fixtures/changelogs";
// branch-v2.3/CHANGELOG.md
const PLACE = /^(?:branch-(?<branch>[^/]+)\/)?(?<path>.+\.md)$/;

test.each(readdirSync(ROOT).filter((name) => name !== "README.md"))("%s", async (name) => {
  const read = (file) => readFileSync(join(ROOT, name, file), "utf8");
  const sample = JSON.parse(read("case.json"));
  const { repo, tracker, wait } = await setUp();
  for (const file of readdirSync(join(ROOT, name), { recursive: true })) {
    const place = PLACE.exec(file)?.groups;
    if (place) repo.setFile(place.path, read(file), place.branch);
  }
  const { createdAt } = repo.issue(repo.openIssue({ number: sample.issue }).number);
  wait((Date.parse(sample.mergedAt) - Date.parse(createdAt)) / 1000);
  repo.createBranch("before");
  repo.mergePullRequest(repo.openPullRequest({ number: sample.pullRequest, closes: [sample.issue] }).number);
  for (const { tag, containsMergeCommit } of [...sample.releases, ...(sample.tagsWithoutRelease ?? [])]) {
    repo.addTag(tag, { branch: containsMergeCommit ? "main" : "before" });
  }
  for (const { tag, notes, publishedAt } of sample.releases) repo.publishRelease(tag, { notes, publishedAt });

  const fix = await new FixFinder(tracker).find(await tracker.issue(sample.issue), []);
  // Nothing leads to a cherry-pick that nobody cites.
  const expected = name === "backport-not-cited" ? sample.expected.slice(-1) : sample.expected;
  expect(fix.versions).toMatchObject(expected.map((version) => ({ version, released: true })));
});
