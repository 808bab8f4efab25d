import { z } from "zod";

const issueNumber = z.number().int().positive();

const common = {
  /** The webhook delivery's GUID, or an id derived from the job that led to this one. Queues deduplicate by it. */
  id: z.string().min(1),
  installation: z.number().int(),
  repository: z.object({ id: z.number().int(), owner: z.string(), name: z.string() }),
};

/**
 * Why an issue is looked at. The work is the same, except that "opened" shows the issue to be newer than the
 * installation, and downloads after "edited" count against the hourly cap.
 */
const triageCause = z.enum(["opened", "edited", "commented", "state", "asked", "refresh", "retry"]);

export const jobSchema = z.discriminatedUnion("kind", [
  z.object({
    ...common,
    kind: z.literal("triage"),
    issue: issueNumber,
    cause: triageCause,
    /** For a refresh, a hash of the comment's inputs at the time that it was found to be out of date. */
    stale: z.string().optional(),
  }),
  z.object({ ...common, kind: z.literal("command"), issue: issueNumber, comment: z.number().int() }),
  z.object({ ...common, kind: z.literal("install"), at: z.string() }),
  z.object({ ...common, kind: z.literal("backfill") }),
  z.object({ ...common, kind: z.literal("reanalyze") }),
  z.object({ ...common, kind: z.literal("release") }),
  z.object({ ...common, kind: z.literal("fold") }),
  z.object({ ...common, kind: z.literal("erase") }),
  z.object({ ...common, kind: z.literal("rename") }),
  // GitHub need not list an installation's repositories when it ends, so this job has none: it finds them in the store.
  z.object({ ...common, kind: z.literal("uninstall"), repository: z.null() }),
]);

export type Job = z.infer<typeof jobSchema>;
export type JobOf<Kind extends Job["kind"]> = Extract<Job, { kind: Kind }>;
export type TriageCause = z.infer<typeof triageCause>;

/** Jobs of one group run one at a time, in order. An issue is a group, and so is each kind of repository-wide work. */
export function jobGroup(job: Job): string {
  return `${job.repository?.id ?? job.installation}-${"issue" in job ? job.issue : job.kind}`;
}
