import type { ClosableKind } from "./model.ts";

export interface ClosableGroup {
  kind: ClosableKind;
  heading: string;
  /** For one issue. */
  label: string;
}

/** In the order in which they are listed. */
export const CLOSABLE_GROUPS: readonly ClosableGroup[] = [
  { kind: "fixed", heading: "Already fixed", label: "Already fixed" },
  { kind: "duplicate", heading: "Duplicates", label: "Duplicate" },
  { kind: "fixed-unless-newer", heading: "Already fixed, unless they run a newer version", label: "Likely fixed" },
  { kind: "fixed-disputed", heading: "Already fixed, unless the fix did not hold", label: "Fix disputed" },
];
