import { createGunzip, createInflateRaw, type Gunzip, type InflateRaw } from "node:zlib";
import { ReadError } from "../file.ts";

// Each chunk costs a trip to the thread pool, so zlib's default of 16 KB is slow.
const OPTIONS = { chunkSize: 128 * 1024 };

/** Unpacks a gzip stream. One that is cut off or damaged yields what it holds, then throws a `ReadError`. */
export function gunzip(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  return decompress(bytes, () => createGunzip(OPTIONS));
}

/** The same for the bare deflate data of a zip entry. */
export function inflate(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  return decompress(bytes, () => createInflateRaw(OPTIONS));
}

// Driven by hand, because `pipeline` drops the output that is still buffered when its input fails.
async function* decompress(
  bytes: AsyncIterable<Uint8Array>,
  create: () => Gunzip | InflateRaw,
): AsyncIterable<Uint8Array> {
  const stream = create();
  let wake = (): void => {};
  for (const event of ["readable", "end", "error"]) stream.on(event, () => wake());

  async function* outputUntil(isDone: () => boolean): AsyncIterable<Uint8Array> {
    for (;;) {
      const chunk: Buffer | null = stream.read();
      if (chunk) yield chunk;
      else if (stream.errored) throw describe(stream.errored);
      else if (isDone() || stream.readableEnded) return;
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  }

  try {
    for await (const chunk of bytes) {
      let isWritten = false;
      stream.write(chunk, () => {
        isWritten = true;
        wake();
      });
      yield* outputUntil(() => isWritten);
      if (stream.readableEnded) return;
    }
    stream.end();
    yield* outputUntil(() => false);
  } finally {
    stream.destroy();
  }
}

function describe(error: NodeJS.ErrnoException): ReadError {
  return new ReadError(error.code === "Z_BUF_ERROR" ? "the archive is cut off" : "the archive is damaged");
}
