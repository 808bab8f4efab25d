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
  /** Set for a published release, and not for a changelog's entry. */
  tag?: string;
  /** The issues and pull requests that it cites. */
  cites: Set<number>;
}

/** A part of a changelog. In a repository of several modules, its heading may give a version for each. */
export interface Section extends Omit<VersionNotes, "version"> {
  versions: string[];
}

interface Heading extends Omit<Section, "cites"> {
  level: number;
}

// v1.10.0-beta1
const VERSION = String.raw`v?\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:-[a-z][a-z\d.]{0,40})?(?!\.?\w)`;
const ONE_VERSION = new RegExp(VERSION, "gi");
// ## 1.6.6 (December 13, 2023)
const HEADING = /^(?<marks>#{1,4}) {1,4}(?<title>.{1,300})/;
// =========
const UNDERLINE = /^(?:={3,}|-{3,})\s*$/;
// widget 0.8.1, which may be underlined, unlike an item of a list
const PLAIN_LINE = /^[\w[]/;
// Changelog for widget 0.8.1 (2025-04-01), or v1.9.0/v0.44.0
const VERSION_TITLE = new RegExp(
  String.raw`^(?<words>(?:\S{1,40} ){0,5}?)[[*]{0,3}(?<versions>${VERSION}(?:(?: ?[/,&+] ?| and )${VERSION}){0,5})`,
  "i",
);
// Upgrading from 0.11
const ABOUT_ANOTHER_VERSION = /\b(?:from|to|since|before|with|requires?)\b/i;
// [Unreleased]
const UNRELEASED_TITLE = /^[[(]?unreleased\b/i;
// (Unreleased)
const NOT_OUT = /unreleased|not yet released|upcoming|\btb[acd]\b/i;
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
export function parseChangelog(text: string, repository: RepositoryName): Section[] {
  const sections: { heading: Heading; lines: string[] }[] = [];
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const heading = readHeading(withHeadingMarks(line, lines[index + 1] ?? ""), sections.at(-1)?.heading);
    if (heading) sections.push({ heading, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections.map(({ heading: { versions, released, date }, lines }) => ({
    versions,
    released,
    date,
    cites: citationsIn(lines, repository),
  }));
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

/** Turns an underlined heading into the form with `#`. */
function withHeadingMarks(line: string, next: string): string {
  if (!UNDERLINE.test(next) || !PLAIN_LINE.test(line)) return line;
  return `${next.startsWith("=") ? "#" : "##"} ${line}`;
}

/** Null for a line that starts no version's section. */
function readHeading(line: string, current: Heading | undefined): Heading | null {
  const { marks, title } = HEADING.exec(line)?.groups ?? {};
  if (!marks || !title) return null;
  const level = marks.length;
  const { words = "", versions: written = "" } = VERSION_TITLE.exec(title)?.groups ?? {};
  const versions = (written.match(ONE_VERSION) ?? []).flatMap((each) => normalizeVersion(each) ?? []);
  if (versions.length === 0) {
    return UNRELEASED_TITLE.test(title) ? { versions, released: false, date: null, level } : null;
  }
  const date = dateIn(title);
  // "### Go 1.21" is a part of the version above it.
  const isBelowVersion = current !== undefined && current.versions.length > 0 && level > current.level;
  if (words && !date && (isBelowVersion || ABOUT_ANOTHER_VERSION.test(words))) return null;
  return { versions, released: !NOT_OUT.test(title), date, level };
}

function dateIn(text: string): string | null {
  const written = DATE.exec(text)?.[0];
  const time = written ? Date.parse(`${written} 00:00:00 UTC`) : Number.NaN;
  return Number.isNaN(time) ? null : toTime(time);
}
