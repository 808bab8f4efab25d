const WINDOW = 64 * 1024;

/** Room for one window of text, and for the last group of samples to run past its end. */
const scratch = Buffer.alloc(2 * WINDOW);
const words = new DataView(scratch.buffer, scratch.byteOffset, scratch.length);

/**
 * Finds any of a set of ASCII strings, about ten times as fast as a regular expression with them as alternatives.
 *
 * A needle of seven characters covers four places where a four-character sample can start. So it is enough to sample
 * every fourth place, and to look closer only where the sample is part of some needle. Shorter needles mean shorter
 * steps, and the start of each should be a rare stretch of it.
 */
export class NeedleFinder {
  readonly #step: number;
  readonly #mask: number;
  readonly #ignoresCase: boolean;
  /** For a sample's hash, the index of the slot that lists the needles it can be part of. Slot 0 is empty. */
  readonly #table = new Uint16Array(2 ** 16);
  readonly #slots: { needle: string; offset: number }[][] = [[]];

  /** Each needle has at least four characters. With `ignoreCase`, they are in lower case. */
  constructor(needles: readonly string[], { ignoreCase = false }: { ignoreCase?: boolean } = {}) {
    const shortest = Math.min(...needles.map((needle) => needle.length));
    const sampleLength = Math.min(4, shortest - 1);
    this.#step = shortest - sampleLength + 1;
    this.#mask = (-1 >>> (32 - 8 * sampleLength)) | 0;
    this.#ignoresCase = ignoreCase;
    for (const needle of needles) {
      scratch.write(needle, "latin1");
      for (let offset = 0; offset < this.#step; offset++) {
        const hash = hashAt(words, offset, this.#mask);
        this.#table[hash] ||= this.#slots.push([]) - 1;
        this.#slots[this.#table[hash] ?? 0]?.push({ needle, offset });
      }
    }
  }

  /** Where needles start in a text, in rising order. */
  find(text: string): number[] {
    const starts: number[] = [];
    // Windows overlap by a sample, and begin on a step, so that no sample is cut or taken twice.
    const advance = WINDOW - 4 - ((WINDOW - 4) % this.#step);
    for (let base = 0; base < text.length; base += advance) {
      // One byte for each character keeps offsets equal. What that makes of other alphabets is at worst a false alarm.
      const end = Math.min(scratch.write(text.slice(base, base + WINDOW), "latin1"), advance);
      for (let from = 0; from < end; ) {
        const group = nextKnownGroup(words, from, end, this.#step, this.#mask, this.#table);
        from = Math.min(group + 4 * this.#step, end);
        for (let at = group; at < from; at += this.#step) this.#confirm(text, base, at, starts);
      }
    }
    return starts.sort((a, b) => a - b);
  }

  /** Adds the start of each needle that the sample at this offset of the window is really part of. */
  #confirm(text: string, base: number, at: number, starts: number[]): void {
    const slot = this.#table[hashAt(words, at, this.#mask)];
    if (!slot) return;
    for (const { needle, offset } of this.#slots[slot] ?? []) {
      if (this.#isAt(text, needle, base + at - offset)) starts.push(base + at - offset);
    }
  }

  #isAt(text: string, needle: string, start: number): boolean {
    if (start < 0 || start + needle.length > text.length) return false;
    const caseBit = this.#ignoresCase ? 0x20 : 0;
    for (let index = 0; index < needle.length; index++) {
      if ((text.charCodeAt(start + index) | caseBit) !== (needle.charCodeAt(index) | caseBit)) return false;
    }
    return true;
  }
}

/**
 * The offset of the next four samples of which any is part of a needle, or one past the end. Nearly every sample is
 * unknown, so one branch serves four. Every byte of a log passes through here, which is why `hashAt` is written out: a
 * bundler turns a module's functions and constants into variables, which the engine then checks for each sample.
 */
function nextKnownGroup(
  view: DataView,
  from: number,
  end: number,
  step: number,
  mask: number,
  table: Uint16Array,
): number {
  const { imul } = Math;
  let at = from;
  for (; at < end; at += 4 * step) {
    const any =
      (table[imul((view.getInt32(at, true) | 0x20202020) & mask, 0x9e3779b1) >>> 16] ?? 0) |
      (table[imul((view.getInt32(at + step, true) | 0x20202020) & mask, 0x9e3779b1) >>> 16] ?? 0) |
      (table[imul((view.getInt32(at + 2 * step, true) | 0x20202020) & mask, 0x9e3779b1) >>> 16] ?? 0) |
      (table[imul((view.getInt32(at + 3 * step, true) | 0x20202020) & mask, 0x9e3779b1) >>> 16] ?? 0);
    if (any !== 0) break;
  }
  return at;
}

/** Hashes a sample to 16 bits: sets the bit that makes each letter small, and spreads it with Knuth's multiplier. */
function hashAt(view: DataView, offset: number, mask: number): number {
  return Math.imul((view.getInt32(offset, true) | 0x20202020) & mask, 0x9e3779b1) >>> 16;
}
