import { HOUR_MS } from "../model/durations.ts";
import type { RateLimitError } from "../tracker/errors.ts";

/** Waits stop growing here, and a limit that comes this long after the last is not a repeat of it. */
const LONGEST_WAIT_MS = HOUR_MS;

/**
 * The limits that installations have met. GitHub wants no requests while one lasts, and each waiting job would spend
 * several before it met the limit itself.
 */
export class RateLimits {
  readonly #limits = new Map<number, { until: number; repeats: number }>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** How long the installation must still wait. */
  waitMs(installation: number): number {
    return Math.max(0, (this.#limits.get(installation)?.until ?? 0) - this.#now());
  }

  /** Returns how long to wait: what GitHub asks, doubled for each secondary limit in a row. */
  noteLimit(installation: number, { waitMs, isSecondary }: RateLimitError): number {
    const now = this.#now();
    const last = this.#limits.get(installation);
    // Jobs that were already running meet the same limit, which is no repeat.
    const isSame = last !== undefined && last.until > now;
    const repeats = isSecondary && last && now - last.until < LONGEST_WAIT_MS ? last.repeats + (isSame ? 0 : 1) : 0;
    const grown = Math.max(waitMs, Math.min(waitMs * 2 ** repeats, LONGEST_WAIT_MS));
    this.#limits.set(installation, { until: Math.max(now + grown, last?.until ?? 0), repeats });
    return this.waitMs(installation);
  }

  /** A write that GitHub took ends the row. A read does not, since reads go on while writes are limited. */
  noteWrite(installation: number): void {
    if (this.waitMs(installation) === 0) this.#limits.delete(installation);
  }
}
