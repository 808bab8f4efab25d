import { passwordAtEnd } from "./certainty.ts";
import { isPlaceholder } from "./placeholders.ts";
import { hasRandomPiece, looksGenerated } from "./randomness.ts";
import { allMatches, matchAt, type SecretSpan, spanAtEnd } from "./span.ts";

/** The short flag that takes a password, by the word that names the program. `login` serves az, docker, oc and helm. */
export const PASSWORD_FLAGS: Readonly<Record<string, string>> = {
  curl: "-u",
  mysql: "-p",
  mariadb: "-p",
  mongo: "-p",
  login: "-p",
  sshpass: "-p",
  sqlcmd: "-P",
  "redis-cli": "-a",
  ldapsearch: "-w",
};

export const PROGRAM = Object.keys(PASSWORD_FLAGS).join("|");
// Sample: the `dump` of mysqldump, before a space or the `",` of a list of arguments
export const AFTER_PROGRAM = /(?:dump|admin|import|export|restore|sh)?(?:\.exe)?(?=[\\"',]{0,4} )/.source;
// Sample: a program, the ` -p` after it, or the `&&` that ends its arguments
const LANDMARK = new RegExp(
  String.raw`\b(?<program>${PROGRAM})${AFTER_PROGRAM}|(?<=^|[\s"'])(?<flag>--(?:proxy-)?user\b|-[sSfkLv]{0,4}u|-[pPawU])|&&| \| |(?<!\\\r?)\n`,
  "g",
);
// Sample: hunter2   ='hunter 2'   ", "hunter2"
const ARGUMENT =
  /(?<gap>\\?["'],? ?(?=\\?["'])|=| {1,4})?(?:\\?(?<quote>["'])(?<quoted>[^\r\n]{1,256}?)(?=\\?\k<quote>)|(?<bare>[^\s"'`\\]{0,255}[^\s"'`\\\]),]))/y;
// Sample: 3306:3306   --verbose   /tmp/x
const OTHER_ARGUMENT = /^(?:[\d.]+:[\d:]+$|\d{1,5}$|--?[a-z-]+(?:=|$)|\/\/)/;

/** Finds passwords given to short flags, which mean a password only to certain programs. */
export function findArgumentSecrets(line: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let program = "";
  let done = 0;
  for (const landmark of allMatches(LANDMARK, line)) {
    if (landmark.index < done) continue;
    const { flag } = landmark.groups ?? {};
    if (!flag) {
      program = landmark.groups?.program ?? "";
      continue;
    }
    const takesUser = flag.endsWith("u") || flag.endsWith("user") || flag === "-U";
    if (!takesUser && PASSWORD_FLAGS[program] !== flag) continue;
    const match = matchAt(ARGUMENT, line, landmark.index + flag.length);
    if (!match) continue;
    done = match.index + match[0].length;
    const argument = match.groups?.quoted ?? match.groups?.bare ?? "";
    const span = takesUser ? userPassword(match, argument, program === "curl") : password(match, argument, program);
    if (span) spans.push(span);
  }
  return spans;
}

/** The password of `name:password`, or the key of `key:`. Without curl in sight, it may as well be `user:group`. */
function userPassword(match: RegExpExecArray, argument: string, isCurl: boolean): SecretSpan | null {
  const colon = argument.indexOf(":");
  if (colon === -1) return null;
  const [user, value] = [argument.slice(0, colon), argument.slice(colon + 1)];
  if (value === "" && hasRandomPiece(user)) return spanAtEnd("api-key", match, argument, isCurl);
  if (!value || isPlaceholder(value) || value.startsWith("//") || !(isCurl || hasRandomPiece(value))) return null;
  return passwordAtEnd("password", match, value, value !== user);
}

function password(match: RegExpExecArray, value: string, program: string): SecretSpan | null {
  if (isPlaceholder(value) || OTHER_ARGUMENT.test(value)) return null;
  // mysql takes what follows `-p ` for a database. The others take `-path` for another flag.
  const isUsualForm = (program === "mysql" || program === "mariadb") === !match.groups?.gap;
  if (!isUsualForm && !hasRandomPiece(value)) return null;
  return passwordAtEnd("password", match, value, program !== "login" || looksGenerated(value) || hasRandomPiece(value));
}
