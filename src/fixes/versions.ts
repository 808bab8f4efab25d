import semver from "semver";
import { FifoMap } from "toad-cache";

// Sample: v1.10.0-beta1, or a pre-release as Python, Go and Ruby write it: 3.0.0rc1, 1.22rc1, 7.1.0.beta2
const VERSION =
  /^v?(?<major>\d{1,9})\.(?<minor>\d{1,9})(?:\.(?<patch>\d{1,9}))?(?:(?<suffix>[-+][\w.+-]{1,80})|\.?(?<stage>(?:a|b|alpha|beta|rc|pre|dev)\.?\d{1,9}))?$/i;

/** A bug with a thousand reports compares the same few versions a thousand times. */
const PARSED = new FifoMap<semver.SemVer>(2000);

/** Turns "v1.9" into "1.9.0", and "3.0.0rc1" into "3.0.0-rc1". Null for anything but a version with at least two numbers. */
export function normalizeVersion(text: string): string | null {
  const parts = VERSION.exec(text.trim())?.groups;
  if (!parts) return null;
  const suffix = parts.stage ? `-${parts.stage.toLowerCase()}` : (parts.suffix ?? "");
  return semver.valid(`${parts.major}.${parts.minor}.${parts.patch ?? 0}${suffix}`, { loose: true });
}

/** Turns "1.9.8" into "1.9". */
export function releaseLine(version: string): string {
  const { major, minor } = parseVersion(version);
  return `${major}.${minor}`;
}

/** Negative when `a` is the older. A pre-release comes before its release, and `beta2` before `beta10`. */
export function compareVersions(a: string, b: string): number {
  const left = parseVersion(a);
  const right = parseVersion(b);
  if (left.compareMain(right) !== 0 || left.prerelease.length === 0 || right.prerelease.length === 0) {
    return left.compare(right);
  }
  return left.prerelease.join(".").localeCompare(right.prerelease.join("."), "en", { numeric: true });
}

/** Turns "1.10.0-beta1" into "1.10.0". */
export function finalVersion(version: string): string {
  const { major, minor, patch } = parseVersion(version);
  return `${major}.${minor}.${patch}`;
}

/** Whether this is an x.y.0. It is cut from the main branch, so every later line has what it has. */
export function opensLine(version: string): boolean {
  return parseVersion(version).patch === 0;
}

/** Text that is no version counts as 0.0.0, so that one odd record cannot stop a sort. */
export function parseVersion(version: string): semver.SemVer {
  const known = PARSED.get(version);
  if (known) return known;
  const parsed = new semver.SemVer(normalizeVersion(version) ?? "0.0.0");
  PARSED.set(version, parsed);
  return parsed;
}
