import { firstDistinct } from "../../model/caps.ts";
import { type Codebase, comparableName } from "../../model/codebase.ts";
import type { Facts, VersionMention } from "../../model/facts.ts";

/** Enough for a pasted list of dependencies. */
export const MOST_MENTIONS = 60;

/** Toolchains, whose versions are on every report and are not a project's, even one that has their name. */
const TOOLCHAINS = new Set(["go", "golang"]);
// Sample: the /v2 of github.com/oakmoor/widget/v2
const MAJOR_VERSION = /\/v\d+$/;
// Sample: the types of @types/widget, or the com.oakmoor of com.oakmoor:widget
const PUBLISHER = /^@(?<scope>[^/]+)\/|^(?<group>[^:]+):/;
const PATH_SEPARATOR = /[/:]/;

/** The best mention of each name. Of equals, the first. */
export function bestMentions(mentions: readonly VersionMention[]): VersionMention[] {
  const bestFirst = mentions.toSorted((a, b) => b.trust - a.trust);
  return firstDistinct(bestFirst, ({ name }) => name ?? "", MOST_MENTIONS);
}

export function mergeMentions(all: readonly Facts[]): Partial<Facts> {
  const versionMentions = bestMentions(all.flatMap((facts) => facts.versionMentions ?? []));
  return versionMentions.length > 0 ? { versionMentions } : {};
}

export function projectVersion({ versionMentions = [] }: Facts, codebase: Codebase): string | null {
  const names = new Set([codebase.name, ...codebase.packages.map(lastElement)].map(comparableName));
  const isOwn = (name: string): boolean =>
    !TOOLCHAINS.has(name) &&
    !hasOtherPublisher(name, codebase) &&
    [name, lastElement(name), name.split(" ").at(-1) ?? ""].some((each) => names.has(comparableName(each)));
  const named = versionMentions.find(({ name }) => name !== null && isOwn(name));
  const unnamed = versionMentions.find(({ name }) => name === null);
  return (unnamed && unnamed.trust > (named?.trust ?? 0) ? unnamed : named)?.version ?? null;
}

/** `@types/widget` and `org.other:core` are dependencies, though they end in one of the project's names. */
function hasOtherPublisher(name: string, { owner, name: repository, packages }: Codebase): boolean {
  const { scope, group } = PUBLISHER.exec(name)?.groups ?? {};
  const publisher = scope ?? group;
  if (!publisher || packages.some((each) => each.toLowerCase().replace(/^@/, "").startsWith(publisher))) return false;
  const isNamedAfter = [owner, repository].some((each) => comparableName(publisher).includes(comparableName(each)));
  // A Maven group is often a domain that is nothing like the owner's name.
  return !isNamedAfter && (scope !== undefined || comparableName(lastElement(name)) !== comparableName(repository));
}

function lastElement(path: string): string {
  return path.replace(MAJOR_VERSION, "").split(PATH_SEPARATOR).at(-1) ?? path;
}
