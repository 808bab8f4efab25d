import { type BugStatus, FIX_SOURCES, type Fix, type FixSource, type FixVersion } from "./fix.ts";
import { compareVersions, normalizeVersion, opensLine, parseVersion, releaseLine } from "./versions.ts";

export interface FixStatus {
  status: BugStatus;
  fixedIn: string | null;
  /** A released version with the fix, always newer than the one that runs. Null when nothing was compared. */
  upgradeTo: string | null;
}

/** These say where a fix was meant or is likely to be, which is too little to call a crash a regression. */
const UNCONFIRMED: readonly FixSource[] = ["milestone", "date", "promise"];

/** Joins what is known of one bug from several issues, with its versions oldest first. Null if nothing is known. */
export function mergeFixes(fixes: readonly (Fix | null)[]): Fix | null {
  const all = fixes.flatMap((fix) => fix?.versions ?? []);
  const found = all.filter(({ source }) => source !== "verdict").sort(byStrength);
  const verdicts = all
    .filter(({ source }) => source === "verdict")
    // A maintainer names the version; only the project's releases tell whether it is out.
    .map((verdict) => ({ ...verdict, released: (found.find(isSameVersion(verdict)) ?? verdict).released }))
    .sort(byStrength);
  // One issue's versions were found together. Between two issues' fixes, a second means that the first fell short.
  const overrules = (winner: FixVersion, loser: FixVersion): boolean =>
    byStrength(winner, loser) < 0 &&
    contradicts(winner, loser) &&
    (winner.source === "verdict" ||
      !fixes.some((fix) => fix?.versions.includes(winner) && fix.versions.includes(loser)));
  const compatible = found.filter((candidate) => ![...verdicts, ...found].some((other) => overrules(other, candidate)));

  const byLine = new Map<string, FixVersion>();
  for (const candidate of [...verdicts, ...compatible]) {
    const line = releaseLine(candidate.version);
    if (!byLine.has(line)) byLine.set(line, candidate);
  }
  const pullRequests = [...new Set(fixes.flatMap((fix) => fix?.pullRequests ?? []))].sort((a, b) => a - b);
  if (byLine.size === 0 && pullRequests.length === 0) return null;
  return { versions: [...byLine.values()].sort(byVersion), pullRequests };
}

/** Drops each version that one before it overrules: by being on the same line, or by not leaving room for both. */
export function consistent(strongestFirst: FixVersion[]): FixVersion[] {
  const kept: FixVersion[] = [];
  for (const candidate of strongestFirst) {
    const isRival = (other: FixVersion): boolean =>
      releaseLine(other.version) === releaseLine(candidate.version) || contradicts(other, candidate);
    if (!kept.some(isRival)) kept.push(candidate);
  }
  return kept;
}

/** Says where a bug stands for someone who runs `running`, which is null when unknown or of another product. */
export function fixStatus(input: { isOpen: boolean; fix: Fix | null; running: string | null }): FixStatus {
  const versions = (input.fix?.versions ?? []).toSorted(byVersion);
  const isMerged = (input.fix?.pullRequests.length ?? 0) > 0;
  if (input.isOpen && !versions.some(({ source }) => source === "verdict")) {
    const awaitsRelease = isMerged && !versions.some(({ released }) => released);
    return awaitsRelease ? withoutAdvice("unreleased", versions[0]) : withoutAdvice("open");
  }
  if (versions.length === 0) return withoutAdvice(isMerged ? "unreleased" : "closed");

  const running = input.running === null ? null : normalizeVersion(input.running);
  if (running !== null) return compareWith(running, versions);
  const firstReleased = versions.find(({ released }) => released);
  return firstReleased ? withoutAdvice("fixed", firstReleased) : withoutAdvice("unreleased", versions[0]);
}

function compareWith(running: string, versions: FixVersion[]): FixStatus {
  const newer = versions.filter(({ version }) => compareVersions(version, running) > 0);
  const older = versions.filter(({ version }) => compareVersions(version, running) <= 0);
  const onOwnLine = older.find(({ version }) => releaseLine(version) === releaseLine(running));
  if (onOwnLine) return withoutAdvice(isConfirmed(onOwnLine) ? "regression" : "closed", onOwnLine);

  const upgrade = newer.find(({ released }) => released);
  if (upgrade) return { status: "fixed", fixedIn: upgrade.version, upgradeTo: upgrade.version };
  if (newer.length > 0) return withoutAdvice("unreleased", newer[0]);

  const latest = older.at(-1);
  const isInherited = latest !== undefined && isConfirmed(latest) && reachesLaterLine(latest.version, running);
  return withoutAdvice(isInherited ? "regression" : "closed", latest);
}

/** A patch may have come out after the next line began (1.10.5 after 1.11.2), but hardly after the one beyond. */
function reachesLaterLine(fixed: string, running: string): boolean {
  const from = parseVersion(fixed);
  const to = parseVersion(running);
  const isNextLine = to.major === from.major ? to.minor === from.minor + 1 : to.major === from.major + 1 && !to.minor;
  return opensLine(fixed) || !isNextLine;
}

/** Two lines can each have their own fix only if the earlier one is a backport, and an x.y.0 never is. */
function contradicts(a: FixVersion, b: FixVersion): boolean {
  return opensLine(byVersion(a, b) < 0 ? a.version : b.version);
}

function withoutAdvice(status: BugStatus, fixedIn?: FixVersion): FixStatus {
  return { status, fixedIn: fixedIn?.version ?? null, upgradeTo: null };
}

export function isConfirmed({ source }: FixVersion): boolean {
  return !UNCONFIRMED.includes(source);
}

function isSameVersion(a: FixVersion): (b: FixVersion) => boolean {
  return (b) => byVersion(a, b) === 0;
}

function byVersion(a: FixVersion, b: FixVersion): number {
  return compareVersions(a.version, b.version);
}

/** Between equal sources the later version wins: a second fix means that the first was not enough. */
function byStrength(a: FixVersion, b: FixVersion): number {
  const bySource = FIX_SOURCES.indexOf(a.source) - FIX_SOURCES.indexOf(b.source);
  return bySource || byVersion(b, a) || Number(b.released) - Number(a.released);
}
