import { HOUR_MS } from "../model/durations.ts";
import { toTime } from "../tracker/time.ts";

/**
 * A round of downloads on an issue is allowed while the last hour has had fewer than this many. Strangers stop early,
 * so the rest of the rounds are the author's alone.
 */
const HOURLY_CAPS = { author: 5, stranger: 2 };

/** When the cap next allows a download, or null if it does now. */
export function cappedUntil(
  downloadTimes: string[],
  now: number,
  who: keyof typeof HOURLY_CAPS = "author",
): string | null {
  const oldest = withinHour(downloadTimes, now).at(-HOURLY_CAPS[who]);
  return oldest ? toTime(Date.parse(oldest) + HOUR_MS) : null;
}

export function spend(downloadTimes: string[], now: number): string[] {
  return [...withinHour(downloadTimes, now), toTime(now)];
}

function withinHour(downloadTimes: string[], now: number): string[] {
  return downloadTimes.filter((time) => Date.parse(time) > now - HOUR_MS);
}
