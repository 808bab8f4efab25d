export const MEGABYTE = 1024 * 1024;

/** The host's limits. Past one, the bot keeps what it has read and names the limit. */
export interface Limits {
  links: number;
  downloadBytes: number;
  redirects: number;
  downloadMs: number;
  unpackedBytes: number;
  files: number;
  archiveDepth: number;
  lineBytes: number;
  readingMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  links: 20,
  downloadBytes: 32 * MEGABYTE,
  redirects: 5,
  downloadMs: 20_000,
  unpackedBytes: 512 * MEGABYTE,
  files: 1000,
  archiveDepth: 2,
  lineBytes: MEGABYTE,
  readingMs: 60_000,
};
