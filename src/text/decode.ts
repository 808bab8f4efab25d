// The one place where a user's bytes become text: UTF-8, or UTF-16 with a byte order mark. The mark is dropped, and a
// byte that is not valid becomes U+FFFD.
import { DecodeStream, decodeBuffer } from "encoding-sniffer";

/** Only a byte order mark outranks `userEncoding`, so a `<meta charset>` that a log quotes changes nothing. */
const OPTIONS = { userEncoding: "utf-8", maxBytes: 3 };
/** Each piece has a fixed cost, but from 128 KB a string takes pages of its own, which cost more. */
const PIECE_BYTES = 120 * 1024;

/** Decodes a whole file. */
export function decodeText(bytes: Uint8Array): string {
  return decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), OPTIONS);
}

/** Decodes a stream in pieces. If the stream fails, its text so far is yielded before the error. */
export async function* decodeStream(bytes: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  // Not piped, because `pipeline` drops the output that is still buffered when its input fails.
  const decoder = new DecodeStream(OPTIONS);
  try {
    for await (const chunk of bytes) {
      for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
        decoder.write(chunk.subarray(start, start + PIECE_BYTES));
        yield decoder.read() ?? "";
      }
    }
  } catch (error) {
    yield* decoder.end();
    throw error;
  }
  yield* decoder.end();
}
