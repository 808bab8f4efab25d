/** Enough of a file's start to tell its format: one tar header. */
export const FORMAT_BYTES = 512;

const SIGNATURES = [
  { format: "gzip", offset: 0, hex: "1f8b08" },
  { format: "zip", offset: 0, hex: "504b0304" },
  // A zip with no entries.
  { format: "zip", offset: 0, hex: "504b0506" },
  // "ustar", as POSIX and GNU end it.
  { format: "tar", offset: 257, hex: "757374617200" },
  { format: "tar", offset: 257, hex: "7573746172202000" },
  { format: "7z", offset: 0, hex: "377abcaf271c" },
  { format: "rar", offset: 0, hex: "526172211a07" },
  { format: "xz", offset: 0, hex: "fd377a585a00" },
  { format: "zstd", offset: 0, hex: "28b52ffd" },
  // The first block's mark, because the "BZh" before it could start a text.
  { format: "bzip2", offset: 4, hex: "314159265359" },
] as const;

export type ArchiveFormat = (typeof SIGNATURES)[number]["format"];

/** The kind of archive that starts with these bytes, or null for any other file. */
export function archiveFormat(head: Buffer): ArchiveFormat | null {
  const match = SIGNATURES.find(({ offset, hex }) => head.toString("hex", offset, offset + hex.length / 2) === hex);
  return match?.format ?? null;
}
