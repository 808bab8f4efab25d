// With no quotes, only what stands around a value tells where it ends, and whether it is prose or code.
import { couldBeSecret, isCode, isPlaceholder } from "./placeholders.ts";
import { hasRandomPiece, isPhrase, isUnlikeWords, looksGenerated } from "./randomness.ts";
import { matchAt, type Range } from "./span.ts";
import type { Assignment } from "./values.ts";

// Sample: what is before the name in Config(user=app, password=…)   Uid=app;Pwd=…   {User:app Password:…}
const AFTER_A_FIELD = /(?<=[([{] ?|[=:][^\n=:]{0,80}[,;] ?|[([{][^\n()[\]{}]{0,120}\w[=:][^\s,]{1,80} )/y;
// Sample: the `;` of Pwd=…;   the ` Host:` of {Password:… Host:db}
const ENDS_A_FIELD = /[,;&)\]}]| [\w.-]{1,40}[=:]\S/y;
// Sample: the indent or `- ` before a name in YAML   the `user: app ` before password: …
const STARTS_AN_ENTRY = /(?<=(?:^|\n|\\n)[ \t>*-]{0,64}|\b(?:user|username|login): \S{1,64} )/iy;
// Sample: what is before the value in let token = next   token := next
const IN_DECLARATION = /(?<=(?:\b(?:let|var|const|val|mut|type) [\w$]{1,64} =| :=) )/y;
// Sample: InvalidToken   fernet.BadPassword
const EXCEPTION_NAME = /(?:^|\.)(?:[A-Z][a-z]+){2,}$/;
// Sample: the ` horse 42` of password=correct horse 42, up to a delimiter or the next field
const MORE_WORDS = /(?: (?![\w.-]{1,40}[=:])[\p{L}\d][^\s"'`<>\\,;&()[\]{}]{0,63}){1,11}/uy;
// Sample: the ` failed` of password=swordfish failed   the `not` of password: not set
const FAILURE_WORD =
  /(?:^| )(?:must|not?|too|cannot|could|should|unable|failed|failure|error|required|invalid|incorrect|wrong|missing|(?:un)?expected|denied|rejected|refused|expired|port|line)(?= |$)/i;
// Sample: the ` for` of password=swordfish for app
const MESSAGE_WORD = new RegExp(
  `${FAILURE_WORD.source}|(?:^| )(?:the|an?|is|are|was|has|to|for|of|if|in|at|on|by|with|from|when|while|be|or|and|but|does|can)(?= |$)`,
  "i",
);
// Sample: correct horse 42   correct-horse-42
const NUMBERED_WORDS = /(?:[A-Za-z]{1,20}[ _.-]){2,8}\d{1,8}(?![\w.-]?\w)/y;
// Sample: theme=dark; login=8f3kQ
const COOKIES = /[\w.-]{1,64}=[^\s;"'\\]{0,4096}(?:; ?[\w.-]{1,64}=[^\s;"'\\]{0,4096}){0,40}/y;

/** In a sentence, a shorter word after "password" is more likely a term such as `sha256`. */
const SHORTEST_IN_PROSE = 8;

/** What to hide of a value with no quotes: nothing, its first word, or the words up to the end of its field. */
export function bareRanges(assignment: Assignment): Range[] {
  const { text, name, link, value } = assignment;
  if (link === "code" || link === "item" || isCode(value.text) || isPlaceholder(value.text)) return [];
  if (matchAt(IN_DECLARATION, text, value.start) && !hasRandomPiece(value.text)) return [];
  if (link === "space") return rangesInProse(assignment);
  const cookies = name.words.endsWith("cookie") ? matchAt(COOKIES, text, value.start) : null;
  if (cookies) return [{ start: value.start, end: value.start + cookies[0].length }];

  // The first word is a range of its own, since it may be the whole secret, and turn up again by itself.
  const first = couldBeSecret(name, value.text) && isUnlikeWords(value.text) ? [value] : [];
  const words = readWords(assignment, first.length > 0);
  const isMore = first.length === 0 || words.length > value.text.length;
  return isMore && couldBeSecret(name, words)
    ? [...first, { start: value.start, end: value.start + words.length }]
    : first;
}

/** After "password" in a sentence, only what no sentence would hold is a value. */
function rangesInProse({ text, value }: Assignment): Range[] {
  if (value.text.length >= SHORTEST_IN_PROSE && looksGenerated(value.text)) return [value];
  const words = matchAt(NUMBERED_WORDS, text, value.start)?.[0];
  return words && !MESSAGE_WORD.test(words) ? [{ start: value.start, end: value.start + words.length }] : [];
}

/** The words that make up the value, or none if they are a message. */
function readWords(assignment: Assignment, startsAsSecret: boolean): string {
  const { text, name, link, value } = assignment;
  const isField = matchAt(AFTER_A_FIELD, text, name.start) !== null;
  if (link === "flag" && !isField) return value.text;
  const words = value.text + (matchAt(MORE_WORDS, text, value.end)?.[0] ?? "");
  const isClosed = isField && matchAt(ENDS_A_FIELD, text, value.start + words.length) !== null;
  if (isClosed && (link !== "colon" || isPhrase(words))) return words;
  if (!isClosed && hasRandomPiece(value.text)) return value.text;

  // Words that end in a number are a passphrase, even with a word such as "is" among them.
  const isNumbered = matchAt(NUMBERED_WORDS, text, value.start)?.[0] === words;
  if (isNumbered && !FAILURE_WORD.test(words) && !MESSAGE_WORD.test(value.text)) return words;
  const beforeMessage = words.slice(0, MESSAGE_WORD.exec(words)?.index);
  if (link !== "colon" || startsAsSecret || isPhrase(beforeMessage)) return beforeMessage;
  return beforeMessage === words && isEntry(assignment, isField) ? words : "";
}

/** Whether `name: word` is an entry of an object or of YAML, and not the head of a message. */
function isEntry({ text, name, value }: Assignment, isField: boolean): boolean {
  if (name.words === "token" || name.words === "authorization" || text[value.end] === ":") return false;
  if (isField) return true;
  const isException = EXCEPTION_NAME.test(name.text) && text[name.end + 1] === " ";
  return !isException && matchAt(STARTS_AN_ENTRY, text, name.start) !== null;
}
