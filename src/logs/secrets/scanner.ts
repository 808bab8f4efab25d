import { findAssignedSecrets } from "./assignments.ts";
import { candidateLines, findSecretNeedles } from "./candidates.ts";
import { findArgumentSecrets } from "./command-lines.ts";
import { findConnectionSecrets } from "./connections.ts";
import { findEmailAddresses } from "./emails.ts";
import { hideHomes } from "./home-directories.ts";
import { findPrivateKeys, LONGEST_KEY, type PrivateKey } from "./private-keys.ts";
import { findRandomTokens } from "./random-tokens.ts";
import { hasRandomPiece } from "./randomness.ts";
import { matchAt, type Range, type SecretSpan } from "./span.ts";
import { findTokens } from "./tokens.ts";

const REDACTED = "[redacted]";
const MOST_FOUND = 50;
const MOST_VALUES = 500;
const SHORTEST_VALUE = 6;
/** Room for any title and body. So much is read whole, and of the rest only the lines that hold a needle. */
const READ_WHOLE = 128 * 1024;
const MOST_PASSES = 4;

// Sample: postgres   db_admin
const NAME_LIKE = /^(?:[A-Za-z_.-]{1,24}|\d{1,8})$/;
// Sample: the `go-` of go-postgres-driver   the `go.` of go.temporal.io
const NAME_BEFORE = /(?<=[\w/\\-]|\w\.|::)/y;
// Sample: the `.Open` of postgres.Open
const NAME_AFTER = /[\w/(-]|\.\w|::/y;

/** Notes the secrets in a log as it streams past, so that they can be named by kind and kept out of what is quoted. */
export class SecretScanner {
  /** Where each distinct secret first appears. What may be none is left out here, though it is redacted. */
  readonly found: { kind: string; line: number }[] = [];
  readonly #values = new Set<string>();
  /** Values that may be no secrets. They are kept apart, so that they cannot crowd out those that are. */
  readonly #doubtful = new Set<string>();
  /** The start of a private key whose end was not in the last text. */
  #openKey: { text: string; line: number } | null = null;
  #length = 0;

  /** Takes the next run of whole raw lines. `lineAt` gives the line number of an offset in it. */
  scan(text: string, lineAt: (offset: number) => number, hits = findSecretNeedles(text)): void {
    this.#continueKey(text);
    this.#length += text.length;
    const parts: [number, number][] = this.#length <= READ_WHOLE ? [[0, text.length]] : candidateLines(text, hits);
    let reportedUpTo = 0;
    for (const secret of findInParts(text, parts)) {
      // Past both caps nothing more can be noted, and `lineAt` may be costly.
      if (this.found.length >= MOST_FOUND && this.#values.size >= MOST_VALUES) return;
      if ("body" in secret) this.#noteKey(text, secret, lineAt(secret.start));
      else if (!secret.isSure) remember(this.#doubtful, text, secret);
      else {
        if (remember(this.#values, text, secret) && secret.start >= reportedUpTo)
          this.#report(secret.kind, lineAt(secret.start));
        reportedUpTo = Math.max(reportedUpTo, secret.end);
      }
    }
  }

  /** Like `redact`, and also hides the values that `scan` has seen, wherever they turn up. */
  redact(text: string): string {
    return hide(
      text,
      [...this.#values, ...this.#doubtful].flatMap((value) => findOccurrences(value, text)),
    );
  }

  #continueKey(next: string): void {
    if (!this.#openKey) return;
    const { text: head, line } = this.#openKey;
    const text = `${head}\n${next.slice(0, LONGEST_KEY)}`;
    const [key] = findPrivateKeys(text);
    if (key) this.#noteKey(text, key, line);
  }

  #noteKey(text: string, key: PrivateKey, line: number): void {
    const fresh = key.body.filter((span) => remember(this.#values, text, span));
    if (fresh.length > 0) this.#report("private-key", line);
    const mayGoOn = key.end === null && text.length - key.start < LONGEST_KEY;
    this.#openKey = mayGoOn ? { text: text.slice(key.start), line } : null;
  }

  #report(kind: string, line: number): void {
    if (this.found.length >= MOST_FOUND) return;
    if (!this.found.some((secret) => secret.kind === kind && secret.line === line)) this.found.push({ kind, line });
  }
}

/** Replaces secrets, random-looking tokens and e-mail addresses with `[redacted]`, and home directories with `~`. */
export function redact(text: string): string {
  return hide(text, []);
}

/** Returns whether the value is new. */
function remember(values: Set<string>, text: string, { start, end }: Range): boolean {
  const value = text.slice(start, end);
  if (values.has(value)) return false;
  if (values.size >= MOST_VALUES) return true;
  // A slice would keep the whole run of lines in memory, so the value is copied.
  const copy = Buffer.from(value).toString();
  values.add(copy).add(unescaped(copy));
  return true;
}

/** Tokens come first: of two findings of one value, the more exact kind is reported. */
function findValues(text: string): SecretSpan[] {
  return [findTokens, findConnectionSecrets, findAssignedSecrets, findArgumentSecrets].flatMap((find) => find(text));
}

function findInParts(text: string, parts: [start: number, end: number][]): (SecretSpan | PrivateKey)[] {
  const spans: SecretSpan[] = [];
  let mentionsKey = false;
  for (const [start, end] of parts) {
    const part = text.slice(start, end);
    mentionsKey ||= part.includes("PRIVATE KEY");
    for (const span of findValues(part)) spans.push({ ...span, start: start + span.start, end: start + span.end });
  }
  return [...spans, ...(mentionsKey ? findPrivateKeys(text) : [])].sort(byStart);
}

function byStart(a: { start: number }, b: { start: number }): number {
  return a.start - b.start;
}

/** A value as the program saw it, and would print it, if the log has it inside JSON or a URL. */
function unescaped(value: string): string {
  try {
    return value.includes("\\") ? JSON.parse(`"${value}"`) : decodeURIComponent(value);
  } catch {
    return value;
  }
}

function findOccurrences(value: string, text: string): Range[] {
  const ranges: Range[] = [];
  if (value.length < SHORTEST_VALUE) return ranges;
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
    const end = start + value.length;
    // A password such as "postgres" must not eat into the names in a stack.
    const isInName = matchAt(NAME_BEFORE, text, start) ?? matchAt(NAME_AFTER, text, end);
    if (!isInName || !NAME_LIKE.test(value) || hasRandomPiece(value)) ranges.push({ start, end });
  }
  return ranges;
}

function keyRanges({ start, end, body }: PrivateKey): Range[] {
  return end === null || body.length === 0 ? body : [{ start, end }];
}

/** Hiding one thing changes how its neighbours read, so it goes on until a second redaction would change nothing. */
function hide(text: string, known: Range[]): string {
  let [before, after] = [text, hideOnce(text, known)];
  for (let pass = 1; pass < MOST_PASSES && after !== before; pass++) [before, after] = [after, hideOnce(after, [])];
  return after;
}

function hideOnce(text: string, known: Range[]): string {
  const rest = hideHomes(mask(text, [...known, ...findValues(text), ...findPrivateKeys(text).flatMap(keyRanges)]));
  return mask(rest, [...findEmailAddresses(rest), ...findRandomTokens(rest)]);
}

function mask(text: string, ranges: Range[]): string {
  let result = "";
  let done = 0;
  for (const { start, end } of ranges.sort(byStart)) {
    if (start >= done) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
