import * as z from "zod";
import { UsageError } from "../config/usage-error.ts";
import { DAY_MS } from "../model/durations.ts";
import { toTime } from "../tracker/time.ts";

/** From `since`, up to but not including `until`. */
export interface Period {
  since: string;
  until: string;
}

export const WEEK_MS = 7 * DAY_MS;
const A_MONDAY = Date.UTC(1970, 0, 5);

/** The latest Monday, 00:00 UTC, that is not after this time. */
export function weekStart(time: number): number {
  return A_MONDAY + Math.floor((time - A_MONDAY) / WEEK_MS) * WEEK_MS;
}

/** By default, the seven days up to now. A day that is given with no time counts whole, at either end. */
export function parsePeriod(given: Partial<Period>, now: number): Period {
  const until = given.until === undefined ? now : parseTime("--until", given.until, DAY_MS);
  const since = given.since === undefined ? until - WEEK_MS : parseTime("--since", given.since, 0);
  if (since >= until)
    throw new UsageError(`--since ${given.since} is not before ${given.until ? `--until ${given.until}` : "now"}.`);
  return { since: toTime(since), until: toTime(until) };
}

function parseTime(flag: string, given: string, intoDayMs: number): number {
  const text = given.trim().replace(" ", "T");
  if (z.iso.date().safeParse(text).success) return Date.parse(text) + intoDayMs;
  // A time with no zone is in UTC, like the days.
  const zoned = [text, `${text}Z`].find(
    (each) => z.iso.datetime({ offset: true }).safeParse(withSeconds(each)).success,
  );
  if (zoned) return Date.parse(zoned);
  throw new UsageError(`${flag} "${given}" is not a date: write YYYY-MM-DD, or a time such as 2025-03-01T12:00:00Z.`);
}

function withSeconds(time: string): string {
  // 2025-03-01T12:00+01:00
  const endOfMinutes = /(?<=T\d\d:\d\d)(?!:)/;
  return time.replace(endOfMinutes, ":00");
}
