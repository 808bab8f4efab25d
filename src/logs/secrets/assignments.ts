import { isPlaceholder, looksGenerated } from "./placeholders.ts";
import type { SecretSpan } from "./span.ts";

/** How the name of a secret ends. `secret_id` and `password_length` name something else. */
// Sample: db_password   AWS_SECRET_ACCESS_KEY   clientSecret
export const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|[_;](?:pass|pwd)|secret(?:_?(?:string|value))?|token|(?:secret|access|api|app|account|private|client|master|primary|secondary|shared|license|subscription)[_-]?key)(?:_wo)?/
    .source;
// Sample: the `password` of password = "…", but not of password_length = 8
const NAME_END = new RegExp(String.raw`${SECRET_NAME}(?![\w-])`, "gi");
// Sample: the `AWS_SESSION_` of AWS_SESSION_TOKEN
const NAME_START = /(?<=(?<start>[\w.-]{0,64}))/y;
// Sample: the `ESC[0mESC[0m` after a name in a coloured plan
export const COLOURS = String.raw`(?:(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,4}`;
// Sample: ` = `   `\": `   `>` of an XML tag   `: "" => ` of a plan   `:cty.StringVal(`
const SEPARATOR = new RegExp(
  String.raw`(?:\\{0,7}["']|&quot;)?\]?${COLOURS}(?<sign>[ \t]{0,64}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,64}|>| )${COLOURS}` +
    String.raw`(?:\\?"\\?" [=-]> |cty\.StringVal\(|\[(?=\\?"))?`,
  "y",
);
// Sample: "hunter2"   \"hunter2\"
const QUOTED_VALUE = /(?<quote>\\{0,7}["']|&quot;)(?<value>[^\r\n]{0,4096}?)(?<!\\)\k<quote>/y;
// Sample: hunter2
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code ends a value.
const BARE_VALUE = /(?<quote>\\{0,7}["'])?(?<value>(?:[^\s"'`<>\\,;&\x1b]|[,;&](?![\w.-]{1,40}=|\s|$)){1,4096})/y;
// Sample: the ` -> ` of "old" -> "new"
const CHANGE_ARROW = new RegExp(` ${COLOURS}[=-]>${COLOURS} ${COLOURS}`, "y");
// Sample: NextToken   ClientRequestToken   creation_token
const NOT_A_CREDENTIAL =
  /(?:next|page|continuation|pagination|idempotency|request|client(?![_-])|creation|sync|change|lock|skip|email|cancell?ation)[_-]?token$/;
// Sample: vertex root.var.password: evaluating
const GRAPH_VERTEX = /(?:^|\.)(?:var|local|output)\./;
// Sample: AKIA and 16 more capitals, which name a key and do not hold it
const ACCESS_KEY_ID = /^[A-Z\d]{16,24}$/;
// Sample: AWS_SECRET_ACCESS_KEY
const AWS_SECRET_NAME = /secret[_-]?access[_-]?key|aws[_-]?secret/;
// Sample: X-Amz-Security-Token
const AWS_SESSION_NAME = /(?:aws_?session|^session|security)[_-]?token/;
// Sample: MYSQL_PWD
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)?|pwd)(?:_wo)?$/;
// Sample: resp2.token
const FIELD_ACCESS = /^[a-z_]\w{0,20}(?:\.[A-Za-z_]{1,20})+[;,]?$/;
// Sample: the `)` of (token=abc123)
const CLOSING_PUNCTUATION = /[)\]}.:]{1,4}$/;

const SHORTEST_PASSWORD = 4;
const SHORTEST_KEY = 8;

interface Value {
  text: string;
  start: number;
  quoted: boolean;
  /** Where the line goes on, after any closing quote. */
  next: number;
}

/** Finds values given to a secret's name: in configuration, plans, JSON, XML, headers, variables and arguments. */
export function findAssignedSecrets(line: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(line); match; match = NAME_END.exec(line)) {
    const separator = matchAt(SEPARATOR, line, NAME_END.lastIndex);
    if (!separator) continue;
    const name = `${matchAt(NAME_START, line, match.index)?.groups?.start ?? ""}${match[0]}`.toLowerCase();
    const sign = separator.groups?.sign ?? "";
    // As in https://x-access-token:…@github.com, which the pattern for URLs reads better.
    const isUserName = sign === ":" && line.endsWith("://", separator.index - name.length);
    if (isUserName || !isAssignment(name, sign)) continue;

    const kind = kindOf(name);
    let value = readValue(line, separator.index + separator[0].length);
    while (value) {
      if (isSecret(kind, value, sign)) spans.push({ kind, start: value.start, end: value.start + value.text.length });
      // A quoted value that is no secret itself may hold assignments, as JSON within JSON does.
      if (!value.quoted || spans.at(-1)?.start === value.start) NAME_END.lastIndex = value.next;
      value = matchAt(CHANGE_ARROW, line, value.next) ? readValue(line, CHANGE_ARROW.lastIndex) : null;
    }
  }
  return spans;
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}

function isAssignment(name: string, sign: string): boolean {
  if (sign === " ") return name.startsWith("-");
  return !NOT_A_CREDENTIAL.test(name) && !(sign.startsWith(":") && GRAPH_VERTEX.test(name));
}

function kindOf(name: string): string {
  if (AWS_SECRET_NAME.test(name)) return "aws-secret-key";
  if (AWS_SESSION_NAME.test(name)) return "aws-session-token";
  if (PASSWORD_NAME.test(name)) return "password";
  if (name.endsWith("token")) return name.includes("vault") ? "vault-token" : "token";
  return name.endsWith("key") ? "api-key" : "secret";
}

function readValue(line: string, offset: number): Value | null {
  const quoted = matchAt(QUOTED_VALUE, line, offset);
  const match = quoted ?? matchAt(BARE_VALUE, line, offset);
  if (!match) return null;
  const { quote = "", value = "" } = match.groups ?? {};
  return {
    text: quoted ? value : value.replace(CLOSING_PUNCTUATION, ""),
    start: offset + quote.length,
    quoted: quoted !== null,
    next: offset + match[0].length,
  };
}

function isSecret(kind: string, { text, quoted }: Value, sign: string): boolean {
  if (text.length < (kind === "password" ? SHORTEST_PASSWORD : SHORTEST_KEY) || isPlaceholder(text)) return false;
  // People choose passwords, so a plain word counts, but only where it cannot be prose or code.
  const isLiteral = quoted || sign === "=";
  if (!isLiteral && FIELD_ACCESS.test(text)) return false;
  if (kind === "password") return isLiteral || looksGenerated(text);
  if (text.includes(" ") || ACCESS_KEY_ID.test(text)) return false;
  return looksGenerated(text) || (kind === "secret" && sign === "=");
}
