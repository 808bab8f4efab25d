// GitHub lists what has changed, but not what is gone. So the whole list of issues is walked now and then, a few pages
// at a time, and an issue on record that it lacks is looked at.

import * as z from "zod";
import { KEYS } from "../catalog/bugs/summary.ts";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import type { DamagedFiles } from "../catalog/records/damaged-files.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import { DAY_MS, MINUTE_MS } from "../model/durations.ts";
import { toTime } from "../tracker/time.ts";
import type { RepositoryContext } from "../triage/context.ts";

const PAGES_PER_STEP = 10;
const MOST_SUSPECTS = 50;
/** Just under an hour, so that an hourly schedule finds each step due. */
const STEP_PAUSE_MS = 55 * MINUTE_MS;
const WALK_PAUSE_MS = DAY_MS - 5 * MINUTE_MS;
const DAMAGED_KEPT_MS = 30 * DAY_MS;

const stateSchema = storedObject({
  /** Null between two walks. */
  cursor: z.string().nullable(),
  /** The issues that were on record when the walk began, and that it has not met yet. */
  unseen: z.array(z.number()),
  /** When each copy of a damaged file was first seen. */
  damaged: z.record(z.string(), z.string()),
});

/** Takes the walk a step further. Returns the issues that may be deleted, or have lost a comment. */
export async function walkForDeletions(
  database: Database,
  entry: RepositoryEntry,
  { tracker, now }: Pick<RepositoryContext, "tracker" | "now">,
): Promise<number[]> {
  const { records, index } = database.catalog(entry);
  const document = database.document(entry, "deletions", stateSchema);
  const saved = await document.read();
  const view = await index.view();
  const unseen = new Set(saved?.cursor ? saved.unseen : await index.numbers());
  const commented = new Set(view.withKey(KEYS.commented));

  const suspects: number[] = [];
  let cursor = saved?.cursor ?? null;
  for (let pages = 0; pages < PAGES_PER_STEP && suspects.length < MOST_SUSPECTS; pages++) {
    const { items, next } = await tracker.numberPage({ since: null, cursor });
    for (const { number, commentCount } of items) {
      unseen.delete(number);
      const stored = commented.has(number) ? (await records.load(number)).record.issue : null;
      if (stored && stored.commentCount > commentCount) suspects.push(number);
    }
    cursor = next;
    if (cursor === null) break;
  }
  const missing = cursor === null ? [...unseen].filter((number) => view.summary(number)) : [];

  const damaged = await expireDamaged(records.damaged, saved?.damaged ?? {}, now());
  await document.update((stored) => ({ ...stored, cursor, unseen: cursor === null ? [] : [...unseen], damaged }));
  const isDone = cursor === null && missing.length <= MOST_SUSPECTS;
  await database.updateEntry(entry, { deletionsDueAt: toTime(now() + (isDone ? WALK_PAUSE_MS : STEP_PAUSE_MS)) });
  return [...suspects, ...missing.slice(0, MOST_SUSPECTS)];
}

/** The first walk is a day after the installation, whose import has just seen every issue. */
export function isWalkDue({ deletionsDueAt, installedAt, importing }: RepositoryEntry, now: number): boolean {
  const first = installedAt ? Date.parse(installedAt) + WALK_PAUSE_MS : 0;
  return !importing && now >= (deletionsDueAt ? Date.parse(deletionsDueAt) : first);
}

/** Nobody can tell what a damaged record holds, so its copy is not kept for ever. */
async function expireDamaged(
  files: DamagedFiles,
  seen: Record<string, string>,
  now: number,
): Promise<Record<string, string>> {
  const kept: Record<string, string> = {};
  for (const { file } of await files.list()) {
    const since = seen[file] ?? toTime(now);
    if (now - Date.parse(since) < DAMAGED_KEPT_MS) kept[file] = since;
    else await files.remove(file);
  }
  return kept;
}
