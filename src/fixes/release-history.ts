import pMemoize from "p-memoize";
import type { Tracker } from "../tracker/tracker.ts";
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

  /** The archived changelog of this release line's major version. */
  archivedChangelog(line: string): Promise<VersionNotes[]> {
    return this.#firstOf(ARCHIVES, String(parseVersion(line).major));
  }

  /** The published releases whose tag is a version. */
  releases(): Promise<VersionNotes[]> {
    return this.#releases();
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
    return parseChangelog((await this.#tracker.readFile(path, branch)) ?? "", this.#tracker.repository);
  });

  readonly #releases = pMemoize(
    async (): Promise<VersionNotes[]> =>
      (await this.#tracker.releases()).flatMap(({ tag, notes, publishedAt }) => {
        const version = normalizeVersion(tag);
        if (version === null) return [];
        const cites = citationsIn(notes.split("\n"), this.#tracker.repository);
        return [{ version, released: true, date: publishedAt, cites }];
      }),
  );
}
