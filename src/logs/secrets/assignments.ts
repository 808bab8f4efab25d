// Decides which of the values that follow a secret's name are to be hidden.
import { bareRanges } from "./bare-values.ts";
import { isCredential } from "./certainty.ts";
import { QUOTE, readLink } from "./links.ts";
import { findSecretNames, type SecretName } from "./names.ts";
import { couldBeSecret, isCode, isPlaceholder } from "./placeholders.ts";
import { hasRandomPiece, isUnlikeWords } from "./randomness.ts";
import { matchAt, type Range, type SecretSpan } from "./span.ts";
import { type Assignment, readTagText, readValues } from "./values.ts";

// Sample: what is before the name in arn:aws:secretsmanager:us-east-1:1:secret:db   https://x-access-token:…@host
const IN_ADDRESS = /(?<=\barn:aws[\w:/.!+@-]{1,200}|:\/\/)/y;
// Sample: root.var.password, a vertex of a graph   PASS, a test's result
const HEADS_A_MESSAGE = /(?:^|\.)(?:var|local|output)\.|^X?PASS$/;
// Sample: the `Unexpected ` of Unexpected token: 'foo'
const AFTER_A_PARSER = /(?<=\b(?:(?:un)?expected|unknown|illegal|unrecogni[sz]ed|start of|found|got|at|near)[ _])/iy;
// Sample: get_secret   read_password   cookie, whose arguments say which secret is wanted
const FETCHES =
  /(?:^|_)(?:get|read|load|fetch|find|ask|prompt|has|is|delete|expect|parse|eat|next|new)_|cookie$|^token$/;
// Sample: the `('` before the name in ('password', '…')
const STARTS_A_PAIR = new RegExp(String.raw`(?<=[([{]\s{0,64}\w?${QUOTE})`, "y");
// Sample: the `)` after the value in ('password', '…')
const ENDS_A_PAIR = /,?\s{0,64}[)\]}]/y;
// Sample: the `Bearer ` of "Bearer 8f3kQ…"
const SCHEME = /^(?:bearer|basic|token|bot) +/i;
// Sample: aws_secret_access_key
const AWS_SECRET_NAME = /secret_?access_?key|aws_?secret/;
// Sample: x_amz_security_token
const AWS_SESSION_NAME = /(?:aws_?session|^session|security)_?token/;

/** A longer word is passed over whole, or a line of nothing but names would be read again for each of them. */
const LONGEST_REREAD = 128;

/** Finds the values given to a secret's name, whatever the separator, quotes, brackets or wrapper. */
export function findAssignedSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let done = 0;
  for (const name of findSecretNames(text)) {
    const tie = name.end > done ? readLink(text, name) : null;
    if (!tie || (text[name.end] === ":" && matchAt(IN_ADDRESS, text, name.start))) continue;
    for (const value of (tie.link === "tag" ? readTagText : readValues)(text, tie.valueStart)) {
      const assignment = { text, name, link: tie.link, value };
      const ranges = isInMessage(assignment) ? [] : secretRanges(assignment);
      for (const { start, end } of ranges)
        spans.push({ kind: kindOf(name), start, end, isSure: isCredential(assignment, { start, end }) });
      // A value that is no secret itself may hold assignments, as JSON within JSON does.
      const isLongWord = value.form === "bare" && value.text.length > LONGEST_REREAD;
      done = Math.max(done, ranges.at(-1)?.end ?? (isLongWord ? value.end : 0));
    }
  }
  return spans;
}

/** Parsers speak of tokens, compilers of passes and Kubernetes of secrets, and go on to name one. */
function isInMessage({ text, name, link, value }: Assignment): boolean {
  if (link === "colon" && value.form !== "quoted" && HEADS_A_MESSAGE.test(name.text)) return true;
  if (name.words === "token" && matchAt(AFTER_A_PARSER, text, name.start)) return !hasRandomPiece(value.text);
  if (link !== "space") return false;
  if (name.strength === "password") return name.words.endsWith("pass");
  return name.strength === "hint" || value.form !== "quoted" || !isUnlikeWords(value.text);
}

function secretRanges(assignment: Assignment): Range[] {
  const { name, value } = assignment;
  if (value.form === "bare") return SCHEME.test(`${value.text} `) ? [] : bareRanges(assignment);
  const scheme = SCHEME.exec(value.text)?.[0] ?? "";
  const isGiven = value.form === "quoted" ? isGivenString(assignment) : isGivenInBrackets(assignment);
  const isSecret = isGiven && couldBeSecret(name, value.text.slice(scheme.length));
  return isSecret ? [{ start: value.start + scheme.length, end: value.end }] : [];
}

function isGivenString({ text, name, link, value }: Assignment): boolean {
  if (link === "code" && value.wrappers.startsWith("(")) return !FETCHES.test(name.words) || hasRandomPiece(value.text);
  if (link !== "item" || isUnlikeWords(value.text)) return true;
  return matchAt(STARTS_A_PAIR, text, name.start) !== null && matchAt(ENDS_A_PAIR, text, value.next) !== null;
}

/** Brackets also hold arguments, types and remarks, such as `hash(salt)`, `Optional[str]` and `(not shown)`. */
function isGivenInBrackets({ link, name, value }: Assignment): boolean {
  const opened = value.wrappers + value.text;
  if (link === "code" || link === "item" || link === "space" || isCode(opened) || isCode(value.text)) return false;
  if (value.wrappers.startsWith("{{") && isPlaceholder(opened)) return false;
  return isUnlikeWords(value.text) || (name.words !== "token" && value.wrappers !== "(");
}

function kindOf({ words, strength }: SecretName): string {
  if (AWS_SECRET_NAME.test(words)) return "aws-secret-key";
  if (AWS_SESSION_NAME.test(words)) return "aws-session-token";
  if (strength === "password") return "password";
  if (words.endsWith("authorization")) return "authorization-header";
  if (words.includes("token")) return words.includes("vault") ? "vault-token" : "token";
  return words.includes("key") ? "api-key" : "secret";
}
