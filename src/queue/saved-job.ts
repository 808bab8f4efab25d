import { createHash } from "node:crypto";
import * as z from "zod";
import { type Job, jobSchema } from "./job.ts";

/** The queue's folders in the store. A job has the same file name in each. */
export const FOLDERS = {
  waiting: "queue/waiting/",
  dead: "queue/dead/",
  /** Where `inquest jobs retry` puts jobs for the running queue, since only the queue writes to `waiting`. */
  revived: "queue/revived/",
  damaged: "queue/damaged/",
};

export const savedJobSchema = z.object({
  job: jobSchema,
  /** Its place in its group. Lower runs first. */
  order: z.number(),
  /** When it may run, or 0 for at once. */
  dueAt: z.number(),
  /** Whether later jobs of its group may pass it until it is due. They may not pass a job that waits for a retry. */
  isDelayed: z.boolean(),
  failures: z.number().int(),
  /** How often it was started after a restart and never ended. */
  interruptions: z.number().int(),
});

export const deadLetterSchema = z.object({ job: jobSchema, error: z.string(), failedAt: z.string() });

export type SavedJob = z.infer<typeof savedJobSchema>;
export type DeadLetter = z.infer<typeof deadLetterSchema>;

/** A hash, since an id may hold any character. */
export function jobFileName(job: Job): string {
  return `${createHash("sha256").update(job.id).digest("hex").slice(0, 32)}.json`;
}

export function encode(value: SavedJob | DeadLetter): Uint8Array {
  return Buffer.from(JSON.stringify(value));
}

/** Returns null for a file that is damaged. */
export function decode<T>(schema: z.ZodType<T>, bytes: Uint8Array): T | null {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return null;
  }
}
