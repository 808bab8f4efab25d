import { JSONParser } from "@streamparser/json";
import { ReadError } from "../../logs/file.ts";
import { readText, splitLines } from "./lines.ts";

/** Counted from 1. A list may be all on one line, so its values go by their position. */
export type Place = { line: number } | { item: number };

export type JsonProblem = Place & {
  problem: string;
  /** Set if nothing after it can be read. */
  isFatal?: true;
  /** The line itself. It may hold a secret, as may a parser's message that quotes it, so neither is for showing. */
  text?: string;
};

export type JsonEntry = (Place & { json: unknown }) | JsonProblem;

// `[{"number":1,`, `[[{`, `[]`, or a `{` with its first key on the next line; but not `[WARN] a stray line`
const DOCUMENT_START = /^\s*(?:\[\s*[[{\]]|\{\s*\n\s*")/;
/** How much of a file, after any blank lines, is enough to tell its form. */
const START_LENGTH = 256;

export function describePlace(place: Place): string {
  return "line" in place ? `line ${place.line}` : `item ${place.item}`;
}

/**
 * Streams the values in a file of JSON lines, or of any number of JSON documents with their outer lists flattened. A bad
 * line is reported in its place, and the rest follows; a document is read up to its first fault.
 */
export async function readJsonValues(path: string): Promise<AsyncIterable<JsonEntry>> {
  const { isDocument, pieces } = await open(path);
  return isDocument ? documentValues(pieces) : lineValues(pieces);
}

/** Null for a file that is cut off, and for one that is not JSON lines. */
export async function countJsonLines(path: string): Promise<number | null> {
  const { isDocument, pieces } = await open(path);
  let count = 0;
  try {
    for await (const lines of splitLines(pieces)) {
      if (isDocument) return null;
      count += lines.filter((line) => line.trim() !== "").length;
    }
    return count;
  } catch (error) {
    if (error instanceof ReadError) return null;
    throw error;
  }
}

/** Looks at the start of the text, and gives all of it back: standard input can be read only once. */
async function open(path: string): Promise<{ isDocument: boolean; pieces: AsyncIterable<string> }> {
  const rest = readText(path);
  let start = "";
  let failure: unknown;
  try {
    while (start.trimStart().length < START_LENGTH) {
      const { done, value } = await rest.next();
      if (done) break;
      start += value;
    }
  } catch (error) {
    failure = error;
  }
  async function* pieces(): AsyncIterable<string> {
    try {
      yield start;
      if (failure) throw failure;
      yield* rest;
    } finally {
      await rest.return(null);
    }
  }
  return { isDocument: DOCUMENT_START.test(start), pieces: pieces() };
}

async function* lineValues(pieces: AsyncIterable<string>): AsyncIterable<JsonEntry> {
  let line = 0;
  try {
    for await (const lines of splitLines(pieces)) {
      for (const untrimmed of lines) {
        line += 1;
        const text = untrimmed.trim();
        const values = text === "" ? [] : parseLine(text);
        if (!values) yield { line, problem: "not valid JSON", text };
        for (const json of values ?? []) yield { line, json };
      }
    }
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    yield { line: line + 1, problem: "the gzip data is cut off or damaged here" };
  }
}

/** A line has several values where pages or files were joined with nothing between them. */
function parseLine(text: string): unknown[] | null {
  try {
    return [JSON.parse(text)];
  } catch {
    const parser = new ValueParser();
    return text.startsWith("{") && parser.write(text) && parser.end() ? parser.take() : null;
  }
}

async function* documentValues(pieces: AsyncIterable<string>): AsyncIterable<JsonEntry> {
  const parser = new ValueParser();
  let [line, item] = [1, 0];
  try {
    for await (const piece of pieces) {
      for (const [position, text] of piece.split("\n").entries()) {
        if (position > 0) line += 1;
        const isValid = parser.write(position > 0 ? `\n${text}` : text);
        for (const json of parser.take()) yield { item: ++item, json };
        if (!isValid) return yield { line, problem: "not valid JSON", isFatal: true };
      }
    }
    if (!parser.end()) yield { line, problem: "the JSON is cut off here", isFatal: true };
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    yield { line, problem: "the gzip data is cut off or damaged here", isFatal: true };
  }
}

/** Collects each value that stands in no object, and takes it out of its list, so that a long list needs no memory. */
class ValueParser {
  readonly #parser = new JSONParser({ separator: "" });
  readonly #values: unknown[] = [];
  #isValid = true;

  constructor() {
    this.#parser.onError = () => {
      this.#isValid = false;
    };
    this.#parser.onValue = ({ value, parent, stack }) => {
      const isList = (container: unknown): boolean => container === undefined || Array.isArray(container);
      if (!this.#isValid || !isList(parent) || !stack.every((outer) => isList(outer.value))) return;
      if (Array.isArray(parent)) parent.pop();
      if (!Array.isArray(value)) this.#values.push(value);
    };
  }

  /** Returns whether the text is valid so far. */
  write(text: string): boolean {
    this.#parser.write(text);
    return this.#isValid;
  }

  /** Returns whether the text was whole. */
  end(): boolean {
    this.#parser.end();
    return this.#isValid;
  }

  take(): unknown[] {
    return this.#values.splice(0);
  }
}
