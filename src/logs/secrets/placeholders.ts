// Tells a credential from what stands in its place in logs and bug reports.

// Sample: ${var.password}   <sensitive>   (known after apply)   %s   [redacted]   $TOKEN
const TEMPLATE = /^(?:[<([{]|\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+$|\$env:|%[a-z+#!(]|%\w+%$|&lt;|\\u003c|#\{)|\$\{|\{\{/;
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
  /^(?:(?:var|local|module|data|each|self|ephemeral|cty|tftypes|types|basetypes|secrets|env|process)\.|[a-z\d]+_\w+\.[\w-]+[.[]|[A-Za-z_][\w.:]*[({[](?:$|[a-z_"')\]}]+(?:[.()\]}]|$))|0x[\da-f]+$|arn:|projects\/|https?:\/\/|~?\.{0,2}\/[a-z.]+\/|\.{1,2}\/|[A-Z]:\\|&[a-z]+\.)|\.(?:pem|key|json|txt|p12)$/;
// Sample: GITHUB_TOKEN
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)+$/;
// Sample: The password must not be empty
const SENTENCE = /(?:^| )(?:the|is|to|for|of|must|not|be|or|and)(?: |$)/i;
// Sample: hunter2
const LETTER_AND_DIGIT = /[A-Za-z]\d|\d[A-Za-z]|[A-Za-z][!@#$%^&*+]/;
// Sample: kXbQwZpLmNvRtYs
const MANY_CASE_CHANGES = /(?:[a-z][A-Z]{1,3}[a-z]?){4}/;

/** Whether a value is a mask, a template, or a reference to a secret that is kept elsewhere. */
export function isPlaceholder(value: string): boolean {
  return [TEMPLATE, MASKED, STAND_IN, KEYWORD, REFERENCE, VARIABLE_NAME, SENTENCE].some((form) => form.test(value));
}

/** Whether a value is unlike a word, which is all there is to go on where prose could stand. */
export function looksGenerated(value: string): boolean {
  return LETTER_AND_DIGIT.test(value) || MANY_CASE_CHANGES.test(value);
}

/** Whether a value that has a token's shape was blanked out by hand. */
export function isMasked(value: string): boolean {
  return MASKED.test(value);
}
