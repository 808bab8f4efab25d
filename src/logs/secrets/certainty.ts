// Tells a credential that must be rotated from a value that is only hidden to be safe.
import { hasRandomPiece, isUnlikeWords, looksIssued } from "./randomness.ts";
import { matchAt, type Range, type SecretSpan, spanAtEnd } from "./span.ts";
import type { Assignment } from "./values.ts";

// Sample: postgres   admin123   P@ssw0rd   1234567
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|oracle|elastic|minio(?:admin)?|root|toor|admin|guest|user|dev|demo|default|docker|vagrant|qwerty|letmein|abc|p[a@]ss(?:w[o0]rd)?|)\d{0,9}!?$/i;
// Sample: my_db_password   test1234   abc...xyz   $adminPassword
const MADE_UP =
  /p[a@]ssw|pwd|pass\d*$|secret|token|test|example|sample|dummy|fake|change|foo|blah|blabla|12345|abcde|\.{3}|…|^\$[a-z]+$/i;
// Sample: sk-test-1234567890abcdef   eyJhbGciOi...
const MADE_UP_KEY = /example|sample|dummy|abcdef|^[a-z_-]{0,16}1234567|\.{3}|…/;
// Sample: the 40 characters of an AWS secret key, which can happen to read like words
const BASE64_KEY = /^(?=.*\d)(?=.*[A-Z])[A-Za-z\d+/]{40}$/;
// Sample: swordfish
const PLAIN_WORD = /^[A-Za-z]+$/;
// Sample: github_token   access_token   client_secret   api_key, but not branch_token or device_token
const CREDENTIAL_NAME =
  /(?:secret|key|auth|authorization|(?:^|access|auth|api|app|bearer|refresh|session|security|private|personal|secret|admin|root|bot|deploy|service|registry|github|gitlab|gh|vault|slack|npm|hf|[^_]_client)_?token)$/;
// Sample: ACME_TOKEN   TF_TOKEN_example_com
const VARIABLE_TOKEN = /^(?!.*[CX]SRF)[A-Z\d_]+_TOKEN(?:_[a-z_]+)?$/;
// Sample: db-creds-7f9c6b5d4k   prod/db   rds!db-3f2b8c1e   com.acme.app:7f3a91c2
const NAME_OF_SOMETHING = /^[a-z]{2,}(?:[-!/.:][a-z\d_]{1,12})+$/;
// Sample: password   db_passwd, but not pass or pw, which have other meanings
const PLAINLY_A_PASSWORD = /pass_?(?:word|wd|phrase)$/;
// Sample: what is around the value in -var db_password=swordfish, but not in connect(password=variable)
const AFTER_TIGHT_SIGN = /(?<=\w=)[^\s,)]{1,256}(?![^\s"';&])/y;

const SHORTEST_PASSWORD = 6;
const SHORTEST_WORD = 8;
const SHORTEST_KEY = 12;
/** How far from a password the settings that go with it may stand. */
const NEARBY = 600;

/** Whether part of an assignment is a credential beyond doubt. */
export function isCredential(assignment: Assignment, range: Range): boolean {
  const { text, name, link, value } = assignment;
  const secret = text.slice(range.start, range.end);
  if (link === "space") return false;
  if (name.strength !== "password") return isIssuedKey(assignment, secret);
  if (!isPrivatePassword(text, range)) return false;
  // Only quotes, or a field's end, say that several words belong together.
  if (value.form === "bare" && range.end > value.end) return text[range.end] === ";";
  if (link === "item") return hasRandomPiece(secret);
  if (isUnlikeWords(secret)) return true;
  // Plain words may be a variable or prose, unless both the name and the syntax leave no other reading.
  const isLiteral = value.form === "quoted" || matchAt(AFTER_TIGHT_SIGN, text, range.start) !== null;
  return isLiteral && PLAINLY_A_PASSWORD.test(name.words);
}

/** Whether a password is somebody's own. Those of manuals, examples and test set-ups leave nothing to rotate. */
function isPrivatePassword(text: string, { start, end }: Range): boolean {
  const value = text.slice(start, end);
  if (value.length < SHORTEST_PASSWORD || STOCK_PASSWORD.test(value)) return false;
  if (MADE_UP.test(value)) return false;
  if (!PLAIN_WORD.test(value) || hasRandomPiece(value)) return true;
  // A word that also names the user, the database or the product is the default of a quick start.
  const around = `${text.slice(Math.max(0, start - NEARBY), start)} ${text.slice(end, end + NEARBY)}`;
  return value.length >= SHORTEST_WORD && !around.toLowerCase().includes(value.toLowerCase());
}

/** The span of the password that a match ends with. It is sure if its place says so, and it is somebody's own. */
export function passwordAtEnd(kind: string, match: RegExpExecArray, value: string, isSure: boolean): SecretSpan {
  const span = spanAtEnd(kind, match, value);
  return { ...span, isSure: isSure && isPrivatePassword(match.input, span) };
}

/** Whether a key was typed as an example, or cut short before it was posted. */
export function isMadeUpKey(value: string): boolean {
  return MADE_UP_KEY.test(value);
}

/** Whether a token or key gives access to something. Programs also call their handles and cursors tokens. */
function isIssuedKey({ text, name }: Assignment, value: string): boolean {
  if (value.length < SHORTEST_KEY || isMadeUpKey(value) || NAME_OF_SOMETHING.test(value)) return false;
  // `openssl s_client` prints the Master-Key of a connection that is over.
  if (name.text === "Master-Key" || value.includes(" ") || !(looksIssued(value) || BASE64_KEY.test(value)))
    return false;
  // In a link, `auth` is a signature that opens one file for a while.
  if (name.words === "auth" && "?&;".includes(text[name.start - 1] ?? " ")) return false;
  return VARIABLE_TOKEN.test(name.text) || (name.strength === "key" && CREDENTIAL_NAME.test(name.words));
}
