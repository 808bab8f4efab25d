import type { RepositoryEntry } from "../catalog/database.ts";
import { toTime } from "../tracker/time.ts";
import type { Services } from "./services.ts";

/** When the bot came to the repository. If no webhook said, GitHub is asked once. */
export async function findInstalledAt(
  installation: number,
  entry: RepositoryEntry,
  { database, installations, now }: Services,
): Promise<string> {
  if (entry.installedAt) return entry.installedAt;
  const installedAt = (await installations.createdAt(installation)) ?? toTime(now());
  await database.updateEntry(entry, { installedAt });
  return installedAt;
}
