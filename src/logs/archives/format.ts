import { filetypename, register } from "magic-bytes.js";

/** Enough of a file's start to tell its format: one tar header. */
export const FORMAT_BYTES = 512;

// The library lacks zstd, and knows bzip2 only by "BZh", which could start a text.
register("zstd", ["0x28", "0xb5", "0x2f", "0xfd"]);
register("bzip2", ["0x42", "0x5a", "0x68", "?", "0x31", "0x41", "0x59", "0x26", "0x53", "0x59"]);

const FORMATS = ["gzip", "zip", "tar", "7z", "rar", "xz", "zstd", "bzip2"] as const;

export type ArchiveFormat = (typeof FORMATS)[number];

/** The kind of archive that starts with these bytes, or null for any other file. */
export function archiveFormat(head: Uint8Array): ArchiveFormat | null {
  const types = filetypename(head).map((type) => (type === "gz" ? "gzip" : type));
  return FORMATS.find((format) => types.includes(format)) ?? null;
}
