import type { VersionNotes } from "./changelog.ts";
import type { FixSource, FixVersion } from "./fix.ts";
import { isReleased, linesOpenAt } from "./release-dates.ts";
import type { ReleaseHistory } from "./release-history.ts";
import { compareVersions, finalVersion, parseVersion, releaseLine } from "./versions.ts";

/** A main line and the two that still get backports. */
const LINES_TO_SEARCH = 3;

export interface Citations {
  /** May hold several for one release line. */
  versions: FixVersion[];
  /** Those of the numbers that are cited anywhere, under a bare "Unreleased" heading too. */
  cited: number[];
}

/** Finds the versions whose changelog or release notes cite any of `numbers`, for a fix made at about `fixedAt`. */
export async function findCitations(history: ReleaseHistory, numbers: number[], fixedAt: string): Promise<Citations> {
  const main = await history.changelog();
  const mainLines = new Set(main.flatMap(({ version }) => (version ? [releaseLine(version)] : [])));
  const inMain = citing(main, numbers);
  // A changelog with several lines is the whole story. One with a single line leaves backports to other branches.
  if (mainLines.size > 1 && inMain.length > 0 && inMain.every(({ released }) => released)) {
    return { versions: firstVersions(inMain, numbers, "changelog", main), cited: citedIn(inMain, numbers) };
  }

  const releases = await history.releases();
  const inReleases = citing(releases, numbers);
  const inChangelogs = [...inMain];
  const settled = new Set([...mainLines, ...inReleases.map(({ version }) => releaseLine(version ?? ""))]);
  const oldestInMain = [...mainLines].sort(compareVersions)[0];
  if (oldestInMain !== undefined) {
    const lines = releases.length > 0 ? linesOpenAt(fixedAt, releases) : linesBefore(oldestInMain);
    for (const line of lines.filter((each) => !settled.has(each)).slice(0, LINES_TO_SEARCH)) {
      const isOldMajor = parseVersion(line).major < parseVersion(oldestInMain).major;
      const archive = isOldMajor ? await history.archivedChangelog(line) : [];
      const notes = archive.length > 0 || mainLines.size > 1 ? archive : await history.branchChangelog(line);
      inChangelogs.push(...citing(notes, numbers));
    }
  }

  const known = [...main, ...inChangelogs, ...releases];
  return {
    versions: [
      ...firstVersions(inChangelogs, numbers, "changelog", known),
      ...firstVersions(inReleases, numbers, "release", known),
    ],
    cited: citedIn([...inChangelogs, ...inReleases], numbers),
  };
}

function citing(notes: VersionNotes[], numbers: number[]): VersionNotes[] {
  return notes.filter(({ cites }) => numbers.some((number) => cites.has(number)));
}

function citedIn(notes: VersionNotes[], numbers: number[]): number[] {
  return numbers.filter((number) => notes.some(({ cites }) => cites.has(number)));
}

/** For each number, the first version on each line that cites it: later ones only repeat the entry. */
function firstVersions(
  notes: VersionNotes[],
  numbers: number[],
  source: FixSource,
  known: VersionNotes[],
): FixVersion[] {
  return numbers.flatMap((number) => {
    const newestFirst = citing(notes, [number])
      .flatMap(({ version }) => version ?? [])
      .sort((a, b) => compareVersions(b, a));
    const firstByLine = new Map(newestFirst.map((version) => [releaseLine(version), version]));
    return [...firstByLine.values()].map((first) => {
      // Nobody should be sent to a beta once its release is out.
      const version = isReleased(finalVersion(first), known) ? finalVersion(first) : first;
      return { version, source, released: isReleased(version, known) ?? true };
    });
  });
}

/** With no releases to date the fix by, the nearest earlier lines are the best guess: two minors, then majors. */
function linesBefore(line: string): string[] {
  const { major, minor } = parseVersion(line);
  const minors = [minor - 1, minor - 2].filter((each) => each >= 0).map((each) => `${major}.${each}`);
  const majors = [major - 1, major - 2].filter((each) => each >= 0).map((each) => `${each}.0`);
  return [...minors, ...majors];
}
