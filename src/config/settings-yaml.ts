import { type Document, isAlias, isNode, isScalar, isSeq, LineCounter, type Pair, parseDocument, visit } from "yaml";

export interface SettingsProblem {
  /** Counted from 1. Null where the fault has no one place. */
  line: number | null;
  /** One sentence. It may quote the file. */
  message: string;
}

export type ParsedYaml =
  | { ok: true; value: unknown; lineOf: (path: PropertyKey[]) => number | null }
  | { ok: false; problems: SettingsProblem[] };

/** Room for several hundred rules. */
const MAX_KILOBYTES = 128;

/** For the errors that the library words for programmers. */
const CLEARER_ERRORS: Partial<Record<string, string>> = {
  MULTIPLE_DOCS: "the file must hold one document",
  BAD_DQ_ESCAPE: "a backslash inside double quotes starts an escape, so put patterns in single quotes",
};

/** Parses YAML, and can tell the line of each key. Never throws. */
export function parseYaml(text: string): ParsedYaml {
  if (Buffer.byteLength(text) > MAX_KILOBYTES * 1024) {
    return { ok: false, problems: [{ line: null, message: `The file is larger than ${MAX_KILOBYTES} KB.` }] };
  }
  try {
    const lineCounter = new LineCounter();
    // The parser's own check for duplicate keys is quadratic, so `indexKeys` does that.
    const options = { lineCounter, prettyErrors: false, merge: true, logLevel: "error", uniqueKeys: false } as const;
    const document = parseDocument(text, options);
    // A warning is an unknown tag, such as an unquoted `!= 1.2`, whose text would be lost. Later errors mostly
    // follow from the first.
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) return invalid(lineCounter.linePos(fault.pos[0]).line, CLEARER_ERRORS[fault.code] ?? fault.message);
    const { pairs, repeatedAt } = indexKeys(document);
    if (repeatedAt < Infinity) return invalid(lineCounter.linePos(repeatedAt).line, "this key appears twice");
    const lineOf = (path: PropertyKey[]): number | null => {
      const offset = offsetOf(document, pairs, path);
      return offset === undefined ? null : lineCounter.linePos(offset).line;
    };
    return { ok: true, value: document.toJS(), lineOf };
  } catch (error) {
    // Aliases that multiply, or that name no anchor, are found only while the value is built.
    return invalid(null, (error as Error).message);
  }
}

function invalid(line: number | null, reason: string): ParsedYaml {
  return { ok: false, problems: [{ line, message: `Invalid YAML: ${reason}.` }] };
}

/** Each mapping's pairs by their key. */
type Pairs = Map<unknown, Map<string, Pair>>;

/** Also finds where the first repeated key starts, which is at infinity if there is none. */
function indexKeys(document: Document): { pairs: Pairs; repeatedAt: number } {
  const pairs: Pairs = new Map();
  let repeatedAt = Infinity;
  visit(document, {
    Map(_, mapping) {
      const byKey = new Map<string, Pair>();
      pairs.set(mapping, byKey);
      for (const pair of mapping.items) {
        // A merge key, `<<`, is a symbol, and may be repeated.
        if (!isScalar(pair.key) || typeof pair.key.value === "symbol") continue;
        const key = String(pair.key.value);
        if (byKey.has(key)) repeatedAt = Math.min(repeatedAt, pair.key.range?.[0] ?? 0);
        byKey.set(key, pair);
      }
    },
  });
  return { pairs, repeatedAt };
}

/** Where the path's last key starts, or its nearest ancestor if it is not in the file. */
function offsetOf(document: Document, pairs: Pairs, path: PropertyKey[]): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = pairs.get(node)?.get(String(step));
    const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : start;
  }
  return offset;
}
