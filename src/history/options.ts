import { hasMaintainerAssociation } from "../fixes/comments/duplicate-marks.ts";
import type { RecordOptions } from "../triage/record/record.ts";

/** How the past is recorded. Today's permissions say nothing of who was a maintainer then, so the association decides. */
export function historyOptions(follow: boolean, refetchBefore: string | null = null): RecordOptions {
  return { follow, refetchBefore, patterns: null, isMaintainer: async (comment) => hasMaintainerAssociation(comment) };
}
