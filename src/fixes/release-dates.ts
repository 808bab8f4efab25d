import type { VersionNotes } from "./changelog.ts";
import { compareVersions, finalVersion, opensLine, releaseLine } from "./versions.ts";

interface Dated {
  version: string;
  date: string;
}

/** Whether a version is out, or null if the notes show no release at all. */
export function isReleased(version: string, notes: VersionNotes[]): boolean | null {
  const released = notes.flatMap((each) => (each.released && each.version ? [each.version] : []));
  if (released.includes(version)) return true;
  if (notes.some((each) => each.version === version)) return false;
  if (released.length === 0) return null;
  // An old version may be missing from the list. It is out if something later on its line, or any line, is.
  const onLine = released.filter((each) => releaseLine(each) === releaseLine(version));
  return (onLine.length > 0 ? onLine : released).some((each) => compareVersions(each, version) > 0);
}

/** The first version that must hold what was merged to the main branch at this time, or null if none is out. */
export function firstReleaseAfter(time: string, notes: VersionNotes[]): string | null {
  const all = byDate(notes);
  const stable = all.filter(({ version }) => version === finalVersion(version));
  const later = stable.filter(({ date }) => date > time);
  const hasBranches =
    stable.length < all.length ||
    stable.some(({ version }, index) => compareVersions(version, stable[index - 1]?.version ?? version) < 0);
  if (!hasBranches) return later[0]?.version ?? null;

  // Patches come from a release branch, and so does an x.y.0 once its first beta is out.
  const branched = new Set(
    all
      .filter(({ version, date }) => date <= time && !version.includes("alpha"))
      .map((each) => releaseLine(each.version)),
  );
  return later.find(({ version }) => opensLine(version) && !branched.has(releaseLine(version)))?.version ?? null;
}

/** The release lines that a change of this time can have first appeared on, newest first. */
export function linesOpenAt(time: string, notes: VersionNotes[]): string[] {
  const ceiling = firstReleaseAfter(time, notes);
  const lines = byDate(notes)
    .filter(({ version, date }) => date >= time && (ceiling === null || compareVersions(version, ceiling) <= 0))
    .map(({ version }) => releaseLine(version));
  return [...new Set(lines)].sort((a, b) => compareVersions(b, a));
}

function byDate(notes: VersionNotes[]): Dated[] {
  return notes
    .flatMap(({ version, date }) => (version && date ? [{ version, date }] : []))
    .sort((a, b) => a.date.localeCompare(b.date) || compareVersions(a.version, b.version));
}
