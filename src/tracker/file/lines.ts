import { createReadStream } from "node:fs";
import { archiveFormat, FORMAT_BYTES } from "../../logs/archives/format.ts";
import { gunzip } from "../../logs/archives/gzip.ts";
import { ByteReader } from "../../logs/byte-reader.ts";
import { decodeStream } from "../../text/decode.ts";

/**
 * Streams the lines of a text file, or with `-` of standard input, which may be gzipped whatever its name. If the gzip
 * data is cut off or damaged, every whole line before that point is yielded, and then a `ReadError` is thrown.
 */
export async function* readLines(path: string): AsyncIterable<string> {
  const reader = new ByteReader(path === "-" ? process.stdin : createReadStream(path));
  try {
    const isGzip = archiveFormat(await reader.peek(FORMAT_BYTES)) === "gzip";
    let unfinished = "";
    for await (const text of decodeStream(isGzip ? gunzip(reader.rest()) : reader.rest())) {
      const [first = "", ...others] = text.split("\n");
      unfinished += first;
      for (const next of others) {
        yield unfinished;
        unfinished = next;
      }
    }
    if (unfinished !== "") yield unfinished;
  } finally {
    await reader.close();
  }
}
