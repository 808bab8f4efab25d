// A store that an earlier release wrote, whose analysis found nothing in texts that do hold a crash.
import { describe, expect, test } from "@jest/globals";
import { readHost } from "../../src/config/host.ts";
import { Backfill } from "../../src/history/backfill.ts";
import { ANALYSIS_VERSION } from "../../src/model/facts.ts";
import { connectWithToken } from "../../src/tracker/github/connect.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, HOSTS } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const OTHER_CRASH = fenced(providerCrash({ culprit: "flattenTags", message: "assignment to entry in nil map" }));

async function editStored(world, ending: string, edit) {
  const store = world.store.inner;
  for await (const key of store.list("")) {
    if (!key.match(ending)) continue;
    const { bytes, version } = await store.get(key);
    const json = JSON.parse(Buffer.from(bytes).toString());
    edit(json);
    await store.put(key, Buffer.from(JSON.stringify(json)), { ifVersion: version });
  }
}

async function dropIndex(world) {
  for await (const key of world.store.inner.list("data/"))
    if (key.includes("/index/")) await world.store.inner.delete(key);
}

/** Issue 1 has a crash in its body, and issue 2 another in a comment. The earlier release saw neither. */
async function upgradedWorld(host = "serve") {
  const world = await createWorld({ host, installed: false });
  world.repo.openIssue({ body: CRASH });
  world.repo.openIssue({ body: "It died" });
  world.repo.addComment(2, OTHER_CRASH, { author: "reporter" });
  await world.send(world.repo.install());
  await world.settle();
  await editStored(world, "/issues/", (record) => {
    const [{ analysis: _, facts, ...body }] = record.posts;
    record.posts = [{ ...body, facts: { ...facts, crashes: [], signs: [] } }];
    record.bot.invited = true;
  });
  await editStored(world, "backfill.json", (checkpoint) => delete checkpoint.analysis);
  await dropIndex(world);
  world.pass(2 * 60 * 60_000);
  await world.host.restart();
  return world;
}

const crashesOnRecord = async (world, issue: number) =>
  (await world.record(issue)).posts.flatMap(({ facts }) => facts.crashes).length;

describe.each(HOSTS)("on %s", (host) => {
  test("the first event sets off a new analysis of all pasted text, which starts no comment", async () => {
    const world = await upgradedWorld(host);
    const repeat = await world.open(OTHER_CRASH);
    await world.settle();

    expect([await crashesOnRecord(world, 1), await crashesOnRecord(world, 2)]).toEqual([1, 1]);
    expect((await world.record(1)).posts[0].analysis).toBe(ANALYSIS_VERSION);
    expect(world.headline(repeat)).toContain("Same crash as #2");
    expect([world.comment(1), world.comment(2)]).toEqual([null, null]);
    await world.expectWhole();
  });
});

test("a server analyses again when it starts, with no event, and only once", async () => {
  const world = await upgradedWorld();
  await world.settle();
  expect(await crashesOnRecord(world, 1)).toBe(1);

  const lines = world.logLines.length;
  await world.host.restart();
  await world.settle();
  expect(
    new Set(
      world
        .logs()
        .slice(lines)
        .flatMap(({ job }) => job ?? []),
    ),
  ).toEqual(new Set(["catch-up"]));
});

test("a remark on an old issue starts no comment, while new evidence or a command does", async () => {
  const world = await upgradedWorld();
  await world.say(1, "Any news?", "bystander");
  await world.settle();
  expect([await crashesOnRecord(world, 1), world.comment(1)]).toEqual([1, null]);

  await world.say(1, CRASH, "bystander");
  await world.say(2, "/triage");
  expect([world.headline(1), world.headline(2)]).toEqual(Array(2).fill(expect.stringContaining("Crash in")));
});

test("fields and names that this release does not know survive its writes", async () => {
  const world = await createWorld();
  await world.open(CRASH);
  await editStored(world, "/issues/", (record) => {
    const [post] = record.posts;
    for (const part of [record, record.issue, record.bot, post, post.facts, post.facts.crashes[0]]) part.later = 1;
    post.facts.tool.name = "a-later-tool";
  });
  await dropIndex(world);
  await world.say(1, "Duplicate of #7");

  const record = await world.record(1);
  const [post] = record.posts;
  expect(record.marks).toHaveLength(1);
  expect([record, record.issue, record.bot, post, post.facts, post.facts.crashes[0]]).toMatchObject(
    Array(6).fill({ later: 1 }),
  );
  expect(post.facts.tool.name).toBe("a-later-tool");
});

test("a full backfill fetches each log again, once, and a failed download keeps what is stored", async () => {
  const world = await createWorld();
  for (const name of ["kept.log", "down.log"]) await world.open(world.github.addAttachment(name, providerCrash()));
  await editStored(world, "/issues/1", (record) => record.logs[0].files[0].facts.crashes.pop());
  await editStored(world, "/issues/2", (record) => delete record.logs[0].analysis);
  world.github.fault = ({ path }) => (path.endsWith("down.log") ? { status: 503 } : undefined);
  const { database, entry } = await world.database();
  const tracker = await connectWithToken(world.repo, { token: null, baseUrl: "https://api.github.com" });
  const backfill = new Backfill(database, entry, { tracker, host: readHost({}), now: world.now });
  const run = async (options) => {
    const before = world.downloads().length;
    for (let place = await backfill.begin(options); place.phase !== "done"; ) place = await backfill.step();
    return world
      .downloads()
      .slice(before)
      .filter(({ host }) => host === "github.com").length;
  };

  expect([await run({}), await run({ full: true })]).toEqual([0, 2]);
  const logs = [(await world.record(1)).logs[0], (await world.record(2)).logs[0]];
  expect(logs.map(({ files, analysis }) => [files[0].facts.crashes.length, analysis])).toEqual([
    [1, ANALYSIS_VERSION],
    [1, 1],
  ]);
});
