// Finds where a value starts and ends, inside whatever a language prints around it.
import { COLOURS, GAP, type Link, QUOTE } from "./links.ts";
import type { SecretName } from "./names.ts";
import { matchAt, type Range } from "./span.ts";

export interface Value extends Range {
  text: string;
  /** A `bare` value has no mark at its end, so `text` is only its first word. */
  form: "quoted" | "enclosed" | "bare";
  /** What stands between the link and the value, such as `Some(`. */
  wrappers: string;
  /** Where the text goes on, after any closing quote. */
  next: number;
}

/** A name and one of its values, in the text that holds them. */
export interface Assignment {
  text: string;
  name: SecretName;
  link: Link;
  value: Value;
}

const MOST_WRAPPERS = 8;
const MOST_VALUES = 8;
const LONGEST_STRING = 4096;

// Sample: `value: ` of Secret { value: "…" }   `"S":` of {"S": "…"}
const INNER_FIELD = `${QUOTE}?_?(?:(?:secret_?)?value|val|inner(?:_secret)?|data|raw|text|string|str|default|[sv0])${QUOTE}? ?[:=] ?`;
// Sample: the `"type":"string",` of {"type":"string","value":"…"}
const DESCRIPTIVE_FIELD = String.raw`${QUOTE}?(?:type|sensitive)${QUOTE}?: ?${QUOTE}?\w{1,20}${QUOTE}?,${GAP}`;
// Sample: Some(   Optional[   Secret { value:    new String(   []byte(   (*string)(   string(6)    <SecretStr
const WRAPPER = new RegExp(
  String.raw`\(\*?string\)\(?|(?:string\(\d{1,4}\)|\(len=\d{1,4}\)|new|!!\w{1,8}|<[\w.:]{1,40}) |\[String: |<<(?=")|` +
    String.raw`(?:[&*]|\[\])?(?:[a-z_][\w.:]{0,60}(?:<[\w:<>, ]{1,40}>)?(?:!| (?=\{))?)?[([{]${GAP}(?:(?:${DESCRIPTIVE_FIELD}){0,2}${INNER_FIELD})?`,
  "iy",
);
// Sample: os.getenv(   config.get(   file(   the `form[` of request.form['password']
const LOOK_UP =
  /(?:(?:^|[._:])(?:get|read|load|fetch|find|ask|pop|look_?up|require|input|prompt|open|import|ref|var)|[eE]nv|[fF]ile)\w*[([]|(?:^|\.)[a-z_]\w*\[|^ENV\[/;
// Sample: the `b"` of b"hunter2"   r#"   """
const OPENING_QUOTE = new RegExp(`(?:[bBuUfFrRLN@$]{1,2}#{0,2})?(?<quote>"""|'''|${QUOTE})`, "y");
// Sample: what follows the last quote of ask("Password: ") or of "password=" + password
const AFTER_A_STRING = /[)\]},;]{1,4}(?:\s|$)|,["']|["']?\s|\+ |\+[\w.]+[+);]|\.format\(|$/y;
// Sample: the end of a line from Unix or Windows
const LINE_END = /[\r\n]/;
// Sample: the `correct horse` of {correct horse}, where ODBC doubles a brace to escape it
const ENCLOSED: Readonly<Record<string, RegExp>> = {
  "{": /(?:[^{}\r\n]|\{(?!\{)|\}\}(?=[^\s{}]{0,64}\w\};?)){1,256}?(?= \w{1,40}:\S|\}(?!\}[^\s{}]{0,64}\w\}))/y,
  "[": /[^[\]\r\n]{1,4096}(?=\])/y,
  "(": /[^()\r\n]{1,256}(?=\))/y,
};
// Sample: the `[` of Optional[
const LAST_BRACKET = /[([{](?=[^([{]*$)/;
// Sample: the `user:` of { user: 'app' }, whose own names say what in it is secret
const STRUCTURE = new RegExp(String.raw`:?${QUOTE}?[\w-]{1,40}${QUOTE}? ?[:=]`, "y");
// Sample: the `;password={` of a JDBC or ODBC address, whose braces may hold any sign
const IN_DSN_BRACES = /(?<=; ?\w{1,20}=\{)/y;
// Sample: hunter2, up to a space, a quote or the next field
const BARE_WORD =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code ends a value.
  /(?:(?!&quot;|%26\w{1,40}%3D)[^\s"'`<>\\,;&\x1b]|(?<=\w)['<>](?!\w{1,8}>)(?=\w)|\\(?![nrtux"'\\/])|[,;&](?![\w.-]{1,40}(?: \w{1,20}){0,2}=|\w{1,40}:|amp;|quot;|[\s"']|$)){1,4096}/y;
// Sample: the `)` of (token=abc123)
const CLOSING_PUNCTUATION = /[)\]}.:]{1,4}$/;
// Sample: the `|` and the next line's indent, before a block of YAML
const BLOCK_START = /[|>][+-]?\r?\n[ \t]{1,64}/y;
// Sample: the line's end between "password": and its quoted value
const LINE_BREAK = new RegExp(String.raw`\r?\n[ \t]{1,64}(?=string\(|${QUOTE}[^\r\n:]{1,256}(?:[\r\n]|$))`, "y");
// Sample: the ` -> ` of "old" -> "new"
const CHANGE_ARROW = new RegExp(` ${COLOURS}[=-]>${COLOURS} ${COLOURS}`, "y");
// Sample: the `, ` of ('app', 'hunter2')
const NEXT_IN_LIST = new RegExp(String.raw`,${GAP}(?=\w?${QUOTE})`, "y");
// Sample: the text of <password>correct horse</password>
const TAG_TEXT = /(?<indent>\s{0,80})(?<value>[^<\s][^<\r\n]{0,4096}?)(?=\]\]>|\s{0,80}<\/)/y;
// Sample: the `t's` of 'it's me'
const LETTERS_AROUND = /^[a-z]'[a-z]$/i;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { "“": "”", "‘": "’" };

/** The values at an offset: one, the two sides of a change, or the strings of a list. */
export function readValues(text: string, offset: number): Value[] {
  const values: Value[] = [];
  let value = readValue(
    text,
    offset + ((matchAt(BLOCK_START, text, offset) ?? matchAt(LINE_BREAK, text, offset))?.[0].length ?? 0),
  );
  const isList = value?.form === "quoted" && value.wrappers !== "";
  while (value && values.push(value) < MOST_VALUES) {
    const step = matchAt(CHANGE_ARROW, text, value.next) ?? (isList ? matchAt(NEXT_IN_LIST, text, value.next) : null);
    value = step && readValue(text, step.index + step[0].length);
  }
  return values;
}

export function readTagText(text: string, offset: number): Value[] {
  const { indent = "", value } = matchAt(TAG_TEXT, text, offset)?.groups ?? {};
  return value ? [toValue("quoted", value, offset + indent.length, "")] : [];
}

function readValue(text: string, offset: number): Value | null {
  let start = offset;
  for (let depth = 0; depth < MOST_WRAPPERS; depth++) {
    const wrapper = matchAt(WRAPPER, text, start)?.[0];
    if (!wrapper) break;
    start += wrapper.length;
  }
  const wrappers = text.slice(offset, start);
  const opening = matchAt(OPENING_QUOTE, text, start);
  if (wrappers && matchAt(STRUCTURE, text, start) && !matchAt(IN_DSN_BRACES, text, start)) return null;
  if (opening) return LOOK_UP.test(wrappers) ? null : readQuoted(text, opening, wrappers);
  const word = matchAt(BARE_WORD, text, offset)?.[0] ?? "";
  const inside = ENCLOSED[LAST_BRACKET.exec(wrappers)?.[0] ?? ""];
  const enclosed = inside && matchAt(inside, text, start)?.[0].trimEnd();
  const bare = word.replace(CLOSING_PUNCTUATION, "");
  // A generated password can hold brackets, and then goes on after them.
  if (enclosed && offset + bare.length <= start + enclosed.length)
    return LOOK_UP.test(wrappers) ? null : toValue("enclosed", enclosed, start, wrappers);
  return bare ? toValue("bare", bare, offset, "") : null;
}

/** A string that was cut short, as in a title, runs to the end of its line. */
function readQuoted(text: string, opening: RegExpExecArray, wrappers: string): Value | null {
  const start = opening.index + opening[0].length;
  const quote = opening.groups?.quote ?? "";
  if (!text.startsWith(quote, start) && matchAt(AFTER_A_STRING, text, start)) return null;
  const closing = CLOSING_QUOTES[quote] ?? quote;
  const rest = text.slice(start, start + LONGEST_STRING);
  let end = rest.indexOf(closing);
  while (end > 0 && isEscaped(rest, end, closing)) end = rest.indexOf(closing, end + 1);
  const [content = ""] = (end === -1 ? rest : rest.slice(0, end)).split(LINE_END, 1);
  const value = toValue("quoted", content, start, wrappers);
  return { ...value, next: value.end + closing.length };
}

function isEscaped(rest: string, at: number, quote: string): boolean {
  const isApostrophe = quote === "'" && LETTERS_AROUND.test(rest.slice(at - 1, at + 2));
  return isApostrophe || (rest[at - 1] === "\\" && (rest[at - 2] !== "\\" || quote.startsWith("\\")));
}

function toValue(form: Value["form"], text: string, start: number, wrappers: string): Value {
  const end = start + text.length;
  return { form, text, start, end, wrappers, next: end };
}
