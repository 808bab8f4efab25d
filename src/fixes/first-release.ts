import type { PullRequest } from "../tracker/tracker.ts";
import type { FixVersion } from "./fix.ts";
import { releasedSince } from "./release-dates.ts";
import type { ReleaseHistory } from "./release-history.ts";
import { compareVersions, finalVersion } from "./versions.ts";

/** Nine fixes in ten are in one of this many releases that follow the merge. The rest are found by halving. */
const TRIED_IN_ORDER = 10;

/** Why no release is named: none holds the commit yet, or GitHub cannot tell. */
export type NoRelease = "unreleased" | "unknown";

/** The first published release that holds a pull request's merge commit. */
export async function findFirstRelease(history: ReleaseHistory, pull: PullRequest): Promise<FixVersion | NoRelease> {
  const releases = await history.releases();
  // A project may have only tags, or have had only tags at first. Its changelog then says which were released.
  const firstListed = releases.at(-1)?.date;
  const unlisted = (await history.changelog()).filter(
    ({ version, date }) =>
      (!firstListed || (date && date < firstListed)) && !releases.some((each) => each.version === version),
  );
  const known = [...unlisted, ...releases];
  const candidates = [...new Set(releasedSince(pull.mergedAt, known).map(({ version }) => version))];
  if (releasedSince(pull.mergedAt, unlisted).length === 0 && (await history.hasGapAfter(pull.mergedAt)))
    return "unknown";

  const holds = (version: string): Promise<boolean | null> => history.holds(version, pull.number);
  const stable = await search(candidates.filter(isStable), holds);
  if (typeof stable === "object") return stable;

  const previews = candidates.filter((version) => !candidates.includes(finalVersion(version)));
  const preview = await search(previews, holds);
  if (typeof preview !== "object") return stable === "unknown" ? stable : preview;
  // Nobody is sent to a beta, unless betas are all that the project has.
  const hasStable = known.some(({ version, released }) => version && released && isStable(version));
  return hasStable ? { ...preview, version: finalVersion(preview.version), released: false } : preview;
}

/** Takes versions oldest first, and names only one that was seen to hold the commit. */
async function search(
  versions: string[],
  holds: (version: string) => Promise<boolean | null>,
): Promise<FixVersion | NoRelease> {
  let found: string | undefined;
  let isCertain = true;
  const tryVersion = async (version: string): Promise<boolean> => {
    const answer = await holds(version);
    if (answer) found = version;
    if (answer === null) isCertain = false;
    return answer === true;
  };

  for (const version of versions.slice(0, TRIED_IN_ORDER)) if (await tryVersion(version)) break;
  // Sorted by version and not by date, the lines that branched off before the merge all come before those that have it.
  let rest = found ? [] : versions.slice(TRIED_IN_ORDER).sort(compareVersions);
  while (rest.length > 0) {
    const middle = Math.floor(rest.length / 2);
    rest = (await tryVersion(rest[middle] ?? "")) ? rest.slice(0, middle) : rest.slice(middle + 1);
  }
  if (found) return { version: found, source: "commit", released: true };
  return isCertain ? "unreleased" : "unknown";
}

function isStable(version: string): boolean {
  return version === finalVersion(version);
}
