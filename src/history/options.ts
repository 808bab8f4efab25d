import type { GatherOptions } from "../triage/gather/gather.ts";

/** How the past is recorded: without the repository's settings, which are not at hand. */
export function historyOptions(follow: boolean, refetchBefore: string | null = null): GatherOptions {
  return { follow, refetchBefore, patterns: null };
}
