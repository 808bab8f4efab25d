// What one run of a workflow leaves for the next, in jobs.json.
import * as z from "zod";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import type { StoredDocument } from "../catalog/records/stored-json.ts";
import { storedObject } from "../catalog/records/stored-object.ts";
import { type OneRunOptions, OneRunQueue, waitingJobSchema } from "../queue/one-run.ts";
import { tellsOfOutage } from "../tracker/github/errors.ts";

const leftJobsSchema = storedObject({
  /** A job that this release cannot read is kept as it is, for the release that wrote it. */
  waiting: z.array(z.looseObject({ job: z.looseObject({ id: z.string() }) })),
  /** The issues to look at again once the settings are valid. */
  awaitingSettings: z.array(z.number().int()).optional(),
  /** The number of the first run that saved, for as long as the runs before it have not been looked up. */
  lostBefore: z.number().int().optional(),
});

export type LeftJobs = StoredDocument<z.infer<typeof leftJobsSchema>>;

export interface QueueOptions extends Pick<OneRunOptions, "rank" | "now" | "sleep"> {
  /** Given the issues that await valid settings in the store, returns those that do now. */
  awaitingSettings(stored: number[]): number[];
}

export function leftJobs(database: Database, entry: RepositoryEntry): LeftJobs {
  return database.document(entry, "jobs", leftJobsSchema);
}

/** A queue that starts with the jobs that were left, and leaves its own in the same place. */
export async function resumeQueue(left: LeftJobs, options: QueueOptions): Promise<OneRunQueue> {
  return new OneRunQueue({
    ...options,
    isOutage: tellsOfOutage,
    waiting: ((await left.read())?.waiting ?? []).flatMap((item) => waitingJobSchema.safeParse(item).data ?? []),
    async save(waiting, known) {
      await left.update((stored) => {
        const others = stored?.waiting.filter(({ job }) => !known.has(job.id)) ?? [];
        const issues = [...new Set(options.awaitingSettings(stored?.awaitingSettings ?? []))];
        return {
          ...stored,
          waiting: [...others, ...waiting],
          awaitingSettings: issues.length > 0 ? issues : undefined,
        };
      });
    },
  });
}
