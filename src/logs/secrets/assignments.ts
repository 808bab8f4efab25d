// Decides which of the values that follow a secret's name are to be hidden.
import { isIssuedKey, isPrivatePassword } from "./certainty.ts";
import { type Link, QUOTE, readLink } from "./links.ts";
import { findSecretNames, type SecretName } from "./names.ts";
import { isCode, isPlaceholder } from "./placeholders.ts";
import { hasRandomPiece, looksGenerated } from "./randomness.ts";
import { matchAt, type Range, type SecretSpan } from "./span.ts";
import { readTagText, readValues, type Value } from "./values.ts";

// Sample: what is before the name in arn:aws:secretsmanager:us-east-1:1:secret:db   https://x-access-token:…@host
const IN_ADDRESS = /(?<=\barn:aws[\w:/.!+@-]{1,200}|:\/\/)/y;
// Sample: root.var.password, a vertex of Terraform's graph   PASS, a test's result
const HEADS_A_MESSAGE = /(?:^|\.)(?:var|local|output)\.|^X?PASS$/;
// Sample: InvalidToken   fernet.BadPassword
const EXCEPTION_NAME = /(?:^|\.)(?:[A-Z][a-z]+){2,}$/;
// Sample: get_secret   readPassword, whose arguments say which secret is wanted
const FETCHES = /(?:^|_)(?:get|read|load|fetch|find|ask|prompt|has|is|delete|expect|parse|eat|next|new)_/;
// Sample: what is before the name in Config(user=app, password=…)   Uid=app;Pwd=…   {User:app Password:…}
const AFTER_A_FIELD = /(?<=[([{] ?|[=:][^\n=:]{0,80}[,;] ?|[([{][^\n()[\]{}]{0,120}\w[=:][^\s,]{1,80} )/y;
// Sample: the indent or `- ` before a name in YAML   the `user: app ` before password: …
const STARTS_AN_ENTRY = /(?<=(?:^|\n|\\n)[ \t>*-]{0,64}|\b(?:user|username|login): \S{1,64} )/iy;
// Sample: the `('` before the name in ('password', '…')
const STARTS_A_PAIR = new RegExp(String.raw`(?<=[([{]\s{0,64}\w?${QUOTE})`, "y");
// Sample: the `)` after the value in ('password', '…')
const ENDS_A_PAIR = /,?\s{0,64}[)\]}]/y;
// Sample: the `Unexpected ` of Unexpected token: 'foo'
const AFTER_A_COMPLAINT =
  /(?<=\b(?:(?:un)?expected|invalid|unknown|illegal|unrecogni[sz]ed|bad|found|got|at|near|next)[ _])/iy;
// Sample: the ` horse 42` of password=correct horse 42, up to a delimiter or the next field
const MORE_WORDS = /(?: (?![\w.-]{1,40}[=:]|-|\/)[\p{L}\d][^\s"'`<>\\,;&()[\]{}]{0,63}){1,11}/uy;
// Sample: the `;` of Pwd=…;   the ` Host:` of {Password:… Host:db}
const ENDS_A_FIELD = /[,;&)\]}]| [\w.-]{1,40}[=:]\S/y;
// Sample: the ` failed` of password=swordfish failed   the `not` of password: not set
const MESSAGE_WORD =
  /(?:^| )(?:the|an?|is|are|was|has|to|for|of|in|at|on|by|with|from|when|while|must|not?|be|or|and|but|too|does|can|cannot|could|should|unable|failed|failure|error|required|invalid|incorrect|wrong|missing|(?:un)?expected|denied|rejected|refused|expired)(?= |$)/i;
// Sample: the `Bearer ` of "Bearer 8f3kQ…"
const SCHEME = /^(?:bearer|basic|token|bot) +/i;
// Sample: the rest of a header, after Cookie: theme=dark
const MORE_COOKIES = /(?:; ?[\w.-]{1,64}=[^\s;"'\\]{0,4096}){1,40}/y;
// Sample: AKIA and 16 more capitals, which name a key   AWS4-HMAC-SHA256   0.0407s   ID/20240102/us-east-1/sts/aws4_request
const NO_KEY = /^(?:A[KS]IA[A-Z\d]{12,20}$|[A-Z\d]+-HMAC-|\d+\.\d+[a-z]{0,2}$)|\/aws4_request/;
// Sample: correct horse 42   correct-horse-battery
const PHRASE = /[a-z][ _.-]\d|\d[ _.-][a-z]|[a-z]-[a-z]+-[a-z]/i;
// Sample: 4921
const PIN = /^\d{4,8}$/;
// Sample: aws_secret_access_key
const AWS_SECRET_NAME = /secret_?access_?key|aws_?secret/;
// Sample: x_amz_security_token
const AWS_SESSION_NAME = /(?:aws_?session|^session|security)_?token/;

const SHORTEST = { password: 3, key: 6, hint: 8 };
/** A longer word is passed over whole, or a line of nothing but names would be read again for each of them. */
const LONGEST_REREAD = 128;

interface Assignment {
  text: string;
  name: SecretName;
  link: Link;
  value: Value;
}

/** Finds the values given to a secret's name, whatever the separator, quotes, brackets or wrapper. */
export function findAssignedSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let done = 0;
  for (const name of findSecretNames(text)) {
    const tie = name.end > done ? readLink(text, name) : null;
    if (!tie || (text[name.end] === ":" && matchAt(IN_ADDRESS, text, name.start))) continue;
    for (const value of (tie.link === "tag" ? readTagText : readValues)(text, tie.valueStart)) {
      const assignment = { text, name, link: tie.link, value };
      const found = secretRanges(assignment).map((range) => toSpan(assignment, range));
      spans.push(...found);
      // A value that is no secret itself may hold assignments, as JSON within JSON does.
      const isLongWord = value.form === "bare" && value.text.length > LONGEST_REREAD;
      done = Math.max(done, found.at(-1)?.end ?? (isLongWord ? value.end : 0));
    }
  }
  return spans;
}

function secretRanges(assignment: Assignment): Range[] {
  const { name, value } = assignment;
  if (value.form === "bare") return bareRanges(assignment);
  const scheme = SCHEME.exec(value.text)?.[0] ?? "";
  const secret = value.text.slice(scheme.length);
  const isSecret =
    fits(name, secret) && (value.form === "quoted" ? isGivenString(assignment) : isGivenInBrackets(assignment));
  return isSecret ? [{ start: value.start + scheme.length, end: value.end }] : [];
}

/** Whether a value could be the secret that a name speaks of. */
function fits({ strength, words }: SecretName, value: string): boolean {
  if (strength === "hint" && PIN.test(value)) return words.endsWith("pin") || words.endsWith("otp");
  if (value.length < SHORTEST[strength] || isPlaceholder(value)) return false;
  return strength === "password" || (!NO_KEY.test(value) && (strength === "key" || isUnlikeWords(value)));
}

function isUnlikeWords(value: string): boolean {
  return looksGenerated(value) || hasRandomPiece(value) || PHRASE.test(value);
}

function isGivenString({ text, name, link, value }: Assignment): boolean {
  if (link === "code" && value.wrappers.startsWith("(") && FETCHES.test(name.words)) return false;
  if (isUnlikeWords(value.text)) return true;
  if (link === "item")
    return matchAt(STARTS_A_PAIR, text, name.start) !== null && matchAt(ENDS_A_PAIR, text, value.next) !== null;
  // Parsers speak of tokens, compilers of passes and Kubernetes of secrets, each with a name in quotes.
  if (link === "space") return name.strength === "password" && !name.words.endsWith("pass");
  return name.words !== "token" || !(link === "code" || matchAt(AFTER_A_COMPLAINT, text, name.start));
}

/** Brackets also hold arguments, types and remarks, such as `hash(salt)`, `Optional[str]` and `(not shown)`. */
function isGivenInBrackets({ link, name, value }: Assignment): boolean {
  if (link === "code" || link === "item" || link === "space" || isCode(value.wrappers + value.text)) return false;
  if (HEADS_A_MESSAGE.test(name.text)) return false;
  return isUnlikeWords(value.text) || (name.words !== "token" && value.wrappers !== "(" && !isCode(value.text));
}

/** With no quotes, what stands around a value tells where it ends, and whether it is prose. */
function bareRanges(assignment: Assignment): Range[] {
  const { text, name, link, value } = assignment;
  if (link === "code" || link === "item" || isCode(value.text) || isPlaceholder(value.text)) return [];
  if (link === "colon" && HEADS_A_MESSAGE.test(name.text)) return [];
  if (name.words.endsWith("cookie") && value.text.includes("="))
    return [{ start: value.start, end: value.end + (matchAt(MORE_COOKIES, text, value.end)?.[0].length ?? 0) }];
  if (SCHEME.test(`${value.text} `)) return [];

  const first = fits(name, value.text) && isUnlikeWords(value.text) ? [value] : [];
  if (link === "space")
    return name.strength === "password" &&
      value.text.length >= SHORTEST.hint &&
      !name.words.endsWith("pass") &&
      looksGenerated(value.text)
      ? first
      : [];
  const whole =
    value.text +
    (link === "flag" && text[name.start - 1] !== "{" ? "" : (matchAt(MORE_WORDS, text, value.end)?.[0] ?? ""));
  const isField = matchAt(AFTER_A_FIELD, text, name.start) !== null;
  const isClosed = isField && matchAt(ENDS_A_FIELD, text, value.start + whole.length) !== null;
  if (!isClosed && first.length > 0 && hasRandomPiece(value.text)) return first;

  const prose = isClosed && (link !== "colon" || PHRASE.test(whole)) ? null : MESSAGE_WORD.exec(whole);
  const phrase = whole.slice(0, prose?.index);
  const isGiven = link !== "colon" || (isEntry(assignment, isField) && !prose);
  const isSecret =
    first.length > 0 || isGiven || (PHRASE.test(phrase) && !matchAt(AFTER_A_COMPLAINT, text, name.start));
  if (!isSecret || !fits(name, phrase) || (phrase === value.text && first.length > 0)) return first;
  // The first word is kept apart, since it may be the whole secret, and turn up again by itself.
  return [...(isClosed ? [] : first), { start: value.start, end: value.start + phrase.length }];
}

/** Whether `name: word` is an entry of an object or of YAML, and not the head of a message. */
function isEntry({ text, name, value }: Assignment, isField: boolean): boolean {
  if (name.words === "token" || name.words === "authorization" || text[value.end] === ":") return false;
  if (isField) return true;
  const isException = EXCEPTION_NAME.test(name.text) && text[name.end + 1] === " ";
  return !isException && matchAt(STARTS_AN_ENTRY, text, name.start) !== null;
}

function toSpan({ text, name, link, value }: Assignment, { start, end }: Range): SecretSpan {
  const secret = text.slice(start, end);
  const kind = kindOf(name);
  // Where the value or its end was guessed, a guess is not worth an alarm.
  const isGuess =
    link === "space" ||
    link === "item" ||
    (value.form !== "quoted" &&
      !looksGenerated(secret) &&
      (link === "colon" || end > value.end || text[start - 1] === " " || text[end] === "," || text[end] === ")"));
  const isCredential = kind === "password" ? isPrivatePassword(text, { start, end }) : isIssuedKey(name, secret);
  return { kind, start, end, isSure: isCredential && !isGuess };
}

function kindOf({ words, strength }: SecretName): string {
  if (AWS_SECRET_NAME.test(words)) return "aws-secret-key";
  if (AWS_SESSION_NAME.test(words)) return "aws-session-token";
  if (strength === "password") return "password";
  if (words.endsWith("authorization")) return "authorization-header";
  if (words.includes("token")) return words.includes("vault") ? "vault-token" : "token";
  return words.includes("key") ? "api-key" : "secret";
}
