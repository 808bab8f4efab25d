import { NeedleFinder } from "../needles.ts";
import { COLOURS, SECRET_NAME } from "./assignments.ts";

// Sample: from within the name, `db_password = `   `"SessionToken":`   `Authorization: `   `--token `
const REST_OF_NAME = new RegExp(
  String.raw`.\w{1,14}?(?<=${SECRET_NAME}|authorization)(?:[\\"'\]]{0,8}${COLOURS}[ \t]{0,64}[=:>]|&quot;| (?<=[ "']-[\w-]{1,40} ))`,
);

/** What can stand before the `key` of a secret's name: a separator, or the last letter of a word such as `access`. */
const BEFORE_KEY = [..."_-tsiperydn"];

/**
 * Something that each secret's line holds, and few other lines do. Every byte of every log is searched for the needles,
 * whatever their case, and a pattern confirms each one on the spot.
 */
const HINTS: readonly { needles: readonly string[]; confirm: RegExp }[] = [
  {
    needles: ["sswor", "sswd", "sphra", "_pass", ";pass", "_pwd", ";pwd", "secret", "oken", "rization"],
    confirm: REST_OF_NAME,
  },
  { needles: BEFORE_KEY.map((before) => `${before}key`), confirm: REST_OF_NAME },
  // Sample: Bearer 8f3kQ…   BEGIN RSA PRIVATE KEY   &sig=Zm9v…
  { needles: ["bearer ", " key", "sig="], confirm: /bearer |(?<=PRIVATE) KEY|sig=/ },
  // Sample: ghp_16C7e42F…   github_pat_11AB…   glpat-Kx3vQ9…
  { needles: ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "b_pat_", "glpat-"], confirm: /gh[pousr]_\w{30}|b_pat_|glpat-/ },
  // Sample: hvs.CAESIJ…   Zq8LkP2mWx7RtA.atlasv1.yz3Kf…
  { needles: ["hvs.", "hvb.", "hvr.", "lasv1."], confirm: /hv[sbr]\.|(?<=\.at)lasv1\./ },
  // Sample: eyJhbGci….eyJzdWIi…   IQoJb3JpZ2lu…   FwoGZXIvYXdz…
  { needles: [".eyj", "qojb3", "gzxivyxdz"], confirm: /\.eyJ|QoJb3|GZXIvYXdz/ },
  // Sample: AIzaSyD…   ya29.a0AfH6…   xoxb-2048-…
  { needles: ["zasy", "ya29.", ...[..."abeprs"].map((kind) => `xox${kind}-`)], confirm: /zaSy|ya29|xox[a-z]-/ },
];

const NEEDLES = new NeedleFinder(
  HINTS.flatMap(({ needles }) => needles),
  { ignoreCase: true },
);
const CONFIRM = new RegExp([...new Set(HINTS.map(({ confirm }) => confirm.source))].join("|"), "iy");

// Sample: postgres://admin:PASSWORD@db
const AFTER_URL_PASSWORD = /(?<=:\/\/[^\s/"]{3,400})@/y;

/** The start and end of each line that may hold a secret, in order. */
export function candidateLines(text: string): [start: number, end: number][] {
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
  for (const at of NEEDLES.find(text)) if (at >= done) done = check(CONFIRM, at);
  for (let at = text.indexOf("@"); at !== -1; at = text.indexOf("@", at + 1)) {
    // Every line of a provider's log has fields such as `@caller=`, and every JSON record has `"@level"`.
    if (text[at - 1] !== " " && text[at - 1] !== '"') at = check(AFTER_URL_PASSWORD, at);
  }
  return [...lines].sort(([a], [b]) => a - b);
}
