import { type Layer, mergeLayers, rowOf, type Segment } from "./segment.ts";

/** Segments from oldest to newest, in which each issue has exactly one current row. */
export type Layers = readonly Layer[];

/** Each layer is kept this many times larger than the next, so there are few and a row is rewritten seldom. */
const GROWTH = 8;

/** Adds a segment on top. For each issue the higher revision stays current, and on a tie the newer row. */
export function addLayer(layers: Layers, segment: Segment): Layers {
  const current = new Uint8Array(segment.numbers.length).fill(1);
  const below = layers.map((layer) => {
    let flags = layer.current;
    for (let row = 0; row < current.length; row++) {
      const oldRow = rowOf(layer.segment, segment.numbers[row] ?? 0);
      if (oldRow < 0 || !flags[oldRow]) continue;
      if ((layer.segment.revisions[oldRow] ?? 0) > (segment.revisions[row] ?? 0)) {
        current[row] = 0;
        continue;
      }
      // The flags are copied, because views that callers already hold must not change.
      if (flags === layer.current) flags = flags.slice();
      flags[oldRow] = 0;
    }
    return { segment: layer.segment, current: flags };
  });
  return [...below, { segment, current }];
}

export function stackSegments(segments: Segment[]): Layers {
  return segments.reduce(addLayer, []);
}

export function findIssue(layers: Layers, number: number): { segment: Segment; row: number } | null {
  for (const { segment, current } of layers) {
    const row = rowOf(segment, number);
    if (row >= 0 && current[row]) return { segment, row };
  }
  return null;
}

/** Whether the layers hold an issue at this revision or a later one. */
export function hasRevision(layers: Layers, number: number, revision: number): boolean {
  const found = findIssue(layers, number);
  return found !== null && (found.segment.revisions[found.row] ?? 0) >= revision;
}

/** The current rows of `layers` that none of `others` has at that revision. */
export function rowsMissingFrom(layers: Layers, ...others: Layers[]): Segment {
  return mergeLayers(
    layers.map(({ segment, current }) => ({
      segment,
      current: current.map((flag, row) => {
        const isKnown = (other: Layers): boolean =>
          hasRevision(other, segment.numbers[row] ?? 0, segment.revisions[row] ?? 0);
        return flag && !others.some(isKnown) ? 1 : 0;
      }),
    })),
  );
}

/** How many of the oldest layers are large enough to leave alone when `addedRows` go on top. */
export function countSettled(layers: Layers, addedRows: number): number {
  let merged = addedRows;
  for (let count = layers.length; count > 0; count--) {
    const rows = layers[count - 1]?.current.length ?? 0;
    if (rows >= merged * GROWTH) return count;
    merged += rows;
  }
  return 0;
}
