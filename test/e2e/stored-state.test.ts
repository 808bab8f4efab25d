// What the bot finds in its store, or on an issue, that it did not put there.
import { expect, test } from "@jest/globals";
import { readHost } from "../../src/config/host.ts";
import { Backfill, checkpointIn } from "../../src/history/backfill.ts";
import { connectWithToken } from "../../src/tracker/github/connect.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const OTHER_CRASH = fenced(providerCrash({ culprit: "flattenTags" }));

async function judgedWorld(edit) {
  const world = await createWorld();
  await world.open(CRASH);
  await world.say(1, "/triage fixed-in v3.74.0");
  const key = `data/${world.repo.id}/issues/1.json`;
  const stored = async () => JSON.parse(await world.store.text(key));
  const record = await stored();
  edit(record);
  await world.store.put(key, Buffer.from(JSON.stringify(record)));
  await world.send(world.repo.editIssue(1, { title: "Edited" }));
  return { world, record, stored };
}

test("a verdict of a later release's kind is kept, beside those that count", async () => {
  const later = { kind: "blocked-by", comment: 7, issues: [3, 4] };
  const { world, record, stored } = await judgedWorld(({ verdicts }) => verdicts.push(later));
  expect(await stored()).toMatchObject({ issue: { title: "Edited" }, verdicts: record.verdicts });
  expect(world.headline(1)).toContain("fixed in AWS provider v3.74.0");
});

test.each([
  [
    "fix",
    (record) => (record.fix = { versions: [{ version: "1.0.0", source: "oracle", released: true }], pullRequests: [] }),
  ],
  ["state", (record) => (record.issue.state = "snoozed")],
])("a record with a later release's kind of %s is left as it is", async (_, edit) => {
  const { world, record, stored } = await judgedWorld(edit);
  expect(await stored()).toEqual(record);
  expect(world.logs().map(({ error }) => error)).toContainEqual(expect.stringContaining("upgrade Inquest"));
});

test.each(["backfill", "commands", "packages", "refreshes", "deletions"])(
  "a damaged %s.json stops no answer",
  async (name) => {
    const world = await createWorld({ repository: "example/engine", installed: true, imported: false });
    const { database } = await world.database();
    await database.findOrAdd(world.repo.reference, world.repo.installationId);
    await world.store.put(`data/${world.repo.id}/${name}.json`, Buffer.from('{"format":1,"ru'));
    const crash = fenced("panic: boom\n\ngoroutine 1 [running]:\nexample.com/engine.Run()\n\t/src/run.go:9 +0x1\n");
    await world.open(crash);
    await world.open(crash);
    await world.say(2, "/triage help");
    await world.send(world.repo.closeIssue(1, { by: "reporter" }));
    await world.tickAfter(48 * 3_600_000);
    expect(world.headline(2)).toContain("Same crash as #1");
    expect(world.logs().filter(({ outcome }) => outcome === "failed")).toEqual([]);
    expect(await world.store.keys()).toContainEqual(expect.stringContaining(`/damaged/${name}-`));
  },
);

test("a slow backfill does not undo the checkpoint of one that overtook it", async () => {
  const world = await createWorld();
  world.repo.openIssue({ body: CRASH });
  const { database, entry } = await world.database();
  const tracker = await connectWithToken(world.repo, { token: null, baseUrl: "https://api.github.com" });
  const [slow, quick] = [1, 2].map(
    () => new Backfill(database, entry, { tracker, host: readHost({}), now: world.now }),
  );
  await slow.begin();
  world.github.fault = async () => {
    world.github.fault = null;
    for (let place = await quick.begin({ full: true }); place.phase !== "done"; ) place = await quick.step();
    return undefined;
  };
  await slow.step();
  expect(await checkpointIn(database, entry).read()).toMatchObject({ run: 2, phase: "done" });
});

test("a comment that has lost its marker is still the bot's, and no evidence", async () => {
  const world = await createWorld();
  await world.open(CRASH);
  const [comment] = world.triageComments(1);
  const original = comment.body;
  await world.send(world.repo.editComment(comment.id, `See also:\n${OTHER_CRASH}`, "maintainer"));
  expect((await world.record(1)).posts).toHaveLength(1);
  await world.say(1, "/triage");
  expect(world.repo.botComments(1)).toMatchObject([{ id: comment.id, body: original }]);
});

test("a hidden comment is left as a deleted one is, until /triage asks for a new one", async () => {
  const world = await createWorld();
  await world.open(CRASH);
  const [hidden] = world.triageComments(1);
  hidden.isHidden = true;
  const writes = world.github.writes.length;
  await world.say(1, OTHER_CRASH, "passer-by");
  expect(world.github.writes).toHaveLength(writes);
  await world.say(1, "/triage");
  expect(world.triageComments(1).map(({ isHidden }) => isHidden)).toEqual([undefined]);
  expect(world.comment(1)).toContain("flattenTags");
});
