import { LimitError } from "./file.ts";

/** How much may be read for one issue. */
export interface ReadLimits {
  unpackedBytes: number;
  files: number;
  archiveDepth: number;
  lineBytes: number;
  readingMs: number;
}

const MEGABYTE = 1024 * 1024;

/** Words a size as the messages about limits do. */
export function formatSize(bytes: number): string {
  return bytes >= MEGABYTE ? `${Number((bytes / MEGABYTE).toFixed(1))} MB` : `${bytes} bytes`;
}

/** What is left of one issue's limits. Each method throws a `LimitError` that names the limit once it is passed. */
export class Budget {
  readonly limits: ReadLimits;
  readonly #now: () => number;
  readonly #deadline: number;
  #bytes = 0;
  #files = 0;

  constructor(limits: ReadLimits, now: () => number) {
    this.limits = limits;
    this.#now = now;
    this.#deadline = now() + limits.readingMs;
  }

  get remainingMs(): number {
    return Math.max(0, this.#deadline - this.#now());
  }

  get remainingBytes(): number {
    return Math.max(0, this.limits.unpackedBytes - this.#bytes);
  }

  checkTime(): void {
    if (this.remainingMs === 0) {
      throw new LimitError(`stopped at the limit of ${this.limits.readingMs / 1000} s for reading one issue`);
    }
  }

  spendBytes(count: number): void {
    this.#bytes += count;
    if (this.#bytes > this.limits.unpackedBytes) {
      throw new LimitError(`stopped at the limit of ${formatSize(this.limits.unpackedBytes)} of unpacked text`);
    }
  }

  spendFile(): void {
    this.#files += 1;
    if (this.#files > this.limits.files) throw new LimitError(`stopped at the limit of ${this.limits.files} files`);
  }
}
