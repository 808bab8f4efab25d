// Sample: "~3457728489" or <nil>
const QUOTED = /"[^"]*"|(?<!\w)'[^']*'|`[^`]*`|<[^<>]*>/g;
// Sample: (0) or {"a":cty.Number}, with nothing nested inside
const INNERMOST_GROUP = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g;
// Sample: a bracket that the end of a long message left open
const OPENING = /[([{]/;
// Sample: can't, but not module.test, ./path or 0x498008
const PLAIN_WORD = /^[a-z][a-z'-]*[,.:;!]?$/i;
// Sample: the marks after a word
const PUNCTUATION = /[^a-z]/g;

/** Drops quotations and everything in brackets, also where the message was cut before they closed. */
export function withoutData(text: string): string {
  let rest = text.replace(QUOTED, "");
  for (let depth = 0; depth < 20; depth++) rest = rest.replace(INNERMOST_GROUP, "");
  return rest.split(OPENING, 1)[0] ?? "";
}

/** The words of a text that cannot be names, paths or numbers, in lower case. */
export function plainWords(text: string): string[] {
  const words = text.split(" ").filter((word) => PLAIN_WORD.test(word));
  return words.map((word) => word.toLowerCase().replace(PUNCTUATION, ""));
}

/** The words of a message's clauses. After a colon, one word is data, such as a name, and several are a cause. */
export function clauseWords(message: string, wordsIn: (clause: string) => string[] = plainWords): string[] {
  const clauses = withoutData(message).split(": ").map(wordsIn);
  return clauses.flatMap((words, index) => (index === 0 || words.length > 1 ? words : []));
}
