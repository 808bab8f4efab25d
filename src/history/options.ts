import { hasMaintainerAssociation } from "../fixes/comments/duplicate-marks.ts";
import type { GatherOptions } from "../triage/gather/gather.ts";

/** How the past is recorded. Today's permissions say nothing of who was a maintainer then, so the association decides. */
export function historyOptions(follow: boolean, refetchBefore: string | null = null): GatherOptions {
  return { follow, refetchBefore, patterns: null, isMaintainer: async (comment) => hasMaintainerAssociation(comment) };
}
