import { toTime } from "../tracker/time.ts";
import type { RepositoryName } from "../tracker/tracker.ts";
import { parseReference, REFERENCE } from "./comments/references.ts";
import { normalizeVersion } from "./versions.ts";

/** What a changelog or a release says of one version. */
export interface VersionNotes {
  /** Null under a bare "Unreleased" heading. */
  version: string | null;
  released: boolean;
  /** When it came out, if that is stated. */
  date: string | null;
  /** The issues and pull requests that it cites. */
  cites: Set<number>;
}

// ## 1.6.6 (December 13, 2023)
const VERSION_HEADING =
  /^#{1,4} {1,4}(?:[a-z]{1,20} )?\[?(?<version>v?\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:-[a-z][a-z\d.]{0,40})?)(?!\.?\w)(?<rest>.{0,200})/i;
// ## [Unreleased]
const UNRELEASED_HEADING = /^#{1,4} {1,4}[[(]?unreleased\b/i;
// (Unreleased)
const NOT_OUT = /unreleased|not yet released|upcoming|\btbd\b/i;
// December 13, 2023 or 2023-12-13
const DATE = /\d{4}-\d\d-\d\d|[a-z]{3,9} \d{1,2}, \d{4}/i;
// BUG FIXES:
const SUBHEADING = /^(?:#{1,6} |\*{0,2}[A-Z][A-Za-z ]{2,40}:?\*{0,2}:?\s{0,4}$)/;
// KNOWN ISSUES:
const KNOWN_ISSUES = /known (?:issue|bug|problem)/i;
// * Reverted the change from #123 ([#130](https://github.com/octo/widget/pull/130))
const UNDOING = new RegExp(
  String.raw`\b(?:revert(?:s|ed)?(?: the change from)?|introduced (?:in|by)|caused by|regression (?:in|from)) (?:\((?=http))?${REFERENCE}`,
  "gi",
);
// The text of a link says less than its target: [#123](https://github.com/hashicorp/go-cty/pull/123)
const LINK_TEXT = /\[(?:#|GH-)\d{1,9}\](?=\(http)/gi;
// [GH-1234]
const CITATION = new RegExp(REFERENCE, "gi");

/** Splits a changelog into its versions, in the file's order. */
export function parseChangelog(text: string, repository: RepositoryName): VersionNotes[] {
  const sections: { heading: Omit<VersionNotes, "cites">; lines: string[] }[] = [];
  for (const line of text.split("\n")) {
    const heading = headingOf(line);
    if (heading) sections.push({ heading, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections.map(({ heading, lines }) => ({ ...heading, cites: citationsIn(lines, repository) }));
}

/** The numbers that these lines of notes cite as done, in this repository. */
export function citationsIn(lines: string[], repository: RepositoryName): Set<number> {
  const numbers = new Set<number>();
  let isKnownIssues = false;
  for (const line of lines) {
    if (SUBHEADING.test(line)) isKnownIssues = KNOWN_ISSUES.test(line);
    if (isKnownIssues) continue;
    for (const match of line.replace(LINK_TEXT, "").replace(UNDOING, "").matchAll(CITATION)) {
      const cited = parseReference(match);
      // The owner is not compared: old entries keep the one from before a move.
      const name = cited.repository?.name ?? repository.name;
      if (name.toLowerCase() === repository.name.toLowerCase()) numbers.add(cited.number);
    }
  }
  return numbers;
}

function headingOf(line: string): Omit<VersionNotes, "cites"> | null {
  const { version: written = "", rest = "" } = VERSION_HEADING.exec(line)?.groups ?? {};
  const version = normalizeVersion(written);
  if (version) return { version, released: !NOT_OUT.test(line), date: dateIn(rest) };
  return UNRELEASED_HEADING.test(line) ? { version: null, released: false, date: null } : null;
}

function dateIn(text: string): string | null {
  const written = DATE.exec(text)?.[0];
  const time = written ? Date.parse(`${written} 00:00:00 UTC`) : Number.NaN;
  return Number.isNaN(time) ? null : toTime(time);
}
