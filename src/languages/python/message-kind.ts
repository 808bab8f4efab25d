import { plainWords, withoutData } from "../../text/words.ts";
import type { MessageKind } from "../stack.ts";

const MOST_WORDS = 10;

// Sample: json.decoder.JSONDecodeError: Expecting value, or KeyboardInterrupt
const EXCEPTION = /^(?<module>(?:[\w<>]{1,80}\.){0,12})(?<type>[A-Za-z_]\w{0,80})(?::(?: +(?<text>.*))?)?$/;
// Sample: KeyError, StopIteration, or the gaierror of socket.gaierror
const USUAL_NAME = /(?:Error|Exception|Exit|Interrupt|Warning|Iteration|Group)$|^(?:gai)?error$|^timeout$/;
// Sample: DoesNotExist, but not the Note of a sentence
const CAMEL_CASE = /^_?[A-Z]+[a-z\d]+[A-Z]/;
// Sample: KeyError, whose message is the reporter's data, or ZeroDivisionError, whose wording changes between releases
const TYPE_SAYS_ALL = /^(?:Key|Index|ZeroDivision|Unicode\w+|JSONDecode)Error$/;
// Sample: AttributeError, whose message quotes names from the code
const QUOTES_CODE = /^(?:Attribute|Name|UnboundLocal|Type)Error$/;
// Sample: the 'NoneType' and 'group' of 'NoneType' object has no attribute 'group'
const QUOTED_NAME = /(?<=')[\w.]+(?=')/g;
// Sample: the Box.weigh of: Box.weigh got no scale
const METHOD = /(?<=^| )[A-Z][a-z]\w{0,80}\.[a-z_]{5,80}(?= |$)/g;
// Sample: the suggestion that 3.10 and later add: . Did you mean: 'groups'?
const SUGGESTION = /\. Did you .*/;
// Sample: max() arg is an empty sequence, which 3.12 words as: max() iterable argument is empty
const EMPTY_SEQUENCE = /arg is an empty sequence/;

/** An exception's line, in parts. One with an unusual name is told from source code only by coming after it. */
export function exceptionIn(line: string, isAfterSource: boolean): { type: string; text: string } | null {
  const { module, type, text } = EXCEPTION.exec(line)?.groups ?? {};
  if (!type) return null;
  const isUsual = USUAL_NAME.test(type) && (type.toLowerCase() !== type || text !== undefined);
  const isLikely = CAMEL_CASE.test(type) || (module !== "" && (text !== undefined || type.toLowerCase() !== type));
  return isUsual || (isAfterSource && isLikely) ? { type, text: text ?? "" } : null;
}

/** Every kind is vague, since a function can raise the same exception in many of its statements. */
export function describeMessage(message: string): MessageKind {
  const { type, text } = exceptionIn(message, true) ?? { type: "", text: message };
  if (text.startsWith("maximum recursion depth")) return { kind: "RecursionError", fault: "recursion" };
  const quotesCode = type === "KeyError" || type === "TypeError" || (QUOTES_CODE.test(type) && text.includes("'"));
  return { kind: [type, ...tellingWords(type, text.replace(SUGGESTION, ""))].join(" "), isVague: true, quotesCode };
}

function tellingWords(type: string, text: string): string[] {
  // pytest adds the values of a failed assertion, where Python alone gives no message.
  if (TYPE_SAYS_ALL.test(type) || text.startsWith("assert ")) return [];
  const names = QUOTES_CODE.test(type) ? text.match(QUOTED_NAME) : null;
  if (names) return names;
  const words = plainWords(withoutData(text.replace(EMPTY_SEQUENCE, "iterable argument is empty")));
  return [...(text.match(METHOD) ?? []), ...words].slice(0, MOST_WORDS);
}
