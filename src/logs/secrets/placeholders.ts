// Tells a credential from what stands in its place in logs and bug reports.
import type { SecretName } from "./names.ts";
import { hasRandomPiece, isUnlikeWords } from "./randomness.ts";

// Sample: <sensitive>   <your password>   a value cut at a space, as `(sensitive` or `{0xc000123456`
const BRACKETED =
  /^(?:<\D*>$|&lt;|\\u003c|[[{]\\?["']|[<([{][A-Za-z_*&[\](){}.:, -]*0x|\{(?:\w*|\w+[.[(][\w.[\]()'"]+)\}$)/;
// Sample: $TOKEN   $(cat   %s   %TOKEN%
const VARIABLE =
  /^(?:\$(?:[A-Z_\d]+|[a-z]+_\w+|[a-z]+\.[\w.]+|pass(?:word)?|token|secret|\([\w./-]+(?:[ )].*)?|env:.*)|%[+#]?[a-z](?:\W.*)?|%!\w\(.*|%\(\w+\)?s?|%\w+%)$/;
// Sample: ${var.password}   {{ password }}   #{password}
const INTERPOLATION = /[$#]\{[\w.-]{0,80}(?:[}[(: ]|$)|\{\{(?:[ .]|\w{0,80}(?:[}. ]|$))/;
// Sample: ghp_xxxxxxxxxxxx   ********
const MASKED = /\*{3}|x{5}|X{5}|•|#{4}|0{12}|^(?:[^\p{L}\d]+|x+|X+)$/u;
// Sample: REDACTED   your-api-key   [PROTECTED]   password
const STAND_IN =
  /redact|sensitive|placeholder|scrubbed|censored|obfuscated|^your[a-z_ -]*(?:password|key|token|secret)$|[_ -]here$|^\W?(?:pass(?:word|wd)?|pwd|token|api[_-]?key|removed|hidden|masked|omitted|filtered|protected|snip(?:ped)?|known after apply|not (?:set|shown)|object object)\W?$/i;
// Sample: null   true   required   the `YES` of MySQL's (using password: YES)
const KEYWORD =
  /^(?:null|nil|none|true|false|yes|off|undefined|unknown|unset|empty|required|optional|computed|enabled|disabled|include|same-origin|n\/a)$/i;
// Sample: var.db_password   random_password.db.result   0xc000123456   arn:aws:secretsmanager:…   /run/secrets/db
const REFERENCE =
  /^(?:(?:var|local|module|data|each|ephemeral|cty|tftypes|types|basetypes|secrets|env|process)\.|[a-z\d]+_\w+\.[\w-]+[.[]|0x[\dA-Fa-f]+$|arn:|projects\/|https?:\/\/|~?\.{0,2}\/[a-z.]+(?:\/|$)|\/[A-Z][a-z]{3,12}\/|(?:~|\.{1,2})[\\/]|~$|[A-Z]:[\\/]|&[a-z]+\.)|\.(?:pem|key|json|txt|p12)$/;
// Sample: GITHUB_TOKEN
const VARIABLE_NAME = /^(?:[A-Z]+_)+(?:PASS|PASSWORD|PWD|TOKEN|SECRET|KEY)$/;
// Sample: The password for the user   This field is required   can't be blank
const DESCRIPTION =
  /^(?=.* )(?=.*\b(?:(?:the|your|a|enter) (?:password|token|secret|field)|(?:password|token|secret|field) (?:is|for|of|to|used)|is (?:required|invalid|missing|too)|(?:must|should|cannot|can't|not) (?:be|not|have|contain|match))\b)/i;
// Sample: (*string)(0xc000123456)   ${aws_kms_key.x7k2p9qz.id}   $PGPASSWD   {"id":"x7k2p9qz"}
const NAMES_SOMETHING = /0x[\da-f]{6}|\$\{\w+\.|^[$%{]+[A-Z_]+[%}]*$|^[[{]\\?["']/;
// Sample: self.password   resp2.token   args.db_pass
const FIELD_ACCESS =
  /^[&*$]?(?:(?:self|this|args|opts|options|config|cfg|conf|settings|req|request|os)(?:\.|->)[A-Za-z_]|[A-Za-z_][\w.]{0,60}\.\w{0,40}(?:[pP]ass|[pP]wd|[tT]oken|[sS]ecret|[kK]ey|PASS|TOKEN|SECRET|KEY)[A-Za-z_]*$)/;
// Sample: hash(salt   cookie@entry=0x0   os.Getenv(   parts[1   $password   (*string)(nil
const EXPRESSION =
  /^(?:[&*]?(?:[a-z_]|[A-Z]\w*\.)[A-Za-z_.:]*!?[([](?:[\w.,*&$([ ]|[)\]](?!\w))*\{?$|\w+@entry=|[\w.:]+[({[]$|\$[A-Za-z_]+$|\(\*\w|[([{]+$)/;
// Sample: str   String   Option<String>   &str   await
const TYPE_OR_KEYWORD =
  /^[&*~@]?(?:str|string|bytes?|int|bool(?:ean)?|char|[fiu](?:8|16|32|64)|const|mut|any|object|secretstr|secretstring|(?:option|vec|box|secret)<.*|(?:\w+::)+\w+|await|new|function|lambda|async)$/i;
// Sample: android.os.BinderProxy@226d1277   ActivityRecord{40713ce0   [C@1b6d3586
const JAVA_OBJECT = /^\[?[A-Za-z][\w.$]*[@{][\da-f]{5,8}(?: |$)/;
// Sample: AKIA and 16 more capitals, which name a key   AWS4-HMAC-SHA256   0.0407s   ID/20240102/us-east-1/sts/aws4_request
const NO_KEY = /^(?:A[KS]IA[A-Z\d]{12,20}$|[A-Z\d]+-HMAC-|-?\d+\.\d+(?: ?[a-z]{0,2}$|[,.]))|aws4_request/;
// Sample: 4921
const PIN = /^\d{4,8}$/;

const SHORTEST = { password: 3, key: 6, hint: 8 };

/** Whether a value could be the secret that a name speaks of. */
export function couldBeSecret({ strength, words }: SecretName, value: string): boolean {
  if (strength === "hint" && PIN.test(value)) return words.endsWith("pin") || words.endsWith("otp");
  if (value.length < SHORTEST[strength] || isPlaceholder(value)) return false;
  return strength === "password" || (!NO_KEY.test(value) && (strength === "key" || isUnlikeWords(value)));
}

/** Whether a value is a mask, a template, or a reference to a secret that is kept elsewhere. */
export function isPlaceholder(value: string): boolean {
  if ([MASKED, STAND_IN, KEYWORD, REFERENCE, VARIABLE_NAME, DESCRIPTION].some((form) => form.test(value))) return true;
  // A generated password can begin and end with any sign.
  return [BRACKETED, VARIABLE, INTERPOLATION].some((form) => form.test(value)) && !isRandomInside(value);
}

function isRandomInside(value: string): boolean {
  return !NAMES_SOMETHING.test(value) && hasRandomPiece(value);
}

/** Whether what stands without quotes is an expression, a type or an object's address. */
export function isCode(value: string): boolean {
  return [FIELD_ACCESS, EXPRESSION, TYPE_OR_KEYWORD, JAVA_OBJECT].some((form) => form.test(value));
}

/** Whether a value that has a token's shape was blanked out by hand. */
export function isMasked(value: string): boolean {
  return MASKED.test(value);
}
