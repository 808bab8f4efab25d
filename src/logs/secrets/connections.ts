import { passwordAtEnd } from "./certainty.ts";
import { isPlaceholder } from "./placeholders.ts";
import { hasRandomPiece } from "./randomness.ts";
import { allMatches, type SecretSpan, spanAtEnd } from "./span.ts";

// Sample: the `@db` of …@db.example.com, but not what follows an image or a Go module
const AT_HOST = String.raw`(?=@(?!sha\d+:|v\d+\.\d|\w+\/[^\s@/]{0,64}@)(?<host>[\w[][\w.:-]{0,64}))`;
// Sample: postgres://admin:PASSWORD@db.example.com/app
const URL_PASSWORD = new RegExp(
  String.raw`:\/\/(?<user>[^\s/:"'<>[]{0,128}):(?<value>[^\s/"\\]{1,256}|(?:(?!:\/\/)[^\s"'\\@]){1,256}|(?!\d+ )[\w!.-]{1,32}(?: [\w!.-]{1,32}){1,7})${AT_HOST}`,
  "g",
);
// Sample: https://TOKEN@github.com/acme/app   https://TOKEN:x-oauth-basic@github.com
const URL_USER = /:\/\/(?<value>[\w.~%+=-]{16,512})(?=(?::(?:x-oauth-basic|x|X)?)?@(?<host>[\w.-]{1,128}))/g;
// Sample: app:PASSWORD@tcp(db:3306)/app   app:PASSWORD@/app
const DSN_PASSWORD =
  /:(?<=(?<user>[\w-]{1,32}):)(?!\/\/)(?<value>[^\s"]{1,128}|[\w!.-]{1,32}(?: [\w!.-]{1,32}){1,7})(?=@(?:(?:tcp[46]?|unix|cloudsql[\w-]{0,12}|(?=\([\w.-]{1,64}:\d))\((?<host>[\w.:[]{0,64})|\/\w))/g;
// Sample: jdbc:oracle:thin:app/PASSWORD@db:1521
const ORACLE_PASSWORD = /:(?:thin|oci):(?<user>\w{1,64})\/(?<value>[^\s"@]{1,128})(?=@\/{0,2}(?<host>[\w.(-]{1,64}))/g;
// Sample: app:PASSWORD@db.example.com:5432
const BARE_PASSWORD = new RegExp(String.raw`:(?<=[\w-]:)(?<!mailto:)(?<value>[^\s"'/:@]{8,128})${AT_HOST}`, "g");
// Sample: the `8443/a` of https://example.com:8443/a@b   the `/src` of file://C:/src@2
const PORT_AND_PATH = /^\d{0,5}[/?#]/;
// Sample: example.com   git@github.com   localhost   C
const HOST_NAME = /\.[a-z\d]+$|^localhost$|^[A-Z]$/i;
// Sample: localhost:5432   127.0.0.1
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1)/;

/** Finds the passwords and tokens that stand before the `@` of a URL or a database's address. */
export function findConnectionSecrets(line: string): SecretSpan[] {
  if (!line.includes("@")) return [];
  const spans: SecretSpan[] = [];
  for (const match of [URL_PASSWORD, DSN_PASSWORD, ORACLE_PASSWORD].flatMap((form) => allMatches(form, line))) {
    const { user = "", value = "", host = "" } = match.groups ?? {};
    if (isPlaceholder(value) || value === "x-oauth-basic") continue;
    const isRandom = hasRandomPiece(value);
    if (PORT_AND_PATH.test(value) ? HOST_NAME.test(user) || !isRandom : value.includes("/") && user.includes("@"))
      continue;
    const isDoubtful = value === user || LOOPBACK.test(host) || (value.includes("/") && HOST_NAME.test(user));
    spans.push(passwordAtEnd("url-password", match, value, isRandom || !isDoubtful));
  }
  for (const match of [URL_USER, BARE_PASSWORD].flatMap((form) => allMatches(form, line))) {
    const { value = "", host = "" } = match.groups ?? {};
    // The key in a Sentry address is meant to be public, and `name:id@host` is also how mail and jobs are named.
    const isSure = match[0].startsWith("://") ? !host.includes("sentry") : host.includes(":");
    if (hasRandomPiece(value) && !isPlaceholder(value)) spans.push(spanAtEnd("url-password", match, value, isSure));
  }
  return spans;
}
