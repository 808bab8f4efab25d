import { describe, expect, test } from "@jest/globals";
import { Database } from "../../src/catalog/database.ts";
import { readHost } from "../../src/config/host.ts";
import { exportLines, importLines } from "../../src/history/archive.ts";
import { Backfill, checkpointIn } from "../../src/history/backfill.ts";
import { MemoryStore } from "../../src/store/memory.ts";
import { connectWithToken } from "../../src/tracker/github/connect.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, HOUR } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const GARBAGE = '{"format":1,"numb';

/** Issue 1 was fixed by a verdict long ago, so that no later backfill finds it among what has changed. */
async function setUp() {
  const world = await createWorld({ direct: true });
  await world.open(CRASH);
  await world.say(1, "Fixed in v3.74.0.");
  await world.say(1, "/triage fixed-in v3.74.1");
  await world.send(world.repo.closeIssue(1));
  world.pass(HOUR);
  await world.open(CRASH);
  world.pass(HOUR);
  await world.open("A question");
  const store = world.store.inner;
  const { entry } = await world.database();
  const host = readHost({});
  const tracker = await connectWithToken(entry, { token: world.github.addToken("maintainer"), baseUrl: host.apiUrl });
  const open = (inStore = store) => new Database(inStore, () => {});
  const tools = {
    world,
    store,
    entry,
    open,
    key: `data/${entry.key}/issues/1.json`,
    catalog: (inStore = store) => open(inStore).catalog(entry),
    fixedIn: async (inStore = store) => (await tools.catalog(inStore).bugs()).ofIssue(2).fix?.versions[0].version,
    async backfill(options = {}, inStore = store) {
      const backfill = new Backfill(open(inStore), entry, { tracker, host, now: world.now });
      if (options.check) await backfill.findLost();
      for (let place = await backfill.begin(options); place.phase !== "done"; ) place = await backfill.step();
    },
    async exported() {
      const lines = [];
      for await (const line of exportLines(open(), [entry], { onDamage() {}, onEnd() {} })) lines.push(line);
      return lines;
    },
    async restore(lines, inStore = store) {
      const problems = [];
      async function* entries() {
        for (const [at, text] of lines.entries()) {
          if (text instanceof Error) throw text;
          yield { line: at + 1, json: JSON.parse(text) };
        }
      }
      await importLines(open(inStore), entries(), (problem) => problems.push(problem));
      return problems;
    },
    async keptAside() {
      const keys = (await world.store.keys()).filter((name) => name.includes("/damaged/"));
      return Promise.all(keys.map((name) => world.store.text(name)));
    },
  };
  await tools.backfill();
  return tools;
}

test("an import that is cut, killed or short of a line restores no checkpoint, so a backfill reads the rest", async () => {
  const { exported, restore, backfill, open, entry, catalog } = await setUp();
  const lines = await exported();
  const checkpoint = (store) => checkpointIn(open(store), entry).read();
  for (const [given, problem] of [
    [lines.slice(0, 2), "cut short"],
    [[...lines.slice(0, 2), new Error("killed")], "killed"],
    [lines.toSpliced(2, 1), "written with 3 issues, and gave 2"],
  ]) {
    const store = new MemoryStore();
    expect(String(await restore(given, store).catch(String))).toContain(problem);
    expect(await checkpoint(store)).toBeNull();
    await backfill({}, store);
    expect((await catalog(store).index.view()).size).toBe(3);
  }
  const store = new MemoryStore();
  expect([await restore([...lines, ...lines], store), (await checkpoint(store)).phase]).toEqual([[], "done"]);
});

describe.each(["damaged", "deleted"])("a %s record", (harm) => {
  async function harmed() {
    const tools = await setUp();
    const backup = await tools.exported();
    await (harm === "deleted" ? tools.store.delete(tools.key) : tools.store.put(tools.key, Buffer.from(GARBAGE)));
    const expectMended = async (version) => {
      expect(await tools.fixedIn()).toBe(version);
      expect(await tools.keptAside()).toEqual(harm === "damaged" ? [GARBAGE] : []);
      await tools.world.expectWhole();
    };
    return { ...tools, backup, expectMended };
  }

  test("is replaced by an import, with its verdict", async () => {
    const { backup, restore, expectMended } = await harmed();
    expect(await restore(backup)).toEqual([]);
    await expectMended("3.74.1");
  });

  test("is read again by a backfill that checks, and a later import adds its verdict", async () => {
    const { backup, backfill, restore, catalog, expectMended } = await harmed();
    await backfill({ check: true });
    await expectMended("3.74.0");
    expect(await catalog().records.lost.list()).toEqual([]);
    await restore(backup);
    await expectMended("3.74.1");
  });

  test("is read again by any backfill, once a rebuild has dropped it from the index", async () => {
    const { backfill, catalog, store, key, fixedIn, expectMended } = await harmed();
    await catalog().noteMissing();
    await catalog().index.rebuild();
    await store.delete(key);
    expect(await fixedIn()).toBeUndefined();
    await backfill();
    await expectMended("3.74.0");
  });

  test("is read again by a triage, which adds no second comment", async () => {
    const { world, expectMended } = await harmed();
    await world.say(1, "/triage");
    await expectMended("3.74.0");
    expect(world.triageComments(1)).toHaveLength(1);
  });

  test("is read again in a store that was restored from an export without it", async () => {
    const { exported, restore, backfill, fixedIn } = await harmed();
    const store = new MemoryStore();
    await restore(await exported(), store);
    await backfill({}, store);
    expect(await fixedIn(store)).toBe("3.74.0");
  });
});

test("a damaged checkpoint is set aside and made again", async () => {
  const { store, entry, open, backfill, exported, restore, fixedIn, keptAside } = await setUp();
  const [key, backup] = [`data/${entry.key}/backfill.json`, await exported()];
  for (const mend of [backfill, () => restore(backup)]) {
    await store.put(key, Buffer.from(GARBAGE));
    await mend();
    expect([await fixedIn(), await checkpointIn(open(), entry).read()]).toMatchObject(["3.74.1", { phase: "done" }]);
    expect(await keptAside()).toEqual([GARBAGE]);
  }
});

test.each(["ids", "names"])(
  "a damaged entry in repositories/%s can be deleted, as its message says",
  async (folder) => {
    const { world, store, entry, open, exported, restore } = await setUp();
    const key = (await world.store.keys()).find((name) => name.startsWith(`repositories/${folder}/`));
    const backup = await exported();
    for (const mend of [() => open().findOrAdd(entry), () => restore(backup)]) {
      await store.put(key, Buffer.from(GARBAGE));
      await expect(open().searchByName(entry)).rejects.toThrow("is damaged (not JSON): delete it");
      await store.delete(key);
      await mend();
      expect(await open().searchByName(entry)).toMatchObject({ key: entry.key });
    }
  },
);
