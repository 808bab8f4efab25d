import type { RecordOptions } from "../triage/record.ts";
import { hasMaintainerAssociation } from "../verdicts/duplicates.ts";

/** How the past is recorded. Today's permissions say nothing of who was a maintainer then, so the association decides. */
export function historyOptions(follow: boolean, refetchBefore: string | null = null): RecordOptions {
  return { follow, refetchBefore, patterns: null, isMaintainer: async (comment) => hasMaintainerAssociation(comment) };
}
