import type { Line } from "./line.ts";
import { stripPrefixes } from "./prefixes.ts";

// Sample: the counters and times that change from one line's prefix to the next
const DIGIT = /\d/g;
// Sample: the `runner[12] out: ` of runner[12] out: goroutine 1 [running]:
const PREFIX = /^.{1,200}?[ \t]/;

/** Makes the pattern that `UnknownPrefix` learns by, from one for text that a runtime prints at the start of a line. */
export function prefixBefore(lineStart: RegExp): RegExp {
  return new RegExp(`${PREFIX.source}(?=${lineStart.source})`);
}

/** Learns a prefix that no layer knows, from what stands before the first line of a crash, and takes it off the rest. */
export class UnknownPrefix {
  #shape = "";

  /**
   * Takes a pattern from `prefixBefore`, and returns whether the line showed a new prefix. Text that only this line has
   * is harmless: no other will match it.
   */
  learn({ text }: Line, pattern: RegExp): boolean {
    const prefix = pattern.exec(text)?.[0].trimEnd();
    if (prefix) this.#shape = prefix.replace(DIGIT, "0");
    return prefix !== undefined;
  }

  strip(line: Line): Line {
    const { length } = this.#shape;
    if (length === 0 || line.text.slice(0, length).replace(DIGIT, "0") !== this.#shape) return line;
    const inner = stripPrefixes(line.text.slice(length), line.number);
    return { ...inner, logger: inner.logger ?? line.logger, level: inner.level ?? line.level };
  }
}
