import type { BotState, LinkedLog } from "../../catalog/records/record.ts";
import type { RepositoryContext } from "../context.ts";
import { cappedUntil } from "../hourly-cap.ts";
import { fetchLogs, type LogOptions, unfollowedLog, type WantedLog } from "./logs.ts";

export interface DownloadOptions {
  /** Whether links are fetched at all. */
  follow: boolean;
  /** Whether new downloads count against the hourly cap. */
  capped?: boolean;
  /** Set for a full backfill, which analyses every text again, and fetches each log last fetched before this time. */
  refetchBefore?: string | null;
}

/** Fetches the links that are new or due, unless the hourly cap puts them off. */
export async function downloadDueLogs(
  { host, now }: RepositoryContext,
  wanted: WantedLog[],
  bot: BotState,
  options: DownloadOptions & Pick<LogOptions, "patterns"> & { isRerun: boolean },
): Promise<{ logs: LinkedLog[]; usedCap: boolean }> {
  const { follow, capped = false, refetchBefore, patterns, isRerun } = options;
  if (!follow) {
    return { logs: wanted.filter((log) => !log.stored).map((log) => unfollowedLog(log, null)), usedCap: false };
  }
  const due = wanted.filter(({ stored }) => {
    if (isRerun || !stored || (refetchBefore && (stored.fetchedAt ?? "") < refetchBefore)) return true;
    return stored.retryAt ? Date.parse(stored.retryAt) <= now() : stored.attempts === 0;
  });
  // A download that was put off still counts when its turn comes, whichever event brings the turn.
  const counted = isRerun ? [] : due.filter(({ stored }) => (stored?.retryAt ? stored.attempts === 0 : capped));
  const until = counted.length > 0 ? cappedUntil(bot.downloadTimes, now()) : null;
  const putOff = until ? counted : [];
  const fetched = await fetchLogs(
    due.filter((log) => !putOff.includes(log)),
    { host, now, patterns },
  );
  return {
    logs: [...fetched, ...putOff.map((log) => unfollowedLog(log, until))],
    usedCap: counted.length > putOff.length,
  };
}
