/** Remembers what `load` gives for each key. A failure is forgotten, since it may pass. */
export function oncePerKey<Value>(load: (key: string) => Promise<Value>): (key?: string) => Promise<Value> {
  const cache = new Map<string, Promise<Value>>();
  return (key = "") => {
    const pending =
      cache.get(key) ??
      load(key).catch((error: unknown) => {
        cache.delete(key);
        throw error;
      });
    cache.set(key, pending);
    return pending;
  };
}
