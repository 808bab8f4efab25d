import { expect, test } from "@jest/globals";
import { setUp } from "./harness.ts";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function walkAll(readPage, { since = null, afterPage = (_count) => {} } = {}) {
  const items = [];
  let cursor = null;
  let pages = 0;
  do {
    const page = await readPage({ since, cursor });
    items.push(...page.items);
    cursor = page.next;
    afterPage(++pages);
  } while (cursor !== null);
  return items;
}

test("issues come once each, without pull requests or high page numbers, with one query for a page's duplicates", async () => {
  const { github, repo, tracker, wait } = await setUp();
  github.limits.highestPage = 1;
  for (const number of upTo(350)) {
    repo.openIssue();
    if (number === 5 || number === 6) repo.closeIssue(number, { duplicateOf: 1 });
    if (number % 3 === 0) wait();
  }
  repo.openPullRequest();
  const issues = await walkAll((request) => tracker.issuePage(request));
  expect(issues.map(({ number }) => number)).toEqual(upTo(350));
  expect(issues.filter(({ duplicateOf }) => duplicateOf === 1).map(({ number }) => number)).toEqual([5, 6]);
  // Four pages, the query, and the role of the one who closed both.
  expect(github.requests).toHaveLength(6);
});

test("comments go past the list's cap, without those on pull requests", async () => {
  const { github, repo, tracker, wait } = await setUp();
  github.limits.listedComments = 200;
  repo.openIssue();
  repo.addComment(repo.openPullRequest().number, "Looks good");
  const ids = upTo(450).map(() => {
    wait();
    return repo.addComment(1, "Me too").commentId;
  });
  const comments = await walkAll((request) => tracker.commentPage(request));
  expect(comments.map(({ id, issue }) => [id, issue])).toEqual(ids.map((id) => [id, 1]));
});

test("more than a page on one timestamp come once each", async () => {
  const { repo, tracker } = await setUp();
  for (const _ of upTo(350)) repo.openIssue();
  expect((await walkAll((request) => tracker.issuePage(request))).map(({ number }) => number)).toEqual(upTo(350));
});

test.each([
  ["spread out", 1],
  ["on one timestamp", 0],
])("issues %s are not lost when read ones change or go mid-walk", async (_name, spacing) => {
  const { repo, tracker, wait } = await setUp();
  for (const _ of upTo(350)) {
    repo.openIssue();
    wait(spacing);
  }
  const afterPage = (count) => {
    wait();
    if (count === 1 || count === 2) repo.editIssue(count, { title: "Edited" });
    if (count === 3) repo.deleteIssue(3);
  };
  const issues = await walkAll((request) => tracker.issuePage(request), { afterPage });
  expect([...new Set(issues.map(({ number }) => number))].sort((a, b) => a - b)).toEqual(upTo(350));
  expect(issues.findLast(({ number }) => number === 1).title).toBe("Edited");
});

test("`since` includes its own second", async () => {
  const { repo, tracker, wait } = await setUp();
  for (const _ of upTo(4)) {
    repo.openIssue();
    wait();
  }
  const issues = await walkAll((request) => tracker.issuePage(request), { since: "2024-01-01T00:00:02.500Z" });
  expect(issues.map(({ number }) => number)).toEqual([3, 4]);
});
