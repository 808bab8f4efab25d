// GitHub can send an event before its API shows the issue or the comment that the event is about.
import type { IssueJob } from "../queue/job.ts";
import { childId, type FollowUp } from "./follow-up.ts";

const PAUSES_MS = [3000, 10_000, 60_000];

/** How many more looks an event's job starts with. */
export const REREADS = PAUSES_MS.length;

/** The same job a little later, or nothing once it has looked often enough. */
export function reread(job: IssueJob): FollowUp[] {
  if (!job.rereads) return [];
  const again = { ...job, id: childId(job, "reread"), rereads: job.rereads - 1 };
  return [{ job: again, delayMs: PAUSES_MS.at(-job.rereads) }];
}

export function isReread({ rereads = REREADS }: IssueJob): boolean {
  return rereads < REREADS;
}
