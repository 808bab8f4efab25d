/** Many strings in one block of UTF-8, so that loading them costs nothing until one is read. */
export interface Texts {
  /** String `i` is `bytes[starts[i]]` up to `bytes[starts[i + 1]]`. */
  starts: Uint32Array;
  bytes: Buffer;
}

export function packTexts(strings: string[]): Texts {
  return joinTexts(strings.map((text) => Buffer.from(text)));
}

export function joinTexts(pieces: Uint8Array[]): Texts {
  const starts = new Uint32Array(pieces.length + 1);
  for (const [position, piece] of pieces.entries()) starts[position + 1] = (starts[position] ?? 0) + piece.length;
  return { starts, bytes: Buffer.concat(pieces) };
}

export function bytesAt(texts: Texts, position: number): Uint8Array {
  return texts.bytes.subarray(texts.starts[position], texts.starts[position + 1]);
}

export function textAt(texts: Texts, position: number): string {
  return texts.bytes.toString("utf8", texts.starts[position], texts.starts[position + 1]);
}

export function unpackTexts(texts: Texts): string[] {
  return Array.from({ length: texts.starts.length - 1 }, (_, position) => textAt(texts, position));
}

/** The position of a string among texts in code-unit order, or -1. */
export function findText(sorted: Texts, wanted: string): number {
  let low = 0;
  let high = sorted.starts.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const text = textAt(sorted, middle);
    if (text === wanted) return middle;
    if (text < wanted) low = middle + 1;
    else high = middle;
  }
  return -1;
}
