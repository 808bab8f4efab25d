import type { Segment } from "./segment.ts";
import { textAt } from "./texts.ts";

/** Enough for every candidate of many triages, and a few tens of megabytes at most. */
const MAX_CACHED = 20_000;

/** Returns a reader that parses a row's summary on first use. What it keeps goes when the segment does. */
export function cachingSummaryReader<Summary>(
  parse: (json: unknown) => Summary,
): (segment: Segment, row: number) => Summary {
  const caches = new WeakMap<Segment, Map<number, Summary>>();
  return (segment, row) => {
    let cache = caches.get(segment);
    const cached = cache?.get(row);
    if (cached !== undefined) return cached;
    if (!cache || cache.size === MAX_CACHED) {
      cache = new Map();
      caches.set(segment, cache);
    }
    const summary = parse(JSON.parse(textAt(segment.summaries, row)));
    cache.set(row, summary);
    return summary;
  };
}
