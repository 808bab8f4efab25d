import { crc32 } from "node:zlib";
import * as z from "zod";
import type { PostingLists } from "./postings.ts";
import type { Segment } from "./segment.ts";
import type { Texts } from "./texts.ts";

/*
 * Snapshots and the journal share one layout. The first four words keep their meaning in every format,
 * so that any release can tell a newer index from a damaged one.
 *
 *   magic, CRC-32 of all that follows, format, version      32 bits each
 *   the byte length of each section                         32 bits each
 *   the sections, each starting on a multiple of 8 bytes    the manifest as JSON, then the segment's columns
 *
 * Columns are used in place, with no parsing and no copy.
 */
const MAGIC = 0x58514e49;
const FORMAT = 1;
const CHECKED_FROM = 8;
const FIXED_BYTES = 16;
const SECTIONS = 14;
const ALIGNMENT = 8;

const manifestSchema = z.object({ generation: z.int().min(0), snapshots: z.array(z.string()) });

/** The snapshots that a journal's changes apply to, oldest first. `generation` rises whenever that list changes. */
export type Manifest = z.infer<typeof manifestSchema>;

export const NO_SNAPSHOTS: Manifest = { generation: 0, snapshots: [] };

export interface IndexFile {
  manifest: Manifest;
  segment: Segment;
}

/** The index was written by a later release. It is left as it is. */
export class NewerIndexError extends Error {
  override readonly name = "NewerIndexError";

  constructor(found: { format: number; version: number }, version: number) {
    super(
      `The index was written by a newer release of Inquest (format ${found.format}, version ${found.version}; ` +
        `this one has format ${FORMAT}, version ${version}). Upgrade Inquest to use it.`,
    );
  }
}

export function encodeFile({ manifest, segment }: IndexFile, version: number): Uint8Array {
  const { numbers, revisions, lengths, summaries, terms, keyNames, keys } = segment;
  const sections = [
    Buffer.from(JSON.stringify(manifest)),
    ...[numbers, revisions, lengths],
    ...[summaries, keyNames].flatMap(({ starts, bytes }) => [starts, bytes]),
    ...[terms, keys].flatMap(({ ids, starts, postings }) => [ids, starts, postings]),
  ];
  let offset = aligned(FIXED_BYTES + 4 * SECTIONS);
  const file = Buffer.alloc(sections.reduce((sum, section) => sum + aligned(section.byteLength), offset));
  for (const [position, section] of sections.entries()) {
    file.writeUInt32LE(section.byteLength, FIXED_BYTES + 4 * position);
    file.set(new Uint8Array(section.buffer, section.byteOffset, section.byteLength), offset);
    offset += aligned(section.byteLength);
  }
  file.writeUInt32LE(MAGIC, 0);
  file.writeUInt32LE(FORMAT, 8);
  file.writeUInt32LE(version, 12);
  file.writeUInt32LE(crc32(file.subarray(CHECKED_FROM)), 4);
  return file;
}

/** Returns null for a file that is damaged or out of date. Throws `NewerIndexError` for one from a later release. */
export function decodeFile(stored: Uint8Array, version: number): IndexFile | null {
  // A small buffer from Node's pool may start anywhere, and a typed array may not.
  const bytes = stored.byteOffset % ALIGNMENT === 0 ? stored : new Uint8Array(stored);
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (file.length < FIXED_BYTES || file.readUInt32LE(0) !== MAGIC) return null;
  if (file.readUInt32LE(4) !== crc32(file.subarray(CHECKED_FROM))) return null;
  const found = { format: file.readUInt32LE(8), version: file.readUInt32LE(12) };
  if (found.format > FORMAT || found.version > version) throw new NewerIndexError(found, version);
  return found.format === FORMAT && found.version === version ? readSections(file) : null;
}

function readSections(file: Buffer): IndexFile {
  let position = 0;
  let offset = aligned(FIXED_BYTES + 4 * SECTIONS);
  function bytes(): Buffer {
    const section = file.subarray(offset, offset + file.readUInt32LE(FIXED_BYTES + 4 * position++));
    offset += aligned(section.length);
    return section;
  }
  function words(): Uint32Array {
    const { buffer, byteOffset, length } = bytes();
    return new Uint32Array(buffer, byteOffset, length / Uint32Array.BYTES_PER_ELEMENT);
  }
  function floats(): Float64Array {
    const { buffer, byteOffset, length } = bytes();
    return new Float64Array(buffer, byteOffset, length / Float64Array.BYTES_PER_ELEMENT);
  }
  const texts = (): Texts => ({ starts: words(), bytes: bytes() });
  const lists = (): PostingLists => ({ ids: words(), starts: words(), postings: words() });
  return {
    manifest: manifestSchema.parse(JSON.parse(bytes().toString())),
    segment: {
      numbers: floats(),
      revisions: floats(),
      lengths: words(),
      summaries: texts(),
      keyNames: texts(),
      terms: lists(),
      keys: lists(),
    },
  };
}

function aligned(length: number): number {
  return Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}
