/** The most that `Facts` holds of each thing, however long the log. */
export const CAPS = {
  crashes: 10,
  frames: 50,
  errors: 20,
  signs: 10,
  secrets: 20,
  providers: 50,
  resourceTypes: 50,
  messageLength: 2000,
  summaryLength: 500,
  detailLength: 600,
  statementLength: 120,
  nameLength: 400,
} as const;

/** Keeps the first item for each key, up to a number of items. */
export function firstDistinct<T>(items: readonly T[], keyOf: (item: T) => string, most: number): T[] {
  const kept = new Map<string, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (kept.size < most && !kept.has(key)) kept.set(key, item);
  }
  return [...kept.values()];
}
