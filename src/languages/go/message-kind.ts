import { clauseWords, plainWords, withoutData } from "../../text/words.ts";
import type { MessageKind } from "../stack.ts";

const MOST_WORDS = 10;

/** The runtime's messages, whose wording or detail has changed between releases of Go. */
const RUNTIME_KINDS: readonly (MessageKind & { pattern: RegExp })[] = [
  // Sample: runtime error: invalid memory address or nil pointer dereference
  { pattern: /^runtime error: invalid memory address/, kind: "nil pointer", fault: "caller" },
  // Sample: runtime error: index out of range [3] with length 3
  { pattern: /^runtime error: index out of range/, kind: "index range" },
  // Sample: runtime error: slice bounds out of range [:-1]
  { pattern: /^runtime error: slice bounds/, kind: "slice bounds" },
  // Sample: assignment to entry in nil map
  { pattern: /^(?:runtime error: )?assignment to entry in nil map/, kind: "nil map" },
  // Sample: concurrent map read and map write, which is the same race as "concurrent map writes"
  { pattern: /^concurrent map /, kind: "map race", fault: "user" },
  // Sample: runtime: out of memory
  { pattern: /^(?:runtime: )?(?:out of|cannot allocate) memory/, kind: "no memory" },
  // Sample: stack overflow
  { pattern: /^stack overflow$/, kind: "stack overflow", fault: "recursion" },
];

// Sample: interface conversion: interface {} is nil, not []map[string]interface {}
const CONVERSION = /^interface conversion: (?:.{1,200}? is )?(?<types>.*)/;
// Sample: the `*`, `{}` and spaces of a type, which Markdown, masking and wrapping each damage
const TYPE_PUNCTUATION = /[^\w,[\]]/g;
// Sample: DATA RACE, test timed out after 10m0s, or all goroutines are asleep - deadlock!
const RACE_OR_HANG = /^(?:DATA RACE|test timed out|all goroutines are asleep)/;
// Sample: value method api.Client.Get called using nil pointer
const NIL_POINTER = /nil pointer/;

export function describeMessage(message: string): MessageKind {
  const runtime = RUNTIME_KINDS.find(({ pattern }) => pattern.test(message));
  if (runtime) return { kind: runtime.kind, fault: runtime.fault };
  const types = CONVERSION.exec(message)?.groups?.types;
  if (types) return { kind: `conversion ${types.replace(TYPE_PUNCTUATION, "")}`, quotesCode: true };

  // Go's convention is "what failed: with which data", so the first clause that says anything tells most.
  const text = message.replace("runtime error: ", "");
  const clauses = withoutData(text).split(": ");
  const words: string[] = [];
  for (const clause of clauses) if (words.length < 2) words.push(...plainWords(clause));
  return {
    kind: [...new Set([...words, ...clauseWords(text)])].join(" "),
    firstClause: words.slice(0, MOST_WORDS).join(" "),
    isDeliberate: !message.startsWith("runtime error: "),
    fault: NIL_POINTER.test(message) ? "caller" : RACE_OR_HANG.test(message) ? "user" : undefined,
  };
}
