import { setTimeout as sleep } from "node:timers/promises";
import bars, { type Options, SingleBar } from "cli-progress";
import { GitHubError, RateLimitError } from "../../tracker/errors.ts";
import { note } from "./terminal.ts";

const LINE_INTERVAL_MS = 5000;
const RETRY_DELAYS_MS = [1000, 5000, 20_000];

/** Until the bar has moved it has no rate, and gives the time left as the text "INF" or "NULL". */
function formatTime(seconds: number, options: Options, rounding: number): string {
  if (!Number.isFinite(Number(seconds))) return "unknown time";
  // Rounded first: the library rounds only the last unit, and so writes 118 seconds as "1m60s".
  const step = seconds > 3600 ? 60 : seconds > 10 ? rounding : 1;
  return bars.Format.TimeFormat(Math.round(seconds / step) * step, options, rounding);
}

/** Progress on standard error: a bar in a terminal, and a line every few seconds in a pipe. */
export class Progress {
  #bar: SingleBar | null = null;
  #phase = "";

  /** `expected` is an estimate, or null where there is none. */
  show(phase: string, done: number, expected: number | null): void {
    const total = Math.max(expected ?? 0, done, 1);
    if (phase !== this.#phase) this.stop();
    if (!this.#bar) {
      const estimate =
        expected === null ? "{value}, {duration_formatted}" : "{bar} {value}/{total}, {eta_formatted} left";
      this.#bar = new SingleBar({
        format: `${phase}: ${estimate}`,
        formatTime,
        barsize: 24,
        etaBuffer: 500,
        noTTYOutput: true,
        notTTYSchedule: LINE_INTERVAL_MS,
        // Line wrapping is left on, since a killed process could not turn it back on.
        linewrap: true,
      });
      this.#phase = phase;
      this.#bar.start(total, done);
    }
    this.#bar.setTotal(total);
    this.#bar.update(done);
  }

  stop(): void {
    this.#bar?.stop();
    this.#bar = null;
  }

  /** Makes a request, waiting out every rate limit and a few of GitHub's passing faults. */
  readonly retrying = async <T>(request: () => Promise<T>): Promise<T> => {
    for (let faults = 0; ; ) {
      try {
        return await request();
      } catch (error) {
        const isPassing = error instanceof GitHubError && (error.status ?? 500) >= 500;
        const waitMs =
          error instanceof RateLimitError ? error.waitMs : isPassing ? RETRY_DELAYS_MS[faults++] : undefined;
        if (waitMs === undefined || !(error instanceof Error)) throw error;
        this.stop();
        note(`${error.message}. Trying again at ${new Date(Date.now() + waitMs).toLocaleTimeString("en-GB")}.`);
        await sleep(waitMs);
      }
    }
  };
}
