import { StoredIndex } from "../../../src/catalog/search/stored-index.ts";
import { searchTerms } from "../../../src/catalog/search/terms.ts";
import type { IndexEntry, IndexView } from "../../../src/catalog/search/view.ts";
import type { Store } from "../../../src/store/store.ts";

export type Entry = IndexEntry<string>;

/** An entry whose summary and one key are `NUMBER@REVISION`. Every entry also has the key "all". */
export function entry(number: number, revision = 1): Entry {
  const name = `${number}@${revision}`;
  const terms = searchTerms({ title: `Issue ${number}`, body: "", facts: [] });
  return { number, revision, content: { summary: name, keys: ["all", name], terms } };
}

export function entries(first: number, last: number): Entry[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => entry(first + offset));
}

export function contents(view: IndexView<string>): (string | null)[] {
  return view.withKey("all").map((number) => view.summary(number));
}

/** The index as a new process would open it. With no records, only what the store holds can be found. */
export function openIndex(
  store: Store,
  records: Iterable<Entry> | AsyncIterable<Entry> = [],
  version = 2,
  fullSnapshot = undefined,
) {
  return new StoredIndex<string>({
    store,
    prefix: "index/",
    version,
    fullSnapshot,
    parseSummary: String,
    async *allEntries() {
      yield* records;
    },
  });
}

/** Calls `before` ahead of each request, so that a test can count it, fail it, or act first. */
export function intercept(store: Store, before: (method: string, key: string) => unknown): Store {
  async function pass<Result>(method: string, key: string, request: () => Result): Promise<Result> {
    await before(method, key);
    return request();
  }
  return {
    location: store.location,
    get: async (key) => pass("get", key, () => store.get(key)),
    put: async (key, bytes, condition) => pass("put", key, () => store.put(key, bytes, condition)),
    delete: async (key) => pass("delete", key, () => store.delete(key)),
    async *list(prefix) {
      yield* await pass("list", prefix, () => store.list(prefix));
    },
  };
}
