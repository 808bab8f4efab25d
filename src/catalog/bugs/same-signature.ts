// Equal signatures usually mean one bug. This is where they do not.
import { group } from "d3-array";
import { compareVersions } from "../../fixes/versions.ts";
import { DAY_MS } from "../../model/durations.ts";
import { conflicts, type Fingerprint } from "../../signatures/fingerprint.ts";
import { type Report, summarizedCrash } from "./connected-reports.ts";

/** One person's run into a failure, whether or not it is on record. */
export interface Encounter {
  fingerprint: Fingerprint | null;
  version: string | null;
  reportedAt: string;
}

/** Reports of one signature that are one bug. */
export interface Episode {
  reports: Report[];
  lines: Set<number | null | undefined>;
  /** When it was last fixed, or else first closed. Repeats that were closed since must not keep it alive for ever. */
  closedAt: string;
  hasOpenIssue: boolean;
  hasFix: boolean;
  /** The newest version that is known to have failed, or to hold the fix. */
  newestVersion: string | null;
}

/** After this long, a crash at another line of a function that was fixed is more likely a new bug than the old one. */
const LONG_AGO_MS = 180 * DAY_MS;

/** Equal for crashes at one line of one build. */
export function spotName({ fingerprint }: Pick<Encounter, "fingerprint">): string {
  return `${fingerprint?.build}:${fingerprint?.culprit.line}`;
}

/** Whether one build crashed at two lines. The signature then holds two bugs, and only the line says which is which. */
export function holdsTwoBugs<Item extends Pick<Encounter, "fingerprint">>(
  items: Item[],
  areOneBug: (a: Item, b: Item) => boolean,
): boolean {
  const spots = [...group(items, spotName).values()].flatMap((sameSpot) => sameSpot.slice(0, 1));
  return [...group(spots, ({ fingerprint }) => fingerprint?.build).values()].some((sameBuild) =>
    sameBuild.some((a) =>
      sameBuild.some(
        (b) => a.fingerprint && b.fingerprint && conflicts(a.fingerprint, b.fingerprint) && !areOneBug(a, b),
      ),
    ),
  );
}

/** Divides the reports of one signature, given oldest first. */
export function toEpisodes(reports: Report[], byLineOnly: boolean): Episode[] {
  const episodes: Episode[] = [];
  for (const report of reports) {
    const version = summarizedCrash(report)?.version ?? null;
    let episode = findEpisode(
      episodes,
      { fingerprint: report.fingerprint, reportedAt: report.reportedAt, version },
      byLineOnly,
    );
    if (!episode) {
      episode = {
        reports: [],
        lines: new Set(),
        closedAt: "",
        hasOpenIssue: false,
        hasFix: false,
        newestVersion: null,
      };
      episodes.push(episode);
    }
    extend(episode, report, version);
  }
  return episodes;
}

/** The episode that a later encounter belongs to, if any. */
export function findEpisode(episodes: Episode[], encounter: Encounter, byLineOnly: boolean): Episode | undefined {
  const line = encounter.fingerprint?.culprit.line;
  const onSameLine = episodes.find(({ lines }) => lines.has(line));
  return (
    onSameLine ??
    (byLineOnly ? undefined : episodes.find((episode) => line === null || !isLongOver(episode, encounter)))
  );
}

function isLongOver(
  { closedAt, hasOpenIssue, hasFix, newestVersion }: Episode,
  { version, reportedAt }: Encounter,
): boolean {
  if (closedAt === "" || (hasOpenIssue && !hasFix)) return false;
  // Somebody who never upgraded still has the old bug.
  if (version && newestVersion && compareVersions(version, newestVersion) <= 0) return false;
  return Date.parse(reportedAt) - Date.parse(closedAt) > LONG_AGO_MS;
}

function extend(episode: Episode, report: Report, version: string | null): void {
  const { state, closedAt, fix, fixVerdicts } = report.summary;
  episode.reports.push(report);
  episode.lines.add(report.fingerprint?.culprit.line);
  // The state of an issue that is about something else says nothing of this bug.
  if (summarizedCrash(report)?.subject === false) return;
  episode.hasOpenIssue ||= state !== "closed";
  episode.hasFix ||= fix !== null;
  if (state === "closed" && closedAt && (episode.closedAt === "" || (fix && closedAt > episode.closedAt))) {
    episode.closedAt = closedAt;
  }
  for (const each of [version, ...[...(fix?.versions ?? []), ...fixVerdicts].map((fixed) => fixed.version)]) {
    const { newestVersion } = episode;
    if (each && each !== newestVersion && (!newestVersion || compareVersions(each, newestVersion) > 0))
      episode.newestVersion = each;
  }
}
