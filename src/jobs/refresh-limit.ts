// One change to a bug's first report puts the comments on all its other reports out of date, and an issue's author can
// make such a change at will. So past a small allowance, the refreshes that non-maintainers cause wait and are merged.
import * as z from "zod";
import { type Outdated, outdatedAround } from "../catalog/bugs/comment-inputs.ts";
import type { RepositoryEntry } from "../catalog/database.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import { HOUR_MS } from "../model/durations.ts";
import type { JobOf } from "../queue/job.ts";
import type { Tracker } from "../tracker/tracker.ts";
import { type FollowUp, type Handled, refreshesAfter } from "./follow-up.ts";
import type { Services } from "./services.ts";

/** A change goes out at once, and whole, while fewer refreshes than this have. */
const ALLOWANCE = 10;
/** After that, each pause is twice the last, up to an hour. */
const FIRST_PAUSE_MS = 30_000;

const usageSchema = storedObject({
  spent: z.number(),
  /** Zero while the allowance lasts. */
  pauseMs: z.number(),
  /** When the latest pause ends, or before any, when the count began. It starts afresh an hour after this. */
  dueAt: z.number(),
});
type Usage = z.infer<typeof usageSchema>;

/** The refreshes that a triage calls for: now, or as one later job that finds what is still out of date by then. */
export async function limitedRefreshes(
  job: JobOf<"triage">,
  outdated: Outdated[],
  { database, entry, tracker, now }: Services & { entry: RepositoryEntry; tracker: Tracker },
): Promise<FollowUp[]> {
  const { installation, repository, issue, by } = job;
  if (
    outdated.length === 0 ||
    by === undefined ||
    (await tracker.isMaintainer({ author: { login: by, isBot: false }, association: "NONE" }))
  ) {
    return refreshesAfter(job, outdated);
  }
  const { pauseMs, dueAt } = await database
    .document(entry, "refreshes", usageSchema)
    .update((usage) => afterChange(usage, outdated.length, now()));
  if (pauseMs === 0) return refreshesAfter(job, outdated);
  // Every change during one pause gives the same id, so the queue merges them.
  const id = `refresh-around-${repository.id}-${issue}-${dueAt}`;
  return [{ job: { id, installation, repository, kind: "refresh-around", issue }, delayMs: dueAt - now() }];
}

export async function handleRefreshAround(job: JobOf<"refresh-around">, { database }: Services): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (!entry) return { outcome: "uninstalled" };
  const outdated = outdatedAround(await database.catalog(entry).bugs(), job.issue);
  return { outcome: "refreshing", followUps: refreshesAfter(job, outdated) };
}

function afterChange(usage: Usage | null, refreshes: number, now: number): Usage {
  if (!usage || now > usage.dueAt + HOUR_MS) return { spent: refreshes, pauseMs: 0, dueAt: now };
  if (usage.spent < ALLOWANCE) return { ...usage, spent: usage.spent + refreshes };
  if (usage.pauseMs > 0 && usage.dueAt > now) return usage;
  const pauseMs = Math.min(usage.pauseMs * 2 || FIRST_PAUSE_MS, HOUR_MS);
  return { ...usage, pauseMs, dueAt: now + pauseMs };
}
