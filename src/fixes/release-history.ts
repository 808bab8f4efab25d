import pMemoize from "p-memoize";
import { MOST_RELEASES, type Tracker } from "../tracker/tracker.ts";
import { citationsIn, parseChangelog, type VersionNotes } from "./changelog.ts";
import { normalizeVersion, parseVersion } from "./versions.ts";

const CHANGELOG = "CHANGELOG.md";

/** Gives the location of a release line's changelog, as `PATH` or `PATH:BRANCH`. */
type Place = (name: string) => string;

/** Where projects keep an old major's changelog: azurerm's way, then google's. */
const ARCHIVES: Place[] = [(major) => `CHANGELOG-v${major}.md`, (major) => `CHANGELOG_v${major}.md`];
/** What projects call a release line's branch, the commonest way first. */
const BRANCHES: Place[] = [
  (line) => `${CHANGELOG}:v${line}`,
  (line) => `${CHANGELOG}:release/${line}`,
  (line) => `${CHANGELOG}:release-${line}`,
];
/** Where projects with no single changelog keep a release line's: the way of etcd and Kubernetes. */
const LINE_FILES: Place[] = [(line) => `CHANGELOG/CHANGELOG-${line}.md`];

// release-1.2.0 or widget@1.2.0. A name before a slash, as in parts/v1.9.0, is always another module's.
const NAMED_TAG = /^(?<name>[a-z][\w.-]{0,99}?)[-_@]?(?<version>v?\d{1,9}\.\d.{0,100})$/i;
const NEUTRAL_TAG_NAMES = ["release", "rel", "version"];

/** A repository's changelogs and releases. Each is fetched when it is first needed, and only once. */
export class ReleaseHistory {
  readonly #tracker: Tracker;
  /** The naming scheme that found a changelog. A project keeps to one, so the others are not requested again. */
  readonly #placeInUse = new Map<Place[], Place>();

  constructor(tracker: Tracker) {
    this.#tracker = tracker;
  }

  /** The default branch's changelog. */
  changelog(): Promise<VersionNotes[]> {
    return this.#file(CHANGELOG);
  }

  /** The changelog on the branch of a release line such as "1.9". */
  branchChangelog(line: string): Promise<VersionNotes[]> {
    return this.#firstOf(BRANCHES, line);
  }

  /** The file of its own that a release line has on the default branch. */
  lineChangelog(line: string): Promise<VersionNotes[]> {
    return this.#firstOf(LINE_FILES, line);
  }

  /** The archived changelog of a major version. */
  archivedChangelog(major: number): Promise<VersionNotes[]> {
    return this.#firstOf(ARCHIVES, String(major));
  }

  /** The published releases whose tag is a version of the repository's own product, newest first. */
  releases(): Promise<VersionNotes[]> {
    return this.#releases();
  }

  /** Whether releases that followed this time may be missing from `releases`: cut off its end, or with unreadable tags. */
  async hasGapAfter(time: string): Promise<boolean> {
    const listed = await this.#listed();
    const later = listed.filter(({ publishedAt }) => publishedAt >= time);
    return later.length >= MOST_RELEASES || (later.length > 0 && (await this.releases()).length === 0);
  }

  /** Whether a version's tag holds a pull request's merge commit. Null if GitHub cannot tell. */
  async holds(version: string, pullRequest: number): Promise<boolean | null> {
    const commit = await this.#mergeCommit(pullRequest);
    if (commit === null) return null;
    const tag = (await this.releases()).find((release) => release.version === version)?.tag;
    if (tag) return this.#tagHolds(tag, commit);
    return (await this.#tagHolds(`v${version}`, commit)) ?? this.#tagHolds(version, commit);
  }

  async #firstOf(places: Place[], name: string): Promise<VersionNotes[]> {
    const inUse = this.#placeInUse.get(places);
    for (const place of inUse ? [inUse] : places) {
      const notes = await this.#file(place(name));
      if (notes.length === 0) continue;
      this.#placeInUse.set(places, place);
      return notes;
    }
    return [];
  }

  readonly #file = pMemoize(async (place: string): Promise<VersionNotes[]> => {
    const [path = place, branch] = place.split(":");
    const sections = parseChangelog((await this.#tracker.readFile(path, branch)) ?? "", this.#tracker.repository);
    const releases = sections.some(({ versions }) => versions.length > 1) ? await this.releases() : [];
    return sections.flatMap(({ versions, ...notes }) =>
      ownVersions(versions, releases).map((version) => ({ ...notes, version })),
    );
  });

  readonly #listed = pMemoize(() => this.#tracker.releases());

  readonly #releases = pMemoize(
    async (): Promise<VersionNotes[]> =>
      (await this.#listed()).flatMap(({ tag, notes, publishedAt }) => {
        const version = taggedVersion(tag, this.#tracker.repository.name);
        if (version === null) return [];
        const cites = citationsIn(notes.split("\n"), this.#tracker.repository);
        return [{ version, released: true, date: publishedAt, tag, cites }];
      }),
  );

  readonly #mergeCommit = pMemoize((pullRequest: number) => this.#tracker.mergeCommit(pullRequest));

  readonly #tagHolds = pMemoize((tag: string, commit: string) => this.#tracker.tagHolds(tag, commit), {
    cacheKey: (pair) => pair.join(" "),
  });
}

function taggedVersion(tag: string, repositoryName: string): string | null {
  const { name = "", version = "" } = NAMED_TAG.exec(tag)?.groups ?? {};
  const isOwn = [...NEUTRAL_TAG_NAMES, repositoryName.toLowerCase()].includes(name.toLowerCase());
  return normalizeVersion(isOwn ? version : tag);
}

/** Of the versions in one heading, those that were released here. One that is yet to be shares the last one's major. */
function ownVersions(versions: string[], releases: VersionNotes[]): (string | null)[] {
  const published = versions.filter((version) => releases.some((release) => release.version === version));
  if (published.length > 0) return published;
  const latest = releases[0]?.version;
  const next = latest && versions.find((version) => parseVersion(version).major === parseVersion(latest).major);
  return [next ?? versions[0] ?? null];
}
