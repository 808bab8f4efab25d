import { isPlaceholder, isStockPassword, looksGenerated } from "./placeholders.ts";
import { hasRandomPiece, looksIssued } from "./randomness.ts";
import { matchAt, type SecretSpan } from "./span.ts";

/** How the name of a secret ends. `secret_id` and `password_length` name something else. */
// Sample: db_password   AWS_SECRET_ACCESS_KEY   clientSecret
export const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|[_;](?:pass|pwd)|secret(?:_?(?:string|value))?|token|(?:secret|access|api|app|account|private|client|master|primary|secondary|shared|license|subscription|functions?|encryption|signing|auth|storage|admin)[_-]?key(?:[_-]data)?|(?<=["_])auth)(?:_wo)?/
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
  /(?:next|page|continuation|pagination|idempotency|request|client(?![_-])|creation|sync|change|lock|skip|email|cancell?ation|paging|forward|backward|prev(?:ious)?|start(?:ing)?|continue|resum(?:e|ption)|cursor|marker|scroll|sequence|delta|consistency|concurrency|version|public_?key|[cx]srf)[_-]?token$/;
// Sample: the `secret` of arn:aws:secretsmanager:us-east-1:123456789012:secret:db-x9Yz12
const IN_ARN = /(?<=\barn:aws[\w:/.!+@-]{1,200})/y;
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
// Sample: android.os.BinderProxy@226d1277   ActivityRecord{40713ce0
const JAVA_OBJECT = /^[A-Za-z][\w.$]*[@{][\da-f]{5,8}$/;
// Sample: the `(` of (hunter2   the `$` of $uperman, but not of $DB_PASS or $db_pass
const OPENING_SIGN = /^(?:[(<](?=[^)>]+$)|\$(?=[a-z][A-Za-z]+$))/;
// Sample: $adminPassword, which may be a variable
const DOLLAR_WORD = /^\$[A-Za-z]+$/;
// Sample: db-creds-7f9c6b5d4k   prod/db   rds!db-3f2b8c1e
const NAME_OF_SECRET = /^[a-z]{2,}(?:[-!/.][a-z\d_]{1,12})+$/;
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
    if (isUserName || !isAssignment(name, sign) || (sign === ":" && matchAt(IN_ARN, line, match.index))) continue;

    const kind = kindOf(name);
    let value = readValue(line, separator.index + separator[0].length);
    while (value) {
      const { text, start } = value;
      if (isSecret(kind, value, sign))
        spans.push({ kind, start, end: start + text.length, isSure: isSure(kind, text) });
      // A quoted value that is no secret itself may hold assignments, as JSON within JSON does.
      if (!value.quoted || spans.at(-1)?.start === value.start) NAME_END.lastIndex = value.next;
      value = matchAt(CHANGE_ARROW, line, value.next) ? readValue(line, CHANGE_ARROW.lastIndex) : null;
    }
  }
  return spans;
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
  return name.includes("key") ? "api-key" : "secret";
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

function isSure(kind: string, value: string): boolean {
  if (kind === "password") return hasRandomPiece(value) || !(isStockPassword(value) || DOLLAR_WORD.test(value));
  return kind.startsWith("aws-") || (looksIssued(value) && !(kind === "secret" && NAME_OF_SECRET.test(value)));
}

function isSecret(kind: string, { text, quoted }: Value, sign: string): boolean {
  if (text.length < (kind === "password" ? SHORTEST_PASSWORD : SHORTEST_KEY)) return false;
  // Within quotes a value is whole, so a sign that only opens it is part of it.
  if (isPlaceholder(quoted ? text.replace(OPENING_SIGN, "") : text)) return false;
  // People choose passwords, so a plain word counts, but only where it cannot be prose or code.
  const isLiteral = quoted || sign === "=";
  if (!isLiteral && FIELD_ACCESS.test(text)) return false;
  if (kind === "password") return isLiteral || looksGenerated(text) || hasRandomPiece(text);
  if (text.includes(" ") || ACCESS_KEY_ID.test(text) || JAVA_OBJECT.test(text)) return false;
  return looksGenerated(text) || (kind === "secret" && sign === "=");
}
