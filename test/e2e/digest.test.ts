import { describe, expect, test } from "@jest/globals";
import { readHost } from "../../src/config/host.ts";
import { createLog } from "../../src/jobs/log.ts";
import { runSummary } from "../../src/jobs/run-summary.ts";
import { runWorkflow } from "../../src/jobs/workflow-run.ts";
import { MemoryStore } from "../../src/store/memory.ts";
import { tokenInstallations } from "../../src/tracker/github/connect.ts";
import { WORKFLOW_LOGIN } from "../../src/triage/own-comments.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, DAY, HOSTS, HOUR } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const BURST = expect.stringMatching(/^\*\*A burst of reports\*\* of #2, `panic: /);
const WEEKLY = expect.stringMatching(/^## Digest of .*, 2025-02-24 to 2025-03-02\n/);

/** It is Saturday, and #1 is the digest issue. */
async function digestWorld({ settings = "digestIssue: 1", ...options } = {}) {
  const world = await createWorld({ settings, direct: true, ...options });
  const opened = world.repo.openIssue({ title: "Digest", body: "Subscribe here.", author: "maintainer" });
  if (options.installed !== false) await world.send(opened);
  let people = 0;
  return Object.assign(world, {
    async report(times = 1) {
      for (let left = times; left > 0; left--) await world.open(CRASH, { author: `person-${people++}` });
      await world.settle(HOUR);
    },
    posts: () => world.repo.botComments(1).map(({ body }) => body),
  });
}

describe.each(HOSTS)("on %s", (host) => {
  test("a burst is posted at once and a week on Monday, each once though GitHub's answer is lost", async () => {
    const world = await digestWorld({ host });
    world.github.fault = ({ isWrite, path }) =>
      isWrite && path.endsWith("/issues/1/comments") ? { status: 502, afterWrite: true } : undefined;
    await world.report(3);
    expect(world.posts()).toEqual([]);
    await world.report();
    expect(world.posts()).toEqual([BURST]);
    await world.report();
    await world.tickAfter(HOUR);
    expect(world.posts()).toEqual([BURST]);
    await world.tickAfter(2 * DAY);
    await world.tickAfter(HOUR);
    await world.tickAfter(7 * DAY);
    expect(world.posts()).toEqual([BURST, WEEKLY]);
    await world.expectWhole();
  });
});

test("the Action posts each once, even if a run's database was never saved", async () => {
  const world = await digestWorld({ installed: false });
  world.repo.install();
  const token = world.github.addWorkflowToken(world.repo);
  const store = new MemoryStore();
  const run = (event = { name: "schedule", payload: {} }) =>
    runWorkflow({
      ...{ id: crypto.randomUUID(), repository: world.repo.reference, event, now: world.now, host: readHost({}) },
      deadline: world.now(),
      open: async () => ({ store, save: async () => {} }),
      installations: tokenInstallations({ token, baseUrl: "https://api.github.com" }, WORKFLOW_LOGIN),
      log: createLog({}, { write: () => {} }),
    });
  await run();
  world.pass(HOUR);
  for (const author of ["a", "b", "c", "d"]) world.repo.openIssue({ body: CRASH, author });
  world.pass(40 * HOUR);
  const before = new Map();
  for await (const key of store.list("")) before.set(key, (await store.get(key)).bytes);
  expect(runSummary(await run(), "")).toContain("The weekly digest: posted");
  for await (const key of store.list("")) await (before.has(key) ? store.put(key, before.get(key)) : store.delete(key));
  await run();
  expect(world.posts().sort()).toEqual([WEEKLY, BURST]);
});

test("a worker that dies between posting and noting it does not post again", async () => {
  const world = await digestWorld();
  const died = new Set();
  world.store.fault = ({ operation, key }) => {
    const posts = world.posts().length;
    if (operation !== "put" || !key.includes(posts === 1 ? "bursts.json" : "repositories/") || posts === 0) return;
    if (!died.has(posts) && died.add(posts)) return new Error("killed");
  };
  await world.report(4);
  await world.tickAfter(2 * DAY);
  expect([world.posts(), died.size]).toEqual([[BURST, WEEKLY], 2]);
});

test("a post starts no work and is no evidence, even when quoted, and stays away once deleted", async () => {
  const world = await digestWorld();
  await world.report(4);
  const [post] = world.repo.botComments(1);
  const lines = world.logLines.length;
  await world.send(world.github.webhooks.find(({ payload }) => payload.comment?.id === post.id));
  await world.tickAfter(HOUR);
  expect(
    world
      .logs()
      .slice(lines)
      .filter(({ issue }) => issue === 1),
  ).toEqual([]);

  await world.say(1, `${post.body.replace(/^/gm, "> ")}\n\nI will look.`);
  expect(world.posts()).toEqual([BURST]);
  await world.send(world.repo.deleteComment(post.id));
  await world.report();
  expect(world.posts()).toEqual([]);
});

test("a person's copy of the marker holds nothing back, and a later burst is news again", async () => {
  const world = await digestWorld();
  await world.say(1, "Hello\n<!-- inquest:digest:burst:2,3,4,5 -->", "bystander");
  await world.report(4);
  world.pass(30 * DAY);
  await world.report(4);
  expect(world.posts()).toEqual([BURST, BURST]);
});

test("an import posts no burst from before the installation, nor does a remark on one of its issues", async () => {
  const world = await digestWorld({ installed: false });
  for (const author of ["a", "b", "c", "d"]) world.repo.openIssue({ body: CRASH, author });
  world.pass(40 * HOUR);
  await world.send(world.repo.install());
  await world.tickAfter(HOUR);
  await world.say(5, "Any news?");
  expect(world.posts()).toEqual([]);
});

test.each([
  ["digestIssue: 1\ndryRun: true", "dry-run"],
  ["digestIssue: 99", "digest-issue-missing"],
  ["digestIssue: 1", "digest-issue-locked"],
])("with %j, nothing is posted, and the log says %s once for each post", async (settings, outcome) => {
  const world = await digestWorld({ settings });
  if (outcome.endsWith("locked")) world.repo.lockIssue(1);
  await world.report(5);
  await world.tickAfter(2 * DAY);
  await world.tickAfter(HOUR);
  expect(world.logs().filter((line) => line.job === "digest" && line.outcome === outcome)).toHaveLength(2);
  expect([world.posts(), await world.host.deadLetters()]).toEqual([[], []]);
});

test("a repository without the setting has one job a week, which reads its settings", async () => {
  const world = await digestWorld({ settings: "" });
  await world.report(4);
  for (const ms of [HOUR, 2 * DAY, HOUR, DAY]) await world.tickAfter(ms);
  expect(world.logs().flatMap(({ job, outcome }) => (job === "digest" ? outcome : []))).toEqual(["no-digest-issue"]);
});
