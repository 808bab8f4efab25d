import semver from "semver";

// ~> 3.1
const PESSIMISTIC = /^~>\s*v?(?<version>(?<major>\d+)(?:\.\d+)?(?<patch>\.\d+(?:-[\w.]+)?)?)$/;
// != 1.2.3
const EXCLUSION = /^!=\s*(?<version>\S+)$/;

/** Each `!=` doubles the range, so their number is bounded. */
const MAX_ALTERNATIVES = 64;

/** Turns a range in npm's spelling, or with `~>` and commas, into one that `semver` takes. Returns null if it is neither. */
export function normalizeRange(text: string): string | null {
  const alternatives: string[] = [];
  for (const alternative of text.split("||")) {
    let ranges = [""];
    for (const constraint of alternative.split(",").map((part) => part.trim())) {
      if (constraint === "" || ranges.length > MAX_ALTERNATIVES) return null;
      ranges = ranges.flatMap((range) => choicesFor(constraint).map((choice) => `${range} ${choice}`.trim()));
    }
    alternatives.push(...ranges);
  }
  const range = alternatives.join(" || ");
  // semver would take a `~>` that is still here for `~`, which means something else.
  return range.includes("~>") || semver.validRange(range) === null ? null : range;
}

function choicesFor(constraint: string): string[] {
  const pessimistic = PESSIMISTIC.exec(constraint)?.groups;
  if (pessimistic?.patch) return [`~${pessimistic.version}`];
  if (pessimistic) return [`>=${pessimistic.version} <${Number(pessimistic.major) + 1}`];
  const excluded = EXCLUSION.exec(constraint)?.groups?.version;
  return excluded ? [`<${excluded}`, `>${excluded}`] : [constraint];
}
