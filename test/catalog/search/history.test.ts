import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { MemoryIndex } from "../../../src/catalog/search/memory-index.ts";
import { MemoryStore } from "../../../src/store/memory.ts";
import { type Entry, openIndex } from "./entries.ts";

const ISSUES = 300;
const HASHES = [2, 4, 6, 8];
const QUERY = { hashes: HASHES, weights: [1, 2, 1, 3] };

/** Each term is in most issues, so that its list is long beside the few rows that a query leaves out. */
function entry(number: number, revision: number): Entry {
  const hashes = HASHES.filter((hash) => (number + revision) % (hash + 3) !== 0);
  const weights = hashes.map((hash) => 1 + ((number * hash) % 5));
  return { number, revision, content: { summary: "", keys: [], terms: { hashes, weights } } };
}

const numbers = Array.from({ length: ISSUES }, (_, at) => at + 1);
const histories = fc.record({
  order: fc.shuffledSubarray(numbers, { minLength: ISSUES }),
  batch: fc.integer({ min: 20, max: 160 }),
  edited: fc.subarray(numbers, { maxLength: 3 }),
  folds: fc.boolean(),
  before: fc.integer({ min: ISSUES - 2, max: ISSUES + 1 }),
});

test("ranking depends on what the index holds, and not on the order in which it came", async () => {
  const property = fc.asyncProperty(histories, async ({ order, batch, edited, folds, before }) => {
    const [stored, memory] = [openIndex(new MemoryStore()), new MemoryIndex<string>()];
    const rank = (view) => view.rankByText(QUERY, { before, limit: 10 });
    for (let at = 0; at < ISSUES; at += batch) {
      const entries = order.slice(at, at + batch).map((number) => entry(number, 1));
      await stored.absorb(entries);
      for (const next of entries) memory.put(next);
      rank(memory);
    }
    if (folds) await stored.fold();
    await stored.sync(edited.map((number) => entry(number, 2)));
    for (const number of edited) memory.put(entry(number, 2));

    const latest = numbers.map((number) => entry(number, edited.includes(number) ? 2 : 1));
    const expected = rank(await openIndex(new MemoryStore(), latest).view());
    expect(expected).toHaveLength(10);
    expect([rank(await stored.view()), rank(memory)]).toEqual([expected, expected]);
  });
  await fc.assert(property, { seed: 7, numRuns: 15, endOnFailure: true });
});
