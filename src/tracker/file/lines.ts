import { createReadStream } from "node:fs";
import { finished } from "node:stream/promises";
import { createGunzip } from "node:zlib";

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

/** The compressed data is cut off or damaged. Every whole line before that point has been yielded. */
export class BrokenGzipError extends Error {
  override readonly name = "BrokenGzipError";
}

/** Streams the lines of a UTF-8 file, or with `-` of standard input, which may be gzipped whatever its name. A byte order mark is dropped. */
export async function* readLines(path: string): AsyncIterable<string> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of readBytes(path)) {
    const [first = "", ...others] = decoder.decode(chunk, { stream: true }).split("\n");
    unfinished += first;
    for (const next of others) {
      yield unfinished;
      unfinished = next;
    }
  }
  unfinished += decoder.decode();
  if (unfinished !== "") yield unfinished;
}

async function* readBytes(path: string): AsyncIterable<Buffer> {
  let inflater: Inflater | null | undefined;
  for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    if (inflater === undefined) inflater = chunk.subarray(0, 2).equals(GZIP_MAGIC) ? new Inflater() : null;
    if (inflater) yield* inflater.feed(chunk);
    else yield chunk;
  }
  if (inflater) yield* inflater.feed(null);
}

/** Fed by hand, because a piped stream that fails throws away the output that it still holds. */
class Inflater {
  readonly #output: Buffer[] = [];
  readonly #gunzip = createGunzip().on("data", (chunk: Buffer) => this.#output.push(chunk));
  readonly #failure = finished(this.#gunzip).then(
    () => null,
    (error: Error) => error,
  );

  /** Yields what this chunk unpacks to. Null ends the input. */
  async *feed(chunk: Buffer | null): AsyncIterable<Buffer> {
    if (chunk === null) this.#gunzip.end();
    const failure = await (chunk === null ? this.#failure : Promise.race([this.#failure, this.#write(chunk)]));
    yield* this.#output.splice(0);
    if (failure) throw new BrokenGzipError(failure.message);
  }

  #write(chunk: Buffer): Promise<Error | null | undefined> {
    return new Promise((resolve) => this.#gunzip.write(chunk, resolve));
  }
}
