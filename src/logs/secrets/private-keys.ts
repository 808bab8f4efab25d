import { allMatches, type Range } from "./span.ts";

// Sample: the first and last line of a PEM file, `BEGIN RSA PRIVATE KEY` between dashes
const MARKER = /(?:-{1,5} ?)?(?<edge>BEGIN|END) (?:[A-Z\d]{1,12} ){0,2}PRIVATE KEY(?: BLOCK)?(?: ?-{1,5})?/g;
// Sample: MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7
const BASE64_RUN = /(?<!\\)[A-Za-z\d+/]{32,}={0,2}/g;
// Sample: the `IBA` of the line above, which paths and hashes lack
const CAPITALS = /[A-Z][A-Z\d]/;

/** Room for an 8192-bit key with a long log prefix on each line. */
export const LONGEST_KEY = 32 * 1024;

export interface PrivateKey {
  start: number;
  /** The end of the closing marker, or null if the text holds none. */
  end: number | null;
  /** The lines of key material. A marker alone, as in an error message, has none. */
  body: Range[];
}

/** Finds PEM private keys, whatever stands between their lines: log prefixes, `\n` escapes or spaces. */
export function findPrivateKeys(text: string): PrivateKey[] {
  const markers = allMatches(MARKER, text);
  return markers.flatMap((marker, position) => {
    if (marker.groups?.edge !== "BEGIN") return [];
    const start = marker.index;
    const next = markers[position + 1];
    const stop = Math.min(next?.index ?? text.length, start + LONGEST_KEY);
    const body = allMatches(BASE64_RUN, text.slice(start, stop))
      .filter((run) => CAPITALS.test(run[0]))
      .map((run) => ({ start: start + run.index, end: start + run.index + run[0].length }));
    const isClosed = next?.groups?.edge === "END" && next.index === stop;
    return [{ start, end: isClosed ? stop + next[0].length : null, body }];
  });
}
