import { toTime } from "../../tracker/time.ts";

/** How often in an hour an issue's author can cause downloads, with `/triage` or by editing. */
const HOURLY_CAP = 5;

const HOUR_MS = 60 * 60 * 1000;

/** When the cap next allows a download, or null if it does now. */
export function cappedUntil(spent: string[], now: number): string | null {
  const oldest = withinHour(spent, now).at(-HOURLY_CAP);
  return oldest ? toTime(Date.parse(oldest) + HOUR_MS) : null;
}

export function spend(spent: string[], now: number): string[] {
  return [...withinHour(spent, now), toTime(now)];
}

function withinHour(spent: string[], now: number): string[] {
  return spent.filter((time) => Date.parse(time) > now - HOUR_MS);
}
