import { createReadStream } from "node:fs";
import { archiveFormat, FORMAT_BYTES } from "../../logs/archives/format.ts";
import { gunzip } from "../../logs/archives/gzip.ts";
import { ByteReader } from "../../logs/byte-reader.ts";
import { decodeStream } from "../../text/decode.ts";

/**
 * Streams the text of a file, or with `-` of standard input, which may be gzipped whatever its name. If the gzip data
 * is cut off or damaged, the text before that point is yielded, and then a `ReadError` is thrown.
 */
export async function* readText(path: string): AsyncGenerator<string> {
  const reader = new ByteReader(path === "-" ? process.stdin : createReadStream(path));
  try {
    const isGzip = archiveFormat(await reader.peek(FORMAT_BYTES)) === "gzip";
    yield* decodeStream(isGzip ? gunzip(reader.rest()) : reader.rest());
  } finally {
    await reader.close();
  }
}

/** The lines that each piece of a text completes. If the text fails, the unfinished line is dropped. */
export async function* splitLines(pieces: AsyncIterable<string>): AsyncIterable<string[]> {
  let unfinished = "";
  for await (const text of pieces) {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}
