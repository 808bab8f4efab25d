/** Strings to look for. Each has at least five characters, and the rarer its first five, the quicker the search. */
export interface NeedleSet {
  needles: readonly string[];
  ignoresCase?: boolean;
}

interface Needle {
  text: string;
  /** The bit that tells a small letter from a capital, if that is to be ignored. */
  caseBit: number;
  /** Which of the finder's sets it is from. */
  set: number;
}

const SHORTEST_NEEDLE = 5;
/** At how many places of a text needles are looked for at a time. */
const WINDOW = 64 * 1024;

/**
 * Finds many strings in one pass, about ten times as fast as a regular expression with them as alternatives.
 *
 * Any five characters hold a four-character sample that starts at an odd place. So it is enough to sample every second
 * place, and to look closer only where the sample is one of some needle's first two.
 */
export class NeedleFinder<Sets extends readonly NeedleSet[]> {
  readonly #sets: Sets;
  /** By a sample's hash, whether some needle has it. */
  readonly #isKnown = new Uint8Array(2 ** 16);
  /** By the hash of five characters, the slot that lists the needles which may start so. Slot 0 is empty. */
  readonly #slotByStart = new Uint16Array(2 ** 16);
  readonly #slots: Needle[][] = [[]];
  /** One window of text, with room for its last samples to run past the end. */
  readonly #window = Buffer.alloc(WINDOW + 16);
  readonly #view = new DataView(this.#window.buffer, this.#window.byteOffset, this.#window.length);
  readonly #knownSamples = new Uint16Array(WINDOW / 2);

  constructor(...sets: Sets) {
    this.#sets = sets;
    for (const [set, { needles, ignoresCase }] of sets.entries()) {
      for (const text of new Set(needles)) this.#add({ text, caseBit: ignoresCase ? 0x20 : 0, set });
    }
  }

  /** For each set, where its needles start in a text, in rising order. */
  find(text: string): { [Index in keyof Sets]: number[] } {
    const starts = this.#sets.map((): number[] => []);
    for (let base = 0; base < text.length; base += WINDOW) {
      // One byte for each character keeps offsets equal. What that makes of other alphabets is at worst a false alarm.
      const length = this.#window.write(text.slice(base, base + WINDOW + SHORTEST_NEEDLE), "latin1");
      const count = noteKnownSamples(this.#view, Math.min(length, WINDOW), this.#isKnown, this.#knownSamples);
      for (let index = 0; index < count; index++) {
        const sample = this.#knownSamples[index] ?? 0;
        for (let at = sample - 1; at <= sample; at++) {
          const slot = this.#slotByStart[this.#startHash(at)];
          if (slot) this.#confirm(text, base + at, slot, starts);
        }
      }
    }
    return starts as { [Index in keyof Sets]: number[] };
  }

  #add(needle: Needle): void {
    if (needle.text.length < SHORTEST_NEEDLE) throw new RangeError(`"${needle.text}" is too short to search for.`);
    this.#window.write(needle.text, "latin1");
    for (const offset of [0, 1]) this.#isKnown[hashAt(this.#view, offset)] = 1;
    const hash = this.#startHash(0);
    this.#slotByStart[hash] ||= this.#slots.push([]) - 1;
    this.#slots[this.#slotByStart[hash] ?? 0]?.push(needle);
  }

  #startHash(offset: number): number {
    return hashAt(this.#view, offset) ^ (this.#view.getUint8(offset + 4) | 0x20);
  }

  #confirm(text: string, start: number, slot: number, starts: number[][]): void {
    for (const needle of this.#slots[slot] ?? []) if (isAt(text, start, needle)) starts[needle.set]?.push(start);
  }
}

function isAt(text: string, start: number, { text: needle, caseBit }: Needle): boolean {
  if (start + needle.length > text.length) return false;
  for (let index = 0; index < needle.length; index++) {
    if ((text.charCodeAt(start + index) | caseBit) !== (needle.charCodeAt(index) | caseBit)) return false;
  }
  return true;
}

/**
 * Writes the offsets of a window's known samples to `found`, and returns their number. Every byte of a log passes through
 * here, which is why `hashAt` is written out: a bundler turns a module's functions and constants into variables, which the
 * engine then checks for each sample.
 */
function noteKnownSamples(view: DataView, end: number, isKnown: Uint8Array, found: Uint16Array): number {
  const { imul } = Math;
  let count = 0;
  for (let at = 1; at < end; at += 8) {
    if (isKnown[imul(view.getInt32(at, true) | 0x20202020, 0x9e3779b1) >>> 16]) found[count++] = at;
    if (isKnown[imul(view.getInt32(at + 2, true) | 0x20202020, 0x9e3779b1) >>> 16]) found[count++] = at + 2;
    if (isKnown[imul(view.getInt32(at + 4, true) | 0x20202020, 0x9e3779b1) >>> 16]) found[count++] = at + 4;
    if (isKnown[imul(view.getInt32(at + 6, true) | 0x20202020, 0x9e3779b1) >>> 16]) found[count++] = at + 6;
  }
  return count;
}

/** Hashes four characters to 16 bits: sets the bit that makes each letter small, and applies Knuth's multiplier. */
function hashAt(view: DataView, offset: number): number {
  return Math.imul(view.getInt32(offset, true) | 0x20202020, 0x9e3779b1) >>> 16;
}
