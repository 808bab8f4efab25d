import { toTime } from "../tracker/time.ts";

/** How often in an hour an issue's author can cause downloads, with `/triage` or by editing. */
const HOURLY_CAP = 5;

const HOUR_MS = 60 * 60 * 1000;

/** When the cap next allows a download, or null if it does now. */
export function cappedUntil(downloadTimes: string[], now: number): string | null {
  const oldest = withinHour(downloadTimes, now).at(-HOURLY_CAP);
  return oldest ? toTime(Date.parse(oldest) + HOUR_MS) : null;
}

export function spend(downloadTimes: string[], now: number): string[] {
  return [...withinHour(downloadTimes, now), toTime(now)];
}

function withinHour(downloadTimes: string[], now: number): string[] {
  return downloadTimes.filter((time) => Date.parse(time) > now - HOUR_MS);
}
