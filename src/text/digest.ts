import { createHash } from "node:crypto";

/** A short name for a text, to tell later whether it is the same without keeping it. Records hold these. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
