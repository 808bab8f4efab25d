import { NeedleFinder, type NeedleSet } from "../needles.ts";
import { AFTER_PROGRAM, PASSWORD_FLAGS, PROGRAM } from "./command-lines.ts";
import { COLOURS } from "./links.ts";
import { TOKEN_SAMPLES } from "./tokens.ts";

/** How the names that can draw a warning end. */
// Sample: db_password   AWS_SECRET_ACCESS_KEY   clientSecret
const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)?|pwd|secret(?:_?(?:string|value))?|token|key(?:[_-]data)?|auth|authorization)(?:_wo)?/
    .source;
// Sample: from within the name, `db_password = `   `"SessionToken":`   `Authorization: `   `--token `
const REST_OF_NAME = new RegExp(
  String.raw`.[\w-]{1,14}?(?<=${SECRET_NAME})(?:[\\"'\]]{0,8}${COLOURS}[ \t]{0,64}[=:>]|[\\"']{1,8}(?:,| value)|\(["\\]|&quot;| (?<=[ "']-[\w-]{1,40} ))`,
);

/** What can stand before the `key` of a secret's name: the end of a word such as `access`, and perhaps a separator. */
const BEFORE_KEY = "et ss pi pp nt te er ry ed se on ns ng th ge in"
  .split(" ")
  .flatMap((end) => [end, `${end.at(-1)}_`, `${end.at(-1)}-`]);
const BEFORE_PWD = " _;.{(\"'bnrt";
const AFTER_NAME = " \t=:>\"'\\]&_\x1b";
const IN_TOKEN = "abcdefghijklmnopqrstuvwxyz0123456789_-";
// Sample: the `.` of hvs.
const REGEX_SIGN = /[.?]/g;

/** A needle of four characters would make the search of every byte slower, so it becomes one for each fifth. */
function lengthen(needle: string, next: string): string[] {
  return needle.length > 4 ? [needle] : [...next].map((character) => needle + character);
}

/**
 * Something that each secret's line holds, and few other lines do. Every byte of every log is searched for the needles,
 * whatever their case, and a pattern confirms each one on the spot.
 */
const HINTS: readonly { needles: readonly string[]; confirm: RegExp }[] = [
  {
    needles: [
      "sswor",
      "asswd",
      "sphra",
      "pass",
      ...[...BEFORE_PWD].map((before) => `${before}pwd`),
      "secret",
      "token",
      "rization",
      "_auth",
      '"auth',
    ].flatMap((needle) => lengthen(needle, AFTER_NAME)),
    confirm: REST_OF_NAME,
  },
  { needles: [...BEFORE_KEY.map((before) => `${before}key`), "key-data", "key_data"], confirm: REST_OF_NAME },
  // Sample: BEGIN RSA PRIVATE KEY
  { needles: ["e key"], confirm: /(?<=PRIVAT)E KEY/ },
  {
    needles: TOKEN_SAMPLES.flatMap((sample) => lengthen(sample.toLowerCase(), IN_TOKEN)),
    confirm: new RegExp(`(?:${TOKEN_SAMPLES.join("|").replace(REGEX_SIGN, "\\$&")})[\\w+/.~|%:=-]{8}`),
  },
  // Sample: mysql -h db -pPASSWORD
  {
    needles: Object.keys(PASSWORD_FLAGS).flatMap((program) => lengthen(program, " .\\\"'")),
    confirm: new RegExp(String.raw`\b(?:${PROGRAM})${AFTER_PROGRAM}[\\"', ]{1,8}(?:-|[^\n]{1,200}?[ "']-)`),
  },
  // Sample: -u deploy:PASSWORD, on a line of its own
  { needles: [...lengthen(" -u ", `${IN_TOKEN}"'`), "--user"], confirm: /(?: -u |--user[ =])[^\s:]{1,128}:/ },
];

export const SECRET_NEEDLES: NeedleSet = { needles: HINTS.flatMap(({ needles }) => needles), ignoresCase: true };
const CONFIRM = new RegExp([...new Set(HINTS.map(({ confirm }) => confirm.source))].join("|"), "iy");

// Sample: postgres://admin:PASSWORD@db   app:PASSWORD@tcp(db), but not C:/go/pkg/mod/acme@v1.2.0
const AFTER_PASSWORD = /@(?!v\d+\.\d)(?<=:[^\s"@]{0,512}@)/y;
// Sample: abc8Q~…, an Azure client secret
const CLIENT_SECRET_MARK = /(?<=\dQ)~/y;

let finder: NeedleFinder<[NeedleSet]> | undefined;

/** The offsets of `SECRET_NEEDLES`, for a text that is searched for nothing else. */
export function findSecretNeedles(text: string): number[] {
  finder ??= new NeedleFinder(SECRET_NEEDLES);
  return finder.find(text)[0];
}

/** The start and end of each line that may hold a secret, in order. `hits` are the offsets of `SECRET_NEEDLES`. */
export function candidateLines(text: string, hits: readonly number[]): [start: number, end: number][] {
  const lines = new Map<number, number>();
  /** Returns the offset up to which the text is dealt with. */
  const check = (confirm: RegExp, at: number): number => {
    confirm.lastIndex = at;
    if (!confirm.test(text)) return at;
    const newline = text.indexOf("\n", at);
    const end = newline === -1 ? text.length : newline;
    lines.set(text.lastIndexOf("\n", at) + 1, end);
    return end;
  };

  let done = 0;
  for (const at of hits) if (at >= done) done = check(CONFIRM, at);
  for (let at = text.indexOf("@"); at !== -1; at = text.indexOf("@", at + 1)) {
    // Every line of a provider's log has fields such as `@caller=`, and every JSON record has `"@level"`.
    if (text[at - 1] !== " " && text[at - 1] !== '"') at = check(AFTER_PASSWORD, at);
  }
  for (let at = text.indexOf("~", 1); at !== -1; at = text.indexOf("~", at + 1)) at = check(CLIENT_SECRET_MARK, at);
  return [...lines].sort(([a], [b]) => a - b);
}
