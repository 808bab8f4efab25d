// The second line of defence, for credentials of a form that no list knows. It masks, and never warns.
import { isWord, looksRandom } from "./randomness.ts";
import { allMatches, matchAt, type Range } from "./span.ts";

const SHORTEST_TOKEN = 20;
/** A token has an unbroken piece of this length, which a name made of abbreviations lacks. */
const SHORTEST_CORE = 10;
/** With fewer different characters, it is filler such as `xxxx`. */
const FEWEST_CHARACTERS = 8;
const LONGEST_PATH = 1024;

// Sample: github.com/acme/app@v1.2.0/main.go   //example.com/hooks/Zq8LkP2m…   Zq8LkP2m…==
const RUN = /[\w+/\\.@~%-]{20,}={0,2}/g;
// Sample: hooks and Zq8LkP2m… in /hooks/Zq8LkP2m…
const PIECE = /(?:[A-Za-z\d]|%2[BF]|%3D)+=*/g;
// Sample: /tmp/x   ~/go/pkg   \Users\x   .terragrunt-cache/x   github.com/acme/x
const PATH_START =
  /^(?:[~.]{0,2}[\\/]+(?:[a-z._][a-z\d._-]{1,30}|[A-Z][a-z]{3,12})[\\/]|~[\\/]|[\w-]*\.[a-z][a-z\d.-]+[\\/])/;
// Sample: chunk-Zq8LkP2m.js, but not Zq8LkP2m@example.com
const FILE_NAME = /^(?:[^@]*|.*[\\/][^@\\/]*)\.[a-z][a-z\d]{0,4}\.?$/;
// Sample: _ZN4core9panicking5panic17h…   5field20hd3b87aa8bade11f72hME   __pyx_pw_5numpy_1f
const SYMBOL = /_Z(?:N[K\d]|NSt|[LT]?\d{1,2}[a-z_]{2})|\dh[\da-f]{16}|^_{1,2}(?:Z[A-Z\d]|R[NI][a-zA-Z]|pyx_|cgo)/;
// Sample: //gist.github.com/jane/   //raw.githubusercontent.com/
const GITHUB_HOST = /^\/\/(?:[\w-]+\.)*github(?:usercontent)?\.com\//;
// Sample: https://logs.example.com/Zq8LkP2m…, as a stored link is
const LONE_LINK = /^https?:\/\/\S+$/;
// Sample: what follows `commit `, `sha256:`, `RequestID: `, `panicking::` or `aws_route.this["`
const AFTER_LABEL =
  /(?<=(?:\b(?:commit|rev|revision|ref|gist|version|h1|zh|etag|md5|sha-?\d{0,3})|hash|digest|checksum|fingerprint|thumbprint|(?:request|host|trace|correlation|operation)[ _-]?id)[\\"' :=(]{1,6}|\w::|\w\.[\w-]{1,80}\[\\?")/iy;
// Sample: 0a1b2c3d4e5f67890   h748d0a32f10e1d16   0xc000123456   20240102T030405Z
const SHORT_ID = /^(?:[\da-f]{1,31}|h[\da-f]{16}\w{0,4}|0x[\da-f]+|[\dTZ]+)$/i;
// Sample: 32 or more of 4f9c2b7e…
const LONG_HEX = /^(?=.*\d)(?=.*[a-f])[\da-f]{32,}$/i;
// Sample: the `D:` of D:\SDK\win64vc143mt\x64
const AFTER_DRIVE = /(?<=(?<![A-Za-z\d])[A-Za-z]:)[\\/]/y;
// Sample: com.acme.iso20022.Pacs008V08Msg, each part of which is too short for a token
const QUALIFIED_NAME = /^[a-z]{2,12}\.(?:[a-z][a-z\d_]{0,19}\.){1,12}(?:[A-Za-z]\w{0,18}(?:\.|$)){1,3}$/;
// Sample: ACME-3f2b8c1e-9d4a-4b7f-a6e5-0c1d2e3f4a5b   acme_3f2b8c1e-…
const PREFIXED_UUID =
  /(?<![\w-])(?<prefix>(?:[A-Za-z][A-Za-z\d]{1,11}[_-]){1,3})[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}(?![\w-])/g;
// Sample: ACME-   acme_   sk-lf-   api-key-
const VENDOR_PREFIX =
  /^(?:[A-Z\d]+[-_]|\w{2,5}_|[^aeiouy_-]{2,}-)$|(?:^|[-_])(?:[spar]k|key|token|secret|api|pat|live)[-_]/;
// Sample: req-   pvc-   GPU-   job_
const ID_PREFIX =
  /(?:^|[_-])(?:[gu]{0,2}id|req|request|pvc?|gpu|mig|job|wf|cron|run|task|node|pod|vm|db|tmp|temp|test|file|user|msg|cmpl|chatcmpl|trace|event)[_-]$/i;
// Sample: bucket   Instance   METHOD
const PLAIN = /^(?:[A-Z]?[a-z]{4,}|[A-Z]{5,})$/;

/** Finds long, random-looking tokens, apart from those in paths, symbols, links to GitHub and labelled hashes. */
export function findRandomTokens(text: string): Range[] {
  return allMatches(RUN, text).flatMap(({ 0: run, index }) => {
    if (isNeeded(run, index, text)) return [];
    const tokens = [...stretches(run).filter(({ start, end }) => isToken(run.slice(start, end))), ...vendorUuids(run)];
    return tokens.map(({ start, end }) => ({ start: index + start, end: index + end }));
  });
}

function isNeeded(run: string, index: number, text: string): boolean {
  if (run.startsWith("//") && text[index - 1] === ":")
    return GITHUB_HOST.test(run) || text.endsWith("file:", index) || (index <= "https:".length && LONE_LINK.test(text));
  return (
    [PATH_START, SYMBOL, QUALIFIED_NAME].some((form) => form.test(run)) ||
    (run.length <= LONGEST_PATH && FILE_NAME.test(run)) ||
    [AFTER_LABEL, AFTER_DRIVE].some((place) => matchAt(place, text, index))
  );
}

/** A UUID alone, or after a noun, names something. After a vendor's mark it is a key. */
function vendorUuids(run: string): Range[] {
  return allMatches(PREFIXED_UUID, run)
    .filter(({ groups: { prefix = "" } = {} }) => VENDOR_PREFIX.test(prefix) && !ID_PREFIX.test(prefix))
    .map(({ 0: token, index }) => ({ start: index, end: index + token.length }));
}

/** What lies between the plain words of a run. */
function stretches(run: string): Range[] {
  const found: Range[] = [];
  let open: Range | null = null;
  for (const { 0: piece, index } of allMatches(PIECE, run)) {
    const end = index + piece.length;
    if (PLAIN.test(piece) && isWord(piece)) open = null;
    else if (open) open.end = end;
    else {
      open = { start: index, end };
      found.push(open);
    }
  }
  return found;
}

function isToken(stretch: string): boolean {
  if (stretch.length < SHORTEST_TOKEN || new Set(stretch).size < FEWEST_CHARACTERS) return false;
  const pieces = (stretch.match(PIECE) ?? []).filter((piece) => !SHORT_ID.test(piece));
  if (pieces.some((piece) => LONG_HEX.test(piece))) return true;
  const rest = pieces.join("-");
  const cores = pieces.filter((piece) => piece.length >= SHORTEST_CORE && looksRandom(piece));
  return (
    rest.length >= SHORTEST_TOKEN && cores.length > 0 && (looksRandom(rest) || cores.join("").length >= SHORTEST_TOKEN)
  );
}
