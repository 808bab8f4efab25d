import type { Line } from "../../logs/lines/line.ts";
import { stripPrefixes } from "../../logs/lines/prefixes.ts";

// Sample: the `runner[12] out: ` of runner[12] out: goroutine 1 [running]:
const BEFORE_REPORT =
  /^.{1,200}?[ \t](?=panic: |PANIC: |fatal error: |Call to function "|Error during |goroutine \d+ [[g])/;
// Sample: the counters and times that change from one line's prefix to the next
const DIGIT = /\d/g;

/** Learns a prefix that no layer knows, from what stands before the first line of a panic, and takes it off the rest. */
export class UnknownPrefix {
  #shape = "";

  /** Returns whether a line showed a new prefix. Text that only this line has is harmless: no other will match it. */
  learn({ text }: Line): boolean {
    const prefix = BEFORE_REPORT.exec(text)?.[0].trimEnd();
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
