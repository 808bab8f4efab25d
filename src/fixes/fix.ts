import * as z from "zod";

/**
 * Where a fix version came from, strongest first. "commit" is the first release that holds the merge commit. "date", the
 * first release after the merge, is only in stored records, until their next look-up.
 */
export const FIX_SOURCES = [
  "verdict",
  "changelog",
  "release",
  "commit",
  "milestone",
  "comment",
  "date",
  "promise",
] as const;
export type FixSource = (typeof FIX_SOURCES)[number];

export interface FixVersion {
  /** With no leading `v`. */
  version: string;
  source: FixSource;
  /** False when the version is known not to be out yet. */
  released: boolean;
}

/** What is known of an issue's fix. A merged pull request with no version means "merged but unreleased". */
export interface Fix {
  /** At most one for each release line. */
  versions: FixVersion[];
  pullRequests: number[];
}

export type BugStatus = "open" | "fixed" | "unreleased" | "regression" | "closed";

export const fixSchema: z.ZodType<Fix> = z.looseObject({
  versions: z.array(z.looseObject({ version: z.string(), source: z.enum(FIX_SOURCES), released: z.boolean() })),
  pullRequests: z.array(z.number().int()),
});
