// What real GitHub does that a tidy stream of webhooks does not show: lost events, lag and limits.
import { describe, expect, test } from "@jest/globals";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, HOSTS, HOUR, MINUTE } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const SAME = "**Same crash as #1, which is still open.**";
const edits = (world) => world.github.writes.filter(({ method }) => method === "PATCH").length;

/** One report from before the installation, whose own webhook was lost. */
async function unimportedWorld(host = "serve") {
  const world = await createWorld({ host, installed: false, direct: true });
  world.repo.openIssue({ body: CRASH });
  world.pass(HOUR);
  world.repo.install();
  return world;
}

describe.each(HOSTS)("on %s", (host) => {
  test("the issue that shows an import to be missing is answered rightly the first time", async () => {
    const world = await unimportedWorld(host);
    await world.open(CRASH);
    expect([world.comment(1), world.headline(2), edits(world)]).toEqual([null, SAME, 0]);
    await world.expectWhole();
  });

  test("what happened during downtime is answered once, and nothing from before the installation", async () => {
    const world = await createWorld({ host, installed: false, direct: true });
    const { repo, github } = world;
    repo.openIssue({ body: CRASH });
    repo.addComment(1, "/triage", { author: "maintainer" });
    world.pass(MINUTE);
    await world.send(repo.install());
    const [missed, ignored] = [repo.openIssue({ body: CRASH }).number, await world.open(CRASH)];
    repo.addComment(ignored, "/triage ignore", { author: "maintainer" });
    repo.addComment(missed, "/triage help", { author: "maintainer" });
    repo.addComment(1, "Any news?");
    world.pass(100 * HOUR);
    const catchUp = () => world.host.tick().then(() => world.settle());

    await catchUp();
    expect([world.comment(1), world.headline(missed), world.comment(ignored)]).toEqual([null, SAME, null]);
    expect(world.replies(missed)).toHaveLength(1);
    const writes = github.writes.length;
    world.pass(HOUR);
    await catchUp();
    expect(github.writes).toHaveLength(writes);
  });
});

test("a release starts a missing import too", async () => {
  const world = await unimportedWorld();
  await world.send(world.repo.publishRelease("v1.0.0"));
  expect((await world.record(1)).issue).not.toBeNull();
});

test("an import that fails holds up no answer, and starts again once it has stalled", async () => {
  const world = await unimportedWorld();
  world.github.fault = ({ path }) => (path.endsWith("/issues") ? { status: 500 } : undefined);
  expect(world.comment(await world.open(CRASH))).toContain("still being imported");
  await world.settle();
  world.github.fault = null;
  world.pass(2 * HOUR);
  await world.host.tick();
  await world.settle();
  expect(world.headline(2)).toBe(SAME);
});

describe("just after its webhook", () => {
  async function lagging(pathEnd: string, answer, change) {
    const world = await createWorld({ direct: true });
    await world.open(CRASH);
    await world.open("It broke.");
    await world.say(2, "Please add the log.");
    const until = world.now() + 5000;
    world.github.fault = ({ path, isWrite }) =>
      !isWrite && path.endsWith(pathEnd) && world.now() < until ? answer() : undefined;
    await world.send(change(world.repo));
    await world.settle(MINUTE);
    return world;
  }
  const [notFound, noComments] = [() => ({ status: 404 }), () => Response.json([])];

  test("an issue that answers 404 is read again", async () => {
    const world = await lagging("/issues/3", notFound, (repo) => repo.openIssue({ body: CRASH }));
    expect(world.headline(3)).toBe(SAME);
  });

  test("a comment that is not listed is read again", async () => {
    const world = await lagging("/2/comments", noComments, (repo) => repo.addComment(2, CRASH));
    expect(world.headline(2)).toBe(SAME);
  });

  test("a command that is not listed is read again", async () => {
    const world = await lagging("/1/comments", noComments, (repo) =>
      repo.addComment(1, "/triage ignore", { author: "maintainer" }),
    );
    expect(world.comment(1)).toBeNull();
  });
});

test("narrowing an installation erases the repositories that GitHub does not name", async () => {
  const world = await createWorld({ direct: true });
  const other = world.github.addRepository("example/other");
  await world.open(CRASH);
  await world.send(other.openIssue({ title: "Unmistakable", body: CRASH }));
  const narrowed = other.uninstall();
  await world.send({ ...narrowed, payload: { ...narrowed.payload, repositories_removed: [] } });
  expect(await world.store.dump()).not.toContain("Unmistakable");
  expect((await world.record(1)).issue).not.toBeNull();
});

test("a secondary rate limit that recurs gets twice the wait each time, until a write is taken", async () => {
  const world = await createWorld({ direct: true });
  for (const expected of [[1, 2, 4], [1]]) {
    const times = [];
    world.github.fault = ({ isWrite }) =>
      isWrite && times.push(world.now()) <= expected.length
        ? {
            status: 403,
            message: "You have exceeded a secondary rate limit.",
            headers: { "x-ratelimit-remaining": "99" },
          }
        : undefined;
    await world.open(CRASH);
    await world.settle();
    expect(expected.map((_, index) => (times[index + 1] - times[index]) / MINUTE)).toEqual(expected);
  }
});

test("closing and reopening the first of 30 reports costs one round of edits at once, and one later", async () => {
  const world = await createWorld({ direct: true });
  for (let count = 0; count < 30; count++) await world.open(CRASH);
  const before = world.github.requests.length;
  for (let round = 0; round < 3; round++) {
    await world.send(world.repo.closeIssue(1, { by: "reporter" }));
    await world.send(world.repo.reopenIssue(1, "reporter"));
  }
  expect(edits(world)).toBeLessThanOrEqual(30);
  await world.settle(MINUTE);
  expect([world.headline(30), edits(world) <= 60, world.github.requests.length - before < 400]).toEqual([
    SAME,
    true,
    true,
  ]);

  await world.send(world.repo.closeIssue(1));
  expect(world.headline(30)).toContain("closed");
});
