// A traceback's lines of source can hold anything, so matching uses only what is derived from them here.

import type { Language } from "../languages/language.ts";
import type { Frame } from "../model/facts.ts";
import { digest } from "../text/digest.ts";

// Sample: the spaces, quotes and brackets of a statement, which formatters and pasting change
const NOT_A_WORD = /\W/g;
// Sample: assert (, which is all that is printed of any statement that a formatter has wrapped
const OPENING = /^\w+ [([{\\]$/;

/** The frames, each marked if its statement raises. */
export function withRaises(frames: Frame[], language: Language): Frame[] {
  return frames.map((frame) => {
    const raises = frame.statement && language.raisedBy?.(frame.statement);
    return raises ? { ...frame, raises } : frame;
  });
}

/** Takes a statement that is redacted, so that a password cannot be guessed from its digest. */
export function statementDigest(statement: string): string | undefined {
  const words = statement.replace(NOT_A_WORD, "");
  return words && !OPENING.test(statement) ? digest(words.toLowerCase()) : undefined;
}
