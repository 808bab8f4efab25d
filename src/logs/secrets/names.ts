// Reads a name word by word, to tell whether it says that its value is secret.
import { allMatches, matchAt, type Range } from "./span.ts";

/**
 * How much a name gives away. Anything given to a `password` or a `key` is hidden. A `hint` is a name such as
 * `session` or `token_prod`, whose value is hidden only if it is unlike a word.
 */
export type Strength = "password" | "key" | "hint";

export interface SecretName extends Range {
  text: string;
  /** In small letters, joined by `_`, and without an ending such as `_value`. */
  words: string;
  strength: Strength;
}

// Sample: the `PASS` of DBPASS
const STEM = /pass|pw|ps[wk]|secret|token|key|auth|cred|cookie|sess|sid\b|salt|pin\b|otp\b|identified/gi;
// Sample: the `AWS_SESSION_` of AWS_SESSION_TOKEN, without the `n` of a `\n` or the `26` of a `%26` before it
const NAME_START = /(?<=(?<start>(?<!\\(?=[ntru])|\\u\w{0,3}|%(?=[2-7])|%[2-7])[\w.-]{0,64}))/y;
// Sample: the `WORD_2` of PASSWORD_2, without the `-` of `->`
const NAME_REST = /(?:\w|[.-](?=\w)){0,64}/y;
// Sample: db, Pwd, API and Key in dbPwd and APIKey
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
// Sample: the `_confirmation` of password_confirmation   the `_base` of secret_key_base
const SAME_THING =
  /(?:_(?:value|val|string|str|text|plain|plaintext|raw|bytes|data|b|base|hex|enc|encoded|encrypted|hash|wo|confirm|confirmation|again|repeat|old|new))+$/;
// Sample: db_password   dbpass   mysql_pwd   rootpw
const PASSWORD = /(?:pass(?:_?(?:words?|phrase|code)|wd|w)?|pwd|pswd?|pword|psk|(?:^|_|db|root|bind|user|admin)pw)$/;
// Sample: bypass   render_pass   clang's -Rpass
const OTHER_PASS =
  /(?:^|_)(?:by|(?:en)?com|sur|tres|over|under|multi|sub|low|high|band|render|compute|forward|backward|first|second|last|single|one|two|next|lint|function|module|opt|optimization|compiler|should|must|run|num|ask|get|r)_?pass$/;
// Sample: client_secret   github_token   apikey   basic_auth
const KEY =
  /(?:secrets?|token|credentials?|creds|(?:^|_|basic)auth|authorization|cookies?|(?:secret|access|api|app|application|account|private|priv|client|consumer|master|shared|licen[cs]e|subscription|functions?|encryption|signing|auth|storage|admin|service|session|hmac|aes|jwt|ssh|deploy)_?keys?)$/;
// Sample: next_token   client_request_token   eos_token
const OTHER_TOKEN =
  /(?:next|page|continuation|pagination|idempotency|request|creation|sync|change|lock|skip|cancell?ation|paging|forward|backward|prev(?:ious)?|start(?:ing)?|continue|resum(?:e|ption)|cursor|marker|scroll|sequence|delta|consistency|concurrency|version|public_?key|(?:^|_)(?:[be]os|pad|unk|sep|cls|mask|stop|end|per|image|first|last|decoded))_?token$/;
// Sample: jsessionid   connect_sid   primary_key   card_pin
const HINT = /(?:sess(?:ion)?(?:_?id)?|(?:^|_)(?:sid|salt|pin|otp|(?:primary|secondary)_?key))$/;
// Sample: STRIPE_KEY
const VARIABLE_KEY = /^[A-Z\d_]+_KEY$/;
// Sample: the `password` of password_for_admin
const INNER_WORD = /(?:^|_)(?:(?<password>password|passwd|pwd|passphrase)|secret|token|api_?key)_/;
// Sample: the `_length` of password_length
const ABOUT_A_SECRET =
  /_(?:ids?|names?|arn|ref|file|filename|path|dir|ur[il]|endpoint|type|kind|len|length|size|count|index|idx|min|max|limit|policy|version|field|param|header|prefix|env|var|label|prompt|hint|message|msg|error|exception|class|provider|manager|service|store|stream|parser|tree|encoder|encryption|algorithm|method|mode|format|pattern|regex|required|enabled|reset|authentication|auth|expiry|expires|expiration|time|timeout|ttl|age|at|date|command|cmd|source|test|t)(?:_|$)/;
// Sample: the `?` before the `key` of /maps?key=…
const IN_QUERY = /[?&]/;

/** Finds each name that may be a secret's, whatever follows it. */
export function findSecretNames(text: string): SecretName[] {
  const names: SecretName[] = [];
  let end = 0;
  for (const { index } of allMatches(STEM, text)) {
    if (index < end) continue;
    const start = index - (matchAt(NAME_START, text, index)?.groups?.start?.length ?? 0);
    end = index + (matchAt(NAME_REST, text, index)?.[0].length ?? 0);
    const name = text.slice(start, end);
    const words = wordsOf(name);
    const strength = words === "key" && IN_QUERY.test(text.charAt(start - 1)) ? "hint" : strengthOf(name, words);
    if (strength) names.push({ start, end, text: name, words, strength });
  }
  return names;
}

function wordsOf(name: string): string {
  return (name.match(WORD) ?? []).join("_").toLowerCase().replace(SAME_THING, "");
}

function strengthOf(name: string, words: string): Strength | null {
  // SQL says IDENTIFIED BY 'hunter2'.
  if (PASSWORD.test(words) || words === "identified") return OTHER_PASS.test(words) ? null : "password";
  if (KEY.test(words)) return OTHER_TOKEN.test(words) ? null : "key";
  if (HINT.test(words) || VARIABLE_KEY.test(name)) return "hint";
  // In random_password.db and token.go, the secret's word belongs to something else.
  const own = wordsOf(name.slice(name.lastIndexOf(".") + 1));
  const inner = INNER_WORD.exec(own);
  if (!inner || ABOUT_A_SECRET.test(own.slice(inner.index))) return null;
  return inner.groups?.password ? "password" : "hint";
}
