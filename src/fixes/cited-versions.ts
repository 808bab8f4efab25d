import type { VersionNotes } from "./changelog.ts";
import type { FixSource, FixVersion } from "./fix.ts";
import { isReleased, releasedSince } from "./release-dates.ts";
import type { ReleaseHistory } from "./release-history.ts";
import { compareVersions, finalVersion, opensLine, parseVersion, releaseLine } from "./versions.ts";

/** A main line and the three that may still get backports. */
const LINES_TO_SEARCH = 4;
/** The major version of the fix's time, and the next, for which it may have been merged. */
const ARCHIVES_TO_SEARCH = 2;

export interface Citations {
  /** May hold several for one release line. */
  versions: FixVersion[];
  /** Those of the numbers that are cited anywhere, under a bare "Unreleased" heading too. */
  cited: number[];
}

/** Finds the versions whose changelog or release notes cite any of `numbers`, for a fix made at about `fixedAt`. */
export async function findCitations(history: ReleaseHistory, numbers: number[], fixedAt: string): Promise<Citations> {
  const main = await history.changelog();
  const inMain = citing(main, numbers);
  // A changelog with several lines is the whole story. One with a single line leaves backports to other branches.
  if (linesIn(main).length > 1 && inMain.length > 0 && inMain.every(({ released }) => released)) {
    return { versions: firstVersions(inMain, numbers, "changelog", main), cited: citedIn(inMain, numbers) };
  }

  const releases = await history.releases();
  const inReleases = citing(releases, numbers);
  const inChangelogs = [...inMain, ...(await searchOtherChangelogs(history, numbers, fixedAt))];
  const known = [...main, ...inChangelogs, ...releases];
  return {
    versions: [
      ...firstVersions(inChangelogs, numbers, "changelog", known),
      ...firstVersions(inReleases, numbers, "release", known),
    ],
    cited: citedIn([...inChangelogs, ...inReleases], numbers),
  };
}

/** Opens the archives, and the release lines' own changelogs, that could hold a fix of this time. */
async function searchOtherChangelogs(
  history: ReleaseHistory,
  numbers: number[],
  fixedAt: string,
): Promise<VersionNotes[]> {
  const [main, releases] = [await history.changelog(), await history.releases()];
  const mainLines = linesIn(main).sort(compareVersions);
  const [oldest] = mainLines;
  const lines = releases.length === 0 && oldest ? linesBefore(oldest) : linesIn(releasedSince(fixedAt, releases));

  const majors = new Set(lines.map((line) => parseVersion(line).major));
  const oldMajors = [...majors].filter((major) => oldest && major < parseVersion(oldest).major);
  const notes: VersionNotes[] = [];
  for (const major of oldMajors.slice(0, ARCHIVES_TO_SEARCH)) notes.push(...(await history.archivedChangelog(major)));
  if (mainLines.length > 1) return citing(notes, numbers);

  const settled = linesIn([...main, ...notes, ...citing(releases, numbers)]);
  const open = lines.slice(0, LINES_TO_SEARCH).filter((line) => !settled.includes(line));
  for (const line of open.sort(compareVersions)) {
    const ofLine = oldest ? await history.branchChangelog(line) : await history.lineChangelog(line);
    notes.push(...ofLine);
    // Every later line has the fix from this one.
    if (citing(ofLine, numbers).some(({ version }) => version && opensLine(version))) break;
  }
  return citing(notes, numbers);
}

function linesIn(notes: VersionNotes[]): string[] {
  return [...new Set(notes.flatMap(({ version }) => (version ? [releaseLine(version)] : [])))];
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
