// What ties a name to its value, in configuration, source code and the objects that programs print.
import type { SecretName } from "./names.ts";
import { matchAt } from "./span.ts";

/**
 * How sure it is that a value follows. After `assignment` anything is one. After `colon` and `space` it may be prose,
 * and after `code` only a quoted string is one. An `item` may be just the next name in a list.
 */
export type Link = "assignment" | "tag" | "colon" | "flag" | "space" | "code" | "item";

// Sample: the `ESC[0mESC[0m` after a name in a coloured plan
export const COLOURS = String.raw`(?:(?:\x1b|\\u001b)\[[\d;]{0,12}m){0,4}`;
// Sample: "   '   \\\"   &quot;   %22
export const QUOTE = String.raw`(?:\\{0,15}["'\x60]|&quot;|&#(?:39|34|x27);|%2[27]|\\u002[27]|[“”‘’])`;
// Sample: a line's end and the next one's indent, as they are or escaped
export const GAP = String.raw`(?:\s|\\{1,4}[nrt]){0,80}`;

// Sample: the `']` of environ['DB_PASSWORD']   the `**` of **Password**   the `":"Db":private]` of PHP
const CLOSE = String.raw`${QUOTE}?(?:(?::"?[\w\\]{1,60}"?){0,2}\]|\[\d{0,4}\]|\*\*|\?)?${COLOURS}`;
const BLANK = String.raw`[ \t]{0,64}`;
// Sample: `: Optional[str]`   `: &'static str`   `: str | None`   ` string`
const TYPE = String.raw`(?:: ?(?:&(?:'\w+ )?)?[A-Za-z][\w.]{0,40}(?:[[<][\w.,|&[\]<> ]{0,60}[\]>])?\??(?: \| \w{1,20}){0,3}| string)`;
// Sample: `, "value":`   ` Value=`   `, ParameterValue:`   `, "type": "SecureString", "value":`
const VALUE_FIELD = String.raw`(?:[,;]?${GAP}${QUOTE}?\w{1,20}${QUOTE}? ?[:=] ?${QUOTE}?\w{1,20}${QUOTE}?){0,2}?[,;]?${GAP}:?${QUOTE}?(?:[a-z]{1,12}[_:]?)?(?:val(?:ue)?|content|default)${QUOTE}?${BLANK}(?:=>|[:=])`;

// Sample: what is before the name in {"value": "…", "name": "DB_PASSWORD"}   <property value="…" name="password"/>
const VALUE_FIRST = new RegExp(
  String.raw`(?<=(?:[{(-]|<\w{1,20} )${GAP}${QUOTE}?value${QUOTE}? ?[:=] ?(?<rest>[^\s][^\n{}]{0,256}?(?:, ?|\s{1,64}|,\s{1,64})${QUOTE}?(?:name|key)${QUOTE}? ?[:=] ?${QUOTE}?))`,
  "iy",
);

function form(source: string): RegExp {
  return new RegExp(source + COLOURS, "iy");
}

/** The first that fits counts. */
const FORMS: readonly [Link, RegExp][] = [
  // Sample: the rest of {"name": "DB_PASSWORD", "value": …
  ["assignment", form(String.raw`(?=[\s\\"'\x60&,;])${QUOTE}?${VALUE_FIELD}${BLANK}`)],
  // Sample: the rest of <key>Password</key><string>…
  ["tag", form(String.raw`<\/[\w:]{1,20}>${GAP}<(?:[\w:]{0,20}value|string)>`)],
  // Sample: the rest of <password>…   <entry key="password">…   <Password type="text">…
  ["tag", form(String.raw`${QUOTE}?(?: [\w:]{1,20}="[^"\n]{0,200}"){0,3}>(?!>)(?<=<[^<>]{1,400}>)(?:<!\[CDATA\[)?`)],
  // Sample: the rest of password: str = "…"
  ["code", form(`${TYPE}(?: = |=(?=${QUOTE}))`)],
  // Sample: the rest of password == "…"   setPassword("…")   PHP's s:8:"password";s:6:"…"
  ["code", form(String.raw`${CLOSE} ?[=!]==? ?|(?=\()|";s:\d{1,4}:`)],
  // Sample: ` = `   `' => `   ` -> `   `%3D`
  ["assignment", form(String.raw`${CLOSE}${BLANK}(?:=>|=&gt;|[:?]?=|-> |%3D|\\u003d)${BLANK}`)],
  // Sample: `": `   `:**`   `%22%3A`
  ["colon", form(String.raw`${CLOSE}${BLANK}(?::(?!:)|%3A)(?:\*\* )?${BLANK}`)],
  // Sample: the rest of --password …   ["--password", "…"]   ENV DB_PASSWORD …   Go's {DB_PASSWORD …}
  [
    "flag",
    form(
      String.raw`(?<=(?:(?<![\w-])--?|\bENV |\{(?=\w{1,40}_))\w[\w.-]{0,80})(?:${QUOTE},${GAP}(?=\w?${QUOTE})| {1,4}(?!-))`,
    ),
  ],
  // Sample: the rest of ('password', '…')
  ["item", form(`${QUOTE}(?:>>)?,${GAP}`)],
  // Sample: the rest of password "…"   password is …   IDENTIFIED WITH sha256_password BY '…'
  ["space", form(String.raw`(?: (?:is|was|by):?)?[ \t]{1,64}`)],
];

/** Reads what stands beside a name, and says where its value would start. */
export function readLink(text: string, name: SecretName): { link: Link; valueStart: number } | null {
  const rest = matchAt(VALUE_FIRST, text, name.start)?.groups?.rest;
  if (rest) return { link: "assignment", valueStart: name.start - rest.length };
  for (const [link, pattern] of FORMS) {
    const match = matchAt(pattern, text, name.end);
    if (match) return { link, valueStart: name.end + match[0].length };
  }
  return null;
}
