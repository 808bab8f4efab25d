// Tells what a machine drew at random from what a person named.

// Sample: Describe, DB, Cluster, V and 2 in DescribeDBClusterV2
const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
// Sample: the `qk` and the `zt` of qkazt, which English words lack
const ODD_LETTERS =
  /[^aeiouy]{5}|q(?![ul]|$)|j(?![aeious]|$)|z(?![aeiouyz]|$)|v(?![aeiouypcm]|$)|(?<=[^aeiouyn])[xz]|(?<=[bdfghkmpw])(?!j[eu])[jkqvw]|(?<=[bfhjkmvwxy])[cdg]|(?<=[bcdgkvx])f|[hwy]{2}(?![aeiou])|uu|ii|iy|yy|[iu][hw]/gi;
const VOWEL = /[aeiouy]/i;
// Sample: Zq8LkP2m and x7 in Zq8LkP2m-x7
const PIECE = /[A-Za-z\d]+/g;
// Sample: the `-` and `/` of prod/app-config
const NAME_SEPARATOR = /[-_./: ]/;
// Sample: config   v2   Ec2Instance   2024
const NAME_PART = /^(?:[A-Za-z]+\d{0,4}[A-Za-z]*|\d*)$/;
// Sample: 4f9c2b7e
const HEX = /^(?=.*\d)(?=.*[a-f])[\da-f]+$/i;
// Sample: hunter2
const LETTER_AND_DIGIT = /[A-Za-z]\d|\d[A-Za-z]|[A-Za-z][!@#$%^&*+]/;
// Sample: kXbQwZpLmNvRtYs
const MANY_CASE_CHANGES = /(?:[a-z][A-Z]{1,3}[a-z]?){4}/;
// Sample: correct horse 42   correct-horse-battery
const PHRASE = /[a-z][ _.-]\d|\d[ _.-][a-z]|[a-z]-[a-z]+-[a-z]/i;

const SHORTEST_RANDOM = 8;
/** Identifiers have nearly all of their letters in words, and random text about a tenth. */
const LEAST_SHARE_IN_WORDS = 0.45;
/** Few names hold more than two numbers, so each further one asks for this much more in words. */
const SHARE_FOR_A_NUMBER = 0.1;

/** Whether letters can be read aloud. A long word may be several run together, with an odd seam between them. */
export function isWord(letters: string): boolean {
  if (letters.length < 3 || !VOWEL.test(letters)) return false;
  return (letters.match(ODD_LETTERS)?.length ?? 0) <= Math.floor(letters.length / 9);
}

/** Whether little of a text is words. Long numbers, such as times, count as words. */
export function looksRandom(text: string): boolean {
  let total = 0;
  let inWords = 0;
  let numbers = 0;
  for (const word of text.match(WORD) ?? []) {
    total += word.length;
    const isNumber = Number(word) >= 0;
    if (isNumber ? word.length > 5 : isWord(word)) inWords += word.length;
    else if (isNumber) numbers += 1;
  }
  return inWords < total * Math.min(0.7, LEAST_SHARE_IN_WORDS + SHARE_FOR_A_NUMBER * Math.max(0, numbers - 2));
}

/** Whether a value is unlike a word, which is all there is to go on where prose could stand. */
export function looksGenerated(value: string): boolean {
  return LETTER_AND_DIGIT.test(value) || MANY_CASE_CHANGES.test(value);
}

export function hasRandomPiece(value: string): boolean {
  return (value.match(PIECE) ?? []).some(
    (piece) => piece.length >= SHORTEST_RANDOM && (HEX.test(piece) || looksRandom(piece)),
  );
}

/** Whether words are strung together as in a passphrase, and not as in a sentence. */
export function isPhrase(value: string): boolean {
  return PHRASE.test(value);
}

export function isUnlikeWords(value: string): boolean {
  return looksGenerated(value) || hasRandomPiece(value) || isPhrase(value);
}

/** Whether a value is more than a name such as `app-config-v2`, or one with a short suffix such as `token-x7k2p`. */
export function looksIssued(value: string): boolean {
  const unlikeNames = value.split(NAME_SEPARATOR).filter((part) => !NAME_PART.test(part));
  return unlikeNames.join("").length >= SHORTEST_RANDOM || hasRandomPiece(value);
}
