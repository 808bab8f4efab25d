import { decodeStream } from "../text/decode.ts";
import { formatSize } from "./budget.ts";
import { ByteReader } from "./byte-reader.ts";
import { LimitError, ReadError } from "./file.ts";
import { SNIFFED_BYTES, whyNotText } from "./file-kind.ts";

/** A run is a string of whole lines. At this length, analysing every line of one takes a few milliseconds. */
const RUN_LENGTH = 120 * 1024;

// Sample: the end of "panic: boom\r\n"
const CARRIAGE_RETURN = /\r{1,2}\n|\r/g;

/**
 * Makes every line end in a line feed alone. Drops byte order marks, which joined files hold in the middle, and NULs,
 * which also leaves the ASCII of UTF-16 with no mark readable.
 */
export function normalizeText(text: string): string {
  const visible = text.replaceAll("\ufeff", "").replaceAll("\0", "");
  return visible.includes("\r") ? visible.replace(CARRIAGE_RETURN, "\n") : visible;
}

/**
 * Decodes a file into runs of whole lines. Whatever can be read is yielded before a `ReadError` says what could not:
 * a file that is not text, a stream that was cut, or the rest of a line over the limit. A line is measured once it is
 * decoded, with each character counted as one byte.
 */
export async function* decodeRuns(bytes: AsyncIterable<Uint8Array>, lineBytes: number): AsyncIterable<string> {
  const reader = new ByteReader(bytes);
  const splitter = new RunSplitter(lineBytes);
  try {
    const reason = whyNotText(await reader.peek(SNIFFED_BYTES));
    if (reason) throw new ReadError(reason);
    for await (const text of decodeStream(reader.rest())) {
      for (const run of splitter.split(text)) yield normalizeText(run);
    }
  } catch (error) {
    if (error instanceof ReadError) yield normalizeText(splitter.takeOpenLine());
    throw error;
  } finally {
    await reader.close();
  }
  yield normalizeText(splitter.takeOpenLine());
  if (splitter.hasCutLine) throw new LimitError(`cut a line at the limit of ${formatSize(lineBytes)} for one line`);
}

/** Regroups pieces of text so that each ends with a line, holding no more of an unfinished line than the limit. */
class RunSplitter {
  hasCutLine = false;
  readonly #longestLine: number;
  #openLine = "";

  constructor(longestLine: number) {
    this.#longestLine = longestLine;
  }

  *split(text: string): Iterable<string> {
    // No line that lies inside one window can be over the limit, so only the unfinished line needs measuring.
    const windowLength = Math.min(RUN_LENGTH, this.#longestLine);
    for (let start = 0; start < text.length; start += windowLength) {
      const window = text.slice(start, start + windowLength);
      const end = window.lastIndexOf("\n") + 1;
      if (end > 0) {
        const firstBreak = window.indexOf("\n");
        this.#extendOpenLine(window.slice(0, firstBreak));
        // Apart, because joining them would copy the whole window.
        yield `${this.takeOpenLine()}\n`;
        if (end > firstBreak + 1) yield window.slice(firstBreak + 1, end);
      }
      this.#extendOpenLine(window.slice(end));
    }
  }

  takeOpenLine(): string {
    const line = this.#openLine;
    this.#openLine = "";
    return line;
  }

  #extendOpenLine(text: string): void {
    const kept = text.slice(0, this.#longestLine - this.#openLine.length);
    if (kept.length < text.length) this.hasCutLine = true;
    this.#openLine += kept;
  }
}
