import { normalizeVersion } from "../../fixes/versions.ts";
import type { Release, Tracker } from "../../tracker/tracker.ts";
import type { WantedLabel } from "../plan/labels.ts";

/** With no releases to check against, a one-digit major version is taken on trust: that can mint ten labels at most. */
const PLAUSIBLE_MAJOR = /^\d$/;

/** Of these labels, the ones that exist or may be created. */
export async function allowedLabels(tracker: Tracker, labels: WantedLabel[]): Promise<string[]> {
  const allowed: string[] = [];
  for (const { name, create } of labels) {
    if (
      create === true ||
      (await tracker.hasLabel(name)) ||
      (create && isReleased(create.release, await tracker.releases()))
    ) {
      allowed.push(name);
    }
  }
  return allowed;
}

function isReleased(start: string, releases: Release[]): boolean {
  if (releases.length === 0) return PLAUSIBLE_MAJOR.test(start);
  return releases.some(({ tag }) => `${normalizeVersion(tag)}.`.startsWith(`${start}.`));
}
