import { setImmediate as nextTurn } from "node:timers/promises";
import { extract, type Header } from "tar-stream";
import { type RawFile, ReadError } from "../file.ts";

/** Yields the regular files of a tar stream. What is unread of one file is skipped when the next is asked for. */
export async function* readTar(bytes: AsyncIterable<Uint8Array>): AsyncIterable<RawFile> {
  const parts = parse(bytes);
  let failure: unknown;

  async function* content(size: number): AsyncIterable<Uint8Array> {
    for (let left = size; left > 0; ) {
      const { value } = await parts.next().catch((error: unknown) => {
        failure = error;
        throw error;
      });
      if (!value || "name" in value) return;
      left -= value.length;
      yield value;
    }
  }

  for await (const part of parts) {
    if (!("name" in part) || (part.type !== "file" && part.type !== "contiguous-file")) continue;
    yield { name: part.name, bytes: content(part.size) };
    if (failure) throw failure;
  }
}

/** Yields each header, then its content. Piping would lose the last bytes of an archive that is cut off. */
async function* parse(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Header | Uint8Array, undefined> {
  const extractor = extract();
  const parts: (Header | Uint8Array)[] = [];
  let isBroken = false;
  extractor.on("error", () => {
    isBroken = true;
  });
  extractor.on("entry", (header, content, next) => {
    parts.push(header);
    content.on("data", (chunk) => parts.push(chunk as Uint8Array));
    content.on("end", () => next());
  });

  try {
    for await (const chunk of bytes) {
      extractor.write(chunk);
      // The extractor does no I/O, so it has finished with the chunk by the next turn of the event loop.
      await nextTurn();
      yield* parts.splice(0);
      if (isBroken) throw new ReadError("the archive is damaged");
    }
    extractor.end(undefined);
    await nextTurn();
    if (isBroken) throw new ReadError("the archive is cut off");
  } finally {
    extractor.destroy();
  }
}
