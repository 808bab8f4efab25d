// Sample: 1.6.0-rc1, 0.13.0 beta1, 0.5.3 dev, 1.10.0-alpha20240606
export const VERSION = String.raw`\d{1,3}\.\d{1,3}\.\d{1,4}(?:[- ]?(?:alpha|beta|rc|dev|pre)(?![a-z])(?:[.-]?\d{1,10})?)?(?!\.?\d)`;

// Sample: the gap in 0.13.0 beta1
const BEFORE_PRERELEASE = /(?<=^[\d.]+) ?(?=[a-z])/;

/** Spells a version as its release tag does, less the `v`. A plugin's 0.0.0 means that it has none. */
export function normalizeVersion(version: string | undefined): string | null {
  return version && version !== "0.0.0" ? version.toLowerCase().replace(BEFORE_PRERELEASE, "-") : null;
}
