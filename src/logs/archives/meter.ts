import type { Budget } from "../budget.ts";

const PIECE_BYTES = 128 * 1024;
/** Bytes that are not counted: headers, and what is read ahead and will be counted as a file's text. */
const FREE_BYTES = 1024 * 1024;

/**
 * Passes an archive's bytes on in small pieces. Its files' text is counted against the size limit elsewhere. This
 * counts the rest, such as skipped entries and padding, where a decompression bomb could otherwise hide.
 */
export async function* meterArchive(bytes: AsyncIterable<Uint8Array>, budget: Budget): AsyncIterable<Uint8Array> {
  const remainingAtStart = budget.remainingBytes;
  let passed = 0;
  for await (const chunk of bytes) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
      budget.checkTime();
      const unpaid = passed - (remainingAtStart - budget.remainingBytes) - FREE_BYTES;
      if (unpaid > 0) budget.spendBytes(unpaid);
      const piece = chunk.subarray(start, start + PIECE_BYTES);
      passed += piece.length;
      yield piece;
    }
  }
}
