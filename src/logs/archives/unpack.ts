import type { Budget } from "../budget.ts";
import { ByteReader } from "../byte-reader.ts";
import { isUnread, LimitError, type RawFile, ReadError, toUnread, type Unread } from "../file.ts";
import { DOCUMENT_REASON, isHtml } from "../file-kind.ts";
import { archiveFormat, FORMAT_BYTES } from "./format.ts";
import { meterArchive } from "./meter.ts";

// Sample: __MACOSX/logs/._crash.log
const MACOS_METADATA = /(?:^|\/)(?:__MACOSX\/|\._[^/]*$|\.DS_Store$)/;
// Sample: [Content_Types].xml   word/document.xml. A Word or OpenDocument file is a zip that starts with such a part.
const DOCUMENT_PART = /^(?:\[Content_Types\]\.xml|_rels\/\.rels|(?:docProps|word)\/.+\.(?:xml|rels)|mimetype)$/;
// Sample: the `./` of ./logs/crash.log
const LEADING_DOTS = /^(?:\.?\/)+/;
const LONGEST_ENTRY_NAME = 200;

/**
 * Yields the files inside a gzip, zip or tar archive, told by content, or else the file itself. Read each before asking
 * for the next, which skips whatever is left of it. A file's bytes throw a `ReadError` at a cut or a limit, and any
 * other problem is yielded as an `Unread`: either way, once.
 */
export function unpack(file: RawFile, budget: Budget): AsyncIterable<RawFile | Unread> {
  return new Unpacker(budget).open(file, 0);
}

class Unpacker {
  readonly #budget: Budget;
  /** An error travels up through every archive around it, but the reader should hear of it once. */
  readonly #reported = new Set<unknown>();
  #isOverLimit = false;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** `depth` counts the archives around the file. */
  async *open(file: RawFile, depth: number, isGunzipped = false): AsyncIterable<RawFile | Unread> {
    const { name } = file;
    const reader = new ByteReader(file.bytes);
    try {
      if (!isGunzipped) this.#spend(() => this.#budget.checkTime());
      const head = await reader.peek(FORMAT_BYTES);
      if (isHtml(name, head.subarray(0, FORMAT_BYTES))) this.#refuse(new ReadError(DOCUMENT_REASON));
      const format = archiveFormat(head);
      if (format === null) {
        this.#spend(() => this.#budget.spendFile());
        yield { name, bytes: this.#leaf(reader.rest()) };
        return;
      }
      if (format !== "gzip" && format !== "zip" && format !== "tar") {
        this.#refuse(new ReadError(`${format} archives are not supported, only zip, gzip and tar`));
      }

      // A .tgz is one archive to the person who made it.
      const level = format === "tar" && isGunzipped ? depth : depth + 1;
      const { archiveDepth } = this.#budget.limits;
      if (level > archiveDepth) this.#refuse(new LimitError(`stopped at the limit of archives ${archiveDepth} deep`));

      // The readers load on demand, since most logs are plain and start-up time counts.
      const bytes = meterArchive(reader.rest(), this.#budget);
      if (format === "gzip") yield* this.open({ name, bytes: (await import("./gzip.ts")).gunzip(bytes) }, level, true);
      else if (format === "zip") yield* this.#entries(name, (await import("./zip.ts")).readZip(bytes), level);
      else yield* this.#entries(name, (await import("./tar.ts")).readTar(bytes), level);
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      if (!this.#reported.has(error)) yield toUnread(name, error);
      this.#reported.add(error);
    } finally {
      await reader.close();
    }
  }

  async *#entries(
    archive: string,
    entries: AsyncIterable<RawFile | Unread>,
    depth: number,
  ): AsyncIterable<RawFile | Unread> {
    for await (const entry of entries) {
      const path = isUnread(entry) ? entry.source : entry.name;
      if (MACOS_METADATA.test(path)) continue;
      if (DOCUMENT_PART.test(path)) this.#refuse(new ReadError(DOCUMENT_REASON));
      const name = `${archive}/${path.replace(LEADING_DOTS, "").slice(-LONGEST_ENTRY_NAME)}`;
      if (isUnread(entry)) {
        this.#spend(() => this.#budget.spendFile());
        yield { ...entry, source: name };
      } else {
        yield* this.open({ name, bytes: entry.bytes }, depth);
      }
      if (this.#isOverLimit) return;
    }
  }

  async *#leaf(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    const budget = this.#budget;
    try {
      for await (const chunk of bytes) {
        this.#spend(() => budget.checkTime());
        const room = budget.remainingBytes;
        if (chunk.length > room && room > 0) yield chunk.subarray(0, room);
        this.#spend(() => budget.spendBytes(chunk.length));
        yield chunk;
      }
    } catch (error) {
      this.#reported.add(error);
      throw error;
    }
  }

  /** A file that is refused counts too, or an archive of them would give reasons without end. */
  #refuse(error: ReadError): never {
    this.#spend(() => this.#budget.spendFile());
    throw error;
  }

  /** Notes a limit that is passed, because the entries after it would each fail in the same way. */
  #spend(charge: () => void): void {
    try {
      charge();
    } catch (error) {
      this.#isOverLimit = true;
      throw error;
    }
  }
}
