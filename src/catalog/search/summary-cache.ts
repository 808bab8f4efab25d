import { LruMap } from "toad-cache";
import type { Segment } from "./segment.ts";
import { textAt } from "./texts.ts";

/** Enough for every candidate of many triages, and a few tens of megabytes at most. */
const MAX_CACHED = 20_000;

/** Returns a reader that parses a row's summary on first use. A segment's cache is freed with the segment. */
export function cachingSummaryReader<Summary>(
  parse: (json: unknown) => Summary,
): (segment: Segment, row: number) => Summary {
  const caches = new WeakMap<Segment, LruMap<Summary>>();
  return (segment, row) => {
    let cache = caches.get(segment);
    const cached = cache?.get(row);
    if (cached !== undefined) return cached;
    if (!cache) {
      cache = new LruMap(MAX_CACHED);
      caches.set(segment, cache);
    }
    const summary = parse(JSON.parse(textAt(segment.summaries, row)));
    cache.set(row, summary);
    return summary;
  };
}
