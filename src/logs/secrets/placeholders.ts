// Tells a credential from what stands in its place in logs and bug reports.
import { hasRandomPiece } from "./randomness.ts";

// Sample: <sensitive>   (known after apply)   [redacted]   a value cut at a space, as `(sensitive` or `{0xc000123456`
const BRACKETED =
  /^(?:<.*>$|\(.*\)$|\[.*\]$|\{.*\}$|&lt;|\\u003c|[[{]\\?["']|[<([{][A-Za-z_*&[\](){}.:, -]*(?:$|0x|\d+$))/;
// Sample: $TOKEN   $(cat   %s   %TOKEN%
const VARIABLE =
  /^(?:\$(?:[A-Za-z_]+|[A-Z_\d]+|[a-z]+_\w+|[a-z]+\.[\w.]+|\([\w./-]+(?:[ )].*)?|env:.*)|%[+#]?[a-z](?:\W.*)?|%!\w\(.*|%\(\w+\)?s?|%\w+%)$/;
// Sample: ${var.password}   {{ password }}   #{password}
const INTERPOLATION = /[$#]\{[\w.-]{0,80}(?:[}[(: ]|$)|\{\{(?:[ .]|\w{0,80}(?:[}. ]|$))/;
// Sample: golang
const SHORT_WORD = /^[a-z]{1,6}$/;
// Sample: postgres   admin123   P@ssw0rd
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|oracle|elastic|minio(?:admin)?|root|toor|admin|guest|user|test(?:ing)?|dev|demo|default|docker|vagrant|example|secret|mysecretpassword|p[a@]ss(?:w[o0]rd)?|.{1,3}|(?=123))(?:1|12|123|1234|12345|123456|12345678)?!?$/i;
// Sample: ghp_xxxxxxxxxxxx   ********   abc...xyz
const MASKED = /\*{3}|x{5}|X{5}|\.{3}|…|•|#{4}|0{12}|^(?:\W+|x+|X+)$/;
// Sample: REDACTED   your-api-key   my_password   changeme
const STAND_IN =
  /redact|sensitive|placeholder|scrubbed|censored|obfuscated|change[_-]?(?:me|it)|replace[_-]?me|^(?:your|insert|enter)[a-z_ -]+$|[_ -]here$|^(?:(?:my|some|the|an?|test|fake|dummy|example|sample|db|admin|client|api|access|auth|secret|key|token|pass|password|passwd|pwd|value|string|foo|bar|baz|removed|hidden|masked|omitted|snip|snipped|todo|nothing|something|whatever|blah)[_ .-]?){1,4}$/i;
// Sample: null   true   required
const KEYWORD =
  /^(?:null|nil|none|true|false|undefined|unknown|empty|required|optional|computed|enabled|disabled|n\/a)$/i;
// Sample: var.db_password   random_password.db.result   os.Getenv(   0xc000123456   arn:aws:secretsmanager:…
const REFERENCE =
  /^(?:(?:var|local|module|data|each|self|ephemeral|cty|tftypes|types|basetypes|secrets|env|process)\.|[a-z\d]+_\w+\.[\w-]+[.[]|[A-Za-z_][\w.:]*[({[](?:$|[a-z_"')\]}]+(?:[.()\]}]|$))|0x[\dA-Fa-f]+$|arn:|projects\/|https?:\/\/|~?\.{0,2}\/[a-z.]+\/|\.{1,2}\/|[A-Z]:\\|&[a-z]+\.)|\.(?:pem|key|json|txt|p12)$/;
// Sample: GITHUB_TOKEN
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)+$/;
// Sample: The password must not be empty
const SENTENCE = /(?:^| )(?:the|is|to|for|of|must|not|be|or|and)(?: |$)/i;
// Sample: (*string)(0xc000123456)   ${aws_kms_key.x7k2p9qz.id}   $PGPASSWD   {"id":"x7k2p9qz"}
const NAMES_SOMETHING = /0x[\da-f]{6}|\$\{\w+\.|^[$%{]+[A-Z_]+[%}]*$|^[[{]\\?["']/;
// Sample: hunter2
const LETTER_AND_DIGIT = /[A-Za-z]\d|\d[A-Za-z]|[A-Za-z][!@#$%^&*+]/;
// Sample: kXbQwZpLmNvRtYs
const MANY_CASE_CHANGES = /(?:[a-z][A-Z]{1,3}[a-z]?){4}/;

/** Whether a value is a mask, a template, or a reference to a secret that is kept elsewhere. */
export function isPlaceholder(value: string): boolean {
  if ([MASKED, STAND_IN, KEYWORD, REFERENCE, VARIABLE_NAME].some((form) => form.test(value))) return true;
  // A generated password can begin and end with any sign.
  return [BRACKETED, VARIABLE, INTERPOLATION, SENTENCE].some((form) => form.test(value)) && !isRandomInside(value);
}

function isRandomInside(value: string): boolean {
  return !NAMES_SOMETHING.test(value) && hasRandomPiece(value);
}

/** Whether a password is one that manuals and test set-ups use, so that there is nothing to rotate. */
export function isStockPassword(value: string): boolean {
  return STOCK_PASSWORD.test(value) || SHORT_WORD.test(value);
}

/** Whether a value is unlike a word, which is all there is to go on where prose could stand. */
export function looksGenerated(value: string): boolean {
  return LETTER_AND_DIGIT.test(value) || MANY_CASE_CHANGES.test(value);
}

/** Whether a value that has a token's shape was blanked out by hand. */
export function isMasked(value: string): boolean {
  return MASKED.test(value);
}
