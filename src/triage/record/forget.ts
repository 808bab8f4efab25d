import type { Catalog } from "../../catalog/catalog.ts";
import { blankRecord } from "../../catalog/records/record.ts";
import type { Loaded } from "../../catalog/records/records.ts";
import { toTime } from "../../tracker/time.ts";
import type { RepositoryContext } from "../context.ts";

/** Empties the record of an issue that was deleted or transferred. What is left keeps older readings out. */
export async function forgetIssue({ records, index }: Catalog, number: number, readAt: string): Promise<Loaded> {
  const emptied = await records.update(await records.load(number), () => ({ ...blankRecord(number), readAt }));
  if (emptied.record.revision > 0 || !(await index.view()).summary(number)) return emptied;
  // The record was deleted by hand, and the index would keep the issue.
  return records.outrank(emptied);
}

/** Asks GitHub for each of these issues, and forgets those that are gone. Returns whether any was. */
export async function forgetDeleted({ tracker, catalog, now }: RepositoryContext, issues: number[]): Promise<boolean> {
  let isAnyGone = false;
  for (const number of issues) {
    const readAt = toTime(now());
    if (await tracker.issue(number)) continue;
    const bugs = await catalog.publish((await forgetIssue(catalog, number, readAt)).record);
    isAnyGone ||= !bugs.view.summary(number);
  }
  return isAnyGone;
}
