import { crc32 } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { NewerIndexError, type StoredIndex } from "../../../src/catalog/search/stored-index.ts";
import { MemoryStore } from "../../../src/store/memory.ts";
import { ConflictError, type Store } from "../../../src/store/store.ts";
import { contents, type Entry, entries, entry, intercept, openIndex } from "./entries.ts";

const JOURNAL = "index/journal";
const RECORDS = [entry(1), entry(2, 2), entry(3)];
const SEEDED = ["1@1", "2@2", "3@1"];

/** A store with `RECORDS`, partly in a snapshot and partly in the journal. */
async function seededStore(): Promise<Store> {
  const store = new MemoryStore();
  await openIndex(store).absorb(entries(1, 2));
  await openIndex(store).sync(RECORDS);
  return store;
}

async function snapshotKeys(store: Store): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of store.list("index/snapshots/")) keys.push(key);
  return keys;
}

async function bytesOf(store: Store, key: string): Promise<Buffer> {
  return Buffer.from((await store.get(key))?.bytes ?? []);
}

async function stored(store: Store): Promise<(string | null)[]> {
  return contents(await openIndex(store).view());
}

function recording(store: Store): { store: Store; take: () => string[] } {
  const methods: string[] = [];
  return { store: intercept(store, (method) => methods.push(method)), take: () => methods.splice(0) };
}

describe("requests", () => {
  test("are few and fixed", async () => {
    const { store, take } = recording(await seededStore());
    const index = openIndex(store);
    await index.view();
    expect(take()).toEqual(["get", "get"]);
    await index.view();
    expect(take()).toEqual(["get"]);
    expect(contents(await index.sync([entry(4)]))).toEqual([...SEEDED, "4@1"]);
    expect(take()).toEqual(["get", "put"]);
    await index.sync([entry(4), entry(2, 1)]);
    await index.absorb(RECORDS);
    expect(take()).toEqual(["get", "get"]);
  });

  test("write nothing when there is nothing to index", async () => {
    const { store, take } = recording(new MemoryStore());
    const index = openIndex(store);
    expect((await index.view()).size).toBe(0);
    await index.fold();
    await index.sync([]);
    expect(take()).not.toContain("put");
  });

  test("write about as much for each issue in a long import as in a short one", async () => {
    async function bytesForEach(count: number): Promise<number> {
      const store = new MemoryStore();
      const put = store.put.bind(store);
      let written = 0;
      store.put = (key, bytes, condition) => {
        written += bytes.length;
        return put(key, bytes, condition);
      };
      const index = openIndex(store);
      for (let first = 1; first < count; first += 10) await index.absorb(entries(first, first + 9));
      expect((await index.view()).size).toBe(count);
      return written / count;
    }
    expect(await bytesForEach(5000)).toBeLessThan(2 * (await bytesForEach(500)));
  });
});

describe("folding", () => {
  test("is asked for by a long journal, and by an import", async () => {
    const index = openIndex(await seededStore());
    await index.view();
    expect(index.needsFold).toBe(false);
    await index.sync(entries(4, 100));
    expect(index.needsFold).toBe(true);
    await index.fold();
    await index.view();
    expect(index.needsFold).toBe(false);
    await index.absorb([entry(101)]);
    await index.view();
    expect(index.needsFold).toBe(true);
  });

  test("purges a removed issue, which a late write cannot bring back", async () => {
    const store = await seededStore();
    const index = openIndex(store);
    await index.sync([{ number: 1, revision: 2, content: null }]);
    expect(index.needsFold).toBe(true);
    await index.fold();
    expect(contents(await index.sync([entry(1)]))).toEqual(["2@2", "3@1"]);
    for await (const key of store.list("")) expect((await bytesOf(store, key)).includes("1@1")).toBe(false);
  });

  test("leaves earlier views as they were", async () => {
    const index = openIndex(await seededStore());
    const earlier = await index.view();
    await index.sync([entry(1, 5)]);
    await index.fold();
    expect(contents(earlier)).toEqual(SEEDED);
  });

  test("keeps its snapshot when the store reports a conflict for a write that it made", async () => {
    const store = await seededStore();
    const put = store.put.bind(store);
    store.put = async (key, bytes, condition) => {
      const version = await put(key, bytes, condition);
      if (key === JOURNAL) throw new ConflictError(key);
      return version;
    };
    await openIndex(store).fold();
    expect(await stored(store)).toEqual(SEEDED);
  });
});

describe("races", () => {
  test("50 processes write at once, among folds and imports", async () => {
    const store = await seededStore();
    const writers = entries(4, 53).map(async (own) => {
      const index = openIndex(store);
      if (own.number % 7 === 0) await index.absorb([own]);
      expect((await index.sync([own])).summary(own.number)).toBe(own.content?.summary);
      if (own.number % 5 === 0) await index.fold();
    });
    await Promise.all(writers);
    await openIndex(store).fold();
    expect(await stored(store)).toHaveLength(53);
    expect(await snapshotKeys(store)).toHaveLength(1);
  });

  test("50 calls in one process share the first build, and each sees those before it", async () => {
    const index = openIndex(new MemoryStore(), RECORDS);
    const views = await Promise.all(entries(4, 53).map((own) => index.sync([own])));
    expect(views.map((view) => view.size)).toEqual(entries(4, 53).map(({ number }) => number));
  });

  test("a rebuild drops what the records lack, and keeps what is written while it reads them", async () => {
    const store = await seededStore();
    async function* records(): AsyncIterable<Entry> {
      yield entry(1);
      await openIndex(store).absorb([entry(1, 2)]);
      await openIndex(store).sync([entry(4)]);
      yield entry(3);
    }
    await openIndex(store, records()).rebuild();
    expect(await stored(store)).toEqual(["1@2", "3@1", "4@1"]);
  });
});

describe.each<[string, (index: StoredIndex<string>) => Promise<unknown>]>([
  ["view", (index) => index.view()],
  ["sync", (index) => index.sync([entry(4)])],
  ["fold", (index) => index.fold()],
  ["absorb", (index) => index.absorb([entry(4)])],
  ["rebuild", (index) => index.rebuild()],
])("%s", (_, operation) => {
  /** Runs the operation once for each of its requests, with `event` ahead of that request. */
  async function atEachStep(
    event: (store: Store, records: Entry[]) => Promise<unknown>,
    check: (store: Store) => Promise<void>,
  ) {
    for (let step = 1, requests = 1; step <= requests; step++) {
      const store = await seededStore();
      requests = 0;
      const records = [...RECORDS];
      const interrupted = intercept(store, () => ++requests === step && event(store, records));
      await operation(openIndex(interrupted, records)).catch((error) => {
        expect(error.message).toBe("killed");
        requests++;
      });
      if (step > requests) return;
      await check(store);
      await openIndex(store).fold();
      expect(await snapshotKeys(store)).toHaveLength(1);
    }
  }

  test("killed at any step leaves the index whole", async () => {
    await atEachStep(
      () => Promise.reject(new Error("killed")),
      async (store) => expect((await stored(store)).slice(0, 3)).toEqual(SEEDED),
    );
  });

  test("loses nothing to a write and a fold at any step", async () => {
    const uninterrupted = await seededStore();
    await operation(openIndex(uninterrupted, RECORDS));
    const expected = [...(await stored(uninterrupted)), "9@1"];
    await atEachStep(
      async (store, records) => {
        records.push(entry(9));
        await openIndex(store).sync([entry(9)]);
        await openIndex(store).fold();
      },
      async (store) => expect(await stored(store)).toEqual(expected),
    );
  });
});

describe("damage", () => {
  async function rewrite(store: Store, key: string, change: (bytes: Buffer) => Buffer): Promise<void> {
    await store.put(key, change(await bytesOf(store, key)));
  }

  function withFormat(bytes: Buffer, format: number): Buffer {
    bytes.writeUInt32LE(format, 8);
    bytes.writeUInt32LE(crc32(bytes.subarray(8)), 4);
    return bytes;
  }

  describe.each(["journal", "snapshot"])("a %s is rebuilt when it is", (file) => {
    test.each<[string, (store: Store, key: string) => Promise<void>]>([
      ["missing", (store, key) => store.delete(key)],
      ["empty", (store, key) => rewrite(store, key, () => Buffer.alloc(0))],
      ["truncated", (store, key) => rewrite(store, key, (bytes) => bytes.subarray(0, -8))],
      ["changed", (store, key) => rewrite(store, key, (bytes) => bytes.fill(0x7f, 120, 121))],
      ["changed in its version", (store, key) => rewrite(store, key, (bytes) => bytes.fill(0x7f, 12, 13))],
      ["in an older format", (store, key) => rewrite(store, key, (bytes) => withFormat(bytes, 0))],
    ])("%s", async (_, damage) => {
      const store = await seededStore();
      await damage(store, file === "journal" ? JOURNAL : (await snapshotKeys(store))[0]);
      await Promise.all([openIndex(store, RECORDS).sync([entry(4)]), openIndex(store, RECORDS).view()]);
      expect(await stored(store)).toEqual([...SEEDED, "4@1"]);
      expect(await snapshotKeys(store)).toHaveLength(1);
    });
  });

  test("a failed request is not damage, and is not remembered", async () => {
    let isDown = true;
    const store = intercept(await seededStore(), (_, key) => {
      if (isDown && key !== JOURNAL) throw new Error("503");
    });
    const index = openIndex(store);
    await expect(index.view()).rejects.toThrow("503");
    isDown = false;
    expect(contents(await index.view())).toEqual(SEEDED);
  });

  test("a lower version is rebuilt, and a higher one is never overwritten", async () => {
    const store = await seededStore();
    expect(contents(await openIndex(store, [entry(7)], 3).view())).toEqual(["7@1"]);
    const watched = recording(store);
    const old = openIndex(watched.store, RECORDS);
    for (const call of [() => old.view(), () => old.sync([entry(8)]), () => old.fold(), () => old.rebuild()]) {
      await expect(call()).rejects.toThrow(NewerIndexError);
    }
    expect(new Set(watched.take())).toEqual(new Set(["get"]));
  });

  test("a later format is refused", async () => {
    const store = await seededStore();
    await rewrite(store, JOURNAL, (bytes) => withFormat(bytes, 99));
    await expect(openIndex(store, RECORDS).view()).rejects.toThrow("newer release");
  });
});
