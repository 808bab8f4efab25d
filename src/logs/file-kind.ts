import { filetypename } from "magic-bytes.js";
import { decodeText } from "../text/decode.ts";

/** How many of a file's first bytes decide whether it is text. */
export const SNIFFED_BYTES = 1024;

const ASK_FOR_TEXT = "so please attach or paste the log as plain text";
export const DOCUMENT_REASON = `it is a formatted document, ${ASK_FOR_TEXT}`;

/** Only types whose signature no log starts with. A bitmap's is "BM" and a program's "MZ", so those count as binary. */
const IMAGE_TYPES = ["png", "jpg", "gif", "webp"];

// Sample: crash.html
const HTML_NAME = /\.html?$/i;
// Sample: -----BEGIN PGP MESSAGE-----
const ENCRYPTED =
  /^(?:\s*-----BEGIN (?:PGP MESSAGE|AGE ENCRYPTED FILE)-----|age-encryption\.org\/|Salted__|\$ANSIBLE_VAULT;)/;
// Sample: the \x02 and \x01 of \x7fELF\x02\x01. Terminals write bells, backspaces and escapes, so those are text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds.
const CONTROL = /[\x01-\x06\x0e-\x1a\x1c-\x1f]/g;

/** Why a file cannot be read as text, or null if it can. Names are no guide: people rename files to upload them. */
export function whyNotText(bytes: Uint8Array): string | null {
  const head = bytes.subarray(0, SNIFFED_BYTES);
  const types = filetypename(head);
  if (IMAGE_TYPES.some((type) => types.includes(type))) return "it is an image, not text";
  if (types.includes("pdf")) return `it is a PDF, ${ASK_FOR_TEXT}`;
  if (types.includes("rtf")) return DOCUMENT_REASON;
  const text = decodeText(head);
  if (ENCRYPTED.test(text)) return "it is encrypted";
  return isBinary(text) ? "it is binary or encrypted, not text" : null;
}

/** Whether a file is HTML. Here the name must agree, since a log can start with the error page that a server sent. */
export function isHtml(name: string, head: Uint8Array): boolean {
  return HTML_NAME.test(name) && decodeText(head).trimStart().startsWith("<");
}

/** Binary data is full of control characters, or has a fair share of many kinds. A garbled log repeats a few kinds. */
function isBinary(text: string): boolean {
  const { length } = text.replaceAll("\0", "");
  if (length === 0) return text !== "";
  const controls = text.match(CONTROL) ?? [];
  return controls.length > length * (new Set(controls).size > 4 ? 0.05 : 0.33);
}
