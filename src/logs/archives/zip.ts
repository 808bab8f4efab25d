// Reads a zip as it downloads, by walking the header before each entry (PKWARE's APPNOTE, 4.3). It is written here
// because a zip that is cut off by a limit must still give its logs, in constant memory. yauzl and adm-zip start from
// the directory at the archive's end, so they need the whole file. fflate can stream, but it checks no CRC and has no
// backpressure: a chunk is unpacked in full before a limit on unpacked bytes can stop it.
import { crc32 } from "node:zlib";
import { ByteReader } from "../byte-reader.ts";
import { type RawFile, ReadError, type Unread } from "../file.ts";
import { inflate } from "./gzip.ts";

const ENTRY_MARK = 0x04034b50;
const DIRECTORY_MARKS = [0x02014b50, 0x06054b50, 0x06064b50];
const DESCRIPTOR_MARK = Buffer.from("504b0708", "hex");
const HEADER_BYTES = 30;
const DESCRIPTOR_BYTES = 16;
const ZIP64_DESCRIPTOR_BYTES = 24;
const ZIP64_FIELD = 1;
const FLAGS = { encrypted: 1, sizeFollows: 8 };
const METHODS = { stored: 0, deflated: 8 };

interface Entry {
  name: string;
  isEncrypted: boolean;
  method: number;
  checksum: number;
  /** Null where the size and checksum follow the data, as writers that stream put them. */
  packedSize: number | null;
}

/** Yields the files of a zip stream. What is unread of one file is skipped when the next is asked for. */
export async function* readZip(bytes: AsyncIterable<Uint8Array>): AsyncIterable<RawFile | Unread> {
  const input = new ZipInput(bytes);
  for (let entry = await input.nextEntry(); entry; entry = await input.nextEntry()) {
    if (entry.name.endsWith("/")) continue;
    const reason = whyUnreadable(entry);
    yield reason
      ? { source: entry.name, reason, transient: false }
      : { name: entry.name, bytes: unpacked(entry, input) };
  }
}

function whyUnreadable({ isEncrypted, method }: Entry): string | null {
  if (isEncrypted) return "it is encrypted";
  return Object.values(METHODS).includes(method) ? null : "it is packed by a zip method other than deflate";
}

async function* unpacked(entry: Entry, input: ZipInput): AsyncIterable<Uint8Array> {
  let checksum = 0;
  const isDeflated = entry.method === METHODS.deflated && entry.packedSize !== 0;
  for await (const chunk of isDeflated ? inflate(input.data()) : input.data()) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  await input.skipData();
  if (checksum !== entry.checksum) throw new ReadError("the archive is damaged");
}

/** A position in a zip stream: at a header, or within an entry's packed data. */
class ZipInput {
  readonly #reader: ByteReader;
  readonly #cutOff = new ReadError("the archive is cut off");
  #entry: Entry | null = null;
  #taken = 0;

  constructor(bytes: AsyncIterable<Uint8Array>) {
    this.#reader = new ByteReader(bytes);
  }

  async nextEntry(): Promise<Entry | null> {
    await this.skipData();
    const mark = (await this.#need(4)).readUInt32LE(0);
    if (DIRECTORY_MARKS.includes(mark)) return null;
    if (mark !== ENTRY_MARK) throw new ReadError("the archive is damaged");

    const header = await this.#read(HEADER_BYTES);
    const name = await this.#read(header.readUInt16LE(26));
    const extra = await this.#read(header.readUInt16LE(28));
    const flags = header.readUInt16LE(6);
    const size = header.readUInt32LE(18);
    this.#taken = 0;
    this.#entry = {
      name: name.toString().replaceAll("\\", "/"),
      isEncrypted: (flags & FLAGS.encrypted) !== 0,
      method: header.readUInt16LE(8),
      checksum: header.readUInt32LE(14),
      packedSize: flags & FLAGS.sizeFollows ? null : size === 0xffffffff ? zip64Size(extra) : size,
    };
    return this.#entry;
  }

  /** Yields what is left of the current entry's packed data. */
  async *data(): AsyncIterable<Uint8Array> {
    while (this.#entry) {
      const count = await this.#dataAtHand(this.#entry);
      this.#taken += count;
      if (count > 0) yield this.#reader.take(count);
      else this.#entry = null;
    }
  }

  async skipData(): Promise<void> {
    for await (const _ of this.data());
  }

  /** How many of the next bytes are surely the entry's. None means that it has ended. */
  async #dataAtHand(entry: Entry): Promise<number> {
    if (entry.packedSize === this.#taken) return 0;
    if (entry.packedSize !== null) return Math.min((await this.#need(1)).length, entry.packedSize - this.#taken);

    const ahead = await this.#reader.peek(ZIP64_DESCRIPTOR_BYTES + 2);
    if (ahead.length < DESCRIPTOR_BYTES) return (await this.#need(1)).length;
    const count = this.#bytesBeforeDescriptor(ahead);
    if (count > 0) return count;
    entry.checksum = ahead.readUInt32LE(4);
    // Nothing reliable says which length a descriptor has, but the next header starts with "PK".
    const isShort = ahead.toString("latin1", DESCRIPTOR_BYTES, DESCRIPTOR_BYTES + 2) === "PK";
    this.#reader.take(isShort ? DESCRIPTOR_BYTES : ZIP64_DESCRIPTOR_BYTES);
    return 0;
  }

  /** The descriptor's mark can occur in data too, but not followed by the count of the bytes before it. */
  #bytesBeforeDescriptor(ahead: Buffer): number {
    const last = ahead.length - DESCRIPTOR_BYTES;
    for (
      let at = ahead.indexOf(DESCRIPTOR_MARK);
      at !== -1 && at <= last;
      at = ahead.indexOf(DESCRIPTOR_MARK, at + 1)
    ) {
      if (ahead.readUInt32LE(at + 8) === (this.#taken + at) >>> 0) return at;
    }
    return last + 1;
  }

  async #read(count: number): Promise<Buffer> {
    await this.#need(count);
    return this.#reader.take(count);
  }

  async #need(count: number): Promise<Buffer> {
    const ahead = await this.#reader.peek(count);
    if (ahead.length >= count) return ahead;
    this.#reader.throwIfFailed();
    throw this.#cutOff;
  }
}

function zip64Size(extra: Buffer): number {
  for (let at = 0; at + 20 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) === ZIP64_FIELD) return Number(extra.readBigUInt64LE(at + 12));
  }
  throw new ReadError("the archive is damaged");
}
