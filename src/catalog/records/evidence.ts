import { group } from "d3-array";
import { mergeFacts, withContext } from "../../analysis/merge.ts";
import { compareVersions, normalizeVersion } from "../../fixes/versions.ts";
import type { Crash, Facts } from "../../model/facts.ts";
import { type Fingerprint, fingerprintCrash, shareKey } from "../../signatures/fingerprint.ts";
import type { IssueRecord, LinkedLog, Post } from "./record.ts";

/** One text that was read: what a post pastes, or one file behind one of its links. */
export interface Source {
  post: Post;
  /** Null for pasted text. */
  file: { name: string; log: LinkedLog } | null;
  facts: Facts;
  /** Whether it comes from the issue's author. */
  own: boolean;
}

export interface FoundCrash {
  crash: Crash;
  /** Null when the crash has no stack. */
  fingerprint: Fingerprint | null;
  source: Source;
  /** All that the same person's texts show. */
  personFacts: Facts;
  /** Whether the issue is about this crash. One that came up later in the thread may be another bug. */
  isSubject: boolean;
}

/** A record's evidence, with each person's kept apart. */
export interface Evidence {
  sources: Source[];
  /** All that the issue's author showed. */
  facts: Facts;
  /** Distinct crashes: the author's first, and those with a stack before those without. */
  crashes: FoundCrash[];
  /** The author's crash, which the headline, the labels and maintainers' verdicts are about. */
  main: FoundCrash | null;
  /** For each of those crashes that somebody else saw in a newer version, the newest sighting. */
  newerRepeats: FoundCrash[];
}

/** GitHub's name for every deleted account, so two posts by it need not be by one person. */
const GHOST = "ghost";
const MOST_CRASHES = 12;

export function collectEvidence(record: Pick<IssueRecord, "issue" | "posts" | "logs">): Evidence {
  const sources = withoutQuotes(sourcesOf(record));
  const own = sources.filter((source) => source.own);
  const byPerson = group(
    sources.filter((source) => !source.own),
    ({ post }) => (post.author === GHOST ? `${post.comment}` : `@${post.author}`),
  );
  const facts = factsOf(own);
  const others = [...byPerson.values()].flatMap((theirs) => crashesOf(theirs, factsOf(theirs)));
  const all = [...crashesOf(own, facts), ...others];
  const { crashes, newerRepeats } = distinct(withSubjects(all, facts));
  return { sources, facts, crashes, newerRepeats, main: crashes.find((found) => found.source.own) ?? null };
}

function sourcesOf({ issue, posts, logs }: Pick<IssueRecord, "issue" | "posts" | "logs">): Source[] {
  // A link belongs to the first post that has it: later ones quote it.
  const unclaimed = new Map(logs.map((log) => [log.key, log]));
  return posts.flatMap((post) => {
    const own = post.comment === null || (post.author === issue?.author && post.author !== GHOST);
    const sources: Source[] = [{ post, file: null, facts: post.facts, own }];
    for (const key of post.links) {
      const log = unclaimed.get(key);
      unclaimed.delete(key);
      if (log) sources.push(...log.files.map(({ name, facts }) => ({ post, file: { name, log }, facts, own })));
    }
    return sources;
  });
}

/** A quoted crash that an earlier post shows is that post's. Any other came by mail, and is the sender's own. */
function withoutQuotes(sources: Source[]): Source[] {
  const shown = new Set<string>();
  const nameOf = ({ message, site }: Crash): string => `${message}\n${site?.function}:${site?.line}`;
  return sources.filter(({ post, file, facts }) => {
    const isQuote = !file && post.isQuoting && facts.crashes.every((crash) => shown.has(nameOf(crash)));
    for (const crash of facts.crashes) shown.add(nameOf(crash)).add(nameOf({ ...crash, site: null }));
    return !isQuote;
  });
}

function factsOf(sources: Source[]): Facts {
  return mergeFacts(sources.map((source) => source.facts));
}

function crashesOf(sources: Source[], personFacts: Facts): FoundCrash[] {
  const found = sources.flatMap((source) =>
    source.facts.crashes.map((bare) => {
      // A file's own account of the run outranks what the same person's other files say.
      const crash = withContext(withContext(bare, source.facts), personFacts);
      const tool = source.facts.tool?.name ?? personFacts.tool?.name ?? null;
      return { crash, fingerprint: fingerprintCrash(crash, tool), source, personFacts, isSubject: false };
    }),
  );
  return [...found.filter(({ fingerprint }) => fingerprint), ...found.filter(({ fingerprint }) => !fingerprint)];
}

/** The subjects are the crashes of the author's first post with a stack, or if theirs lacks one, the first that has. */
function withSubjects(crashes: FoundCrash[], { signs }: Facts): FoundCrash[] {
  const first = crashes.find(({ fingerprint }) => fingerprint);
  const standsIn = signs.length > 0 || crashes.some(({ source }) => source.own);
  const isSubject = (found: FoundCrash): boolean =>
    first?.source.own ? found.source.post === first.source.post : standsIn && found === first;
  return crashes.map((found) => ({ ...found, isSubject: isSubject(found) }));
}

/** Of one person's repeats of a crash, the one from the newest version stands: that is what they now run. */
function distinct(all: FoundCrash[]): Pick<Evidence, "crashes" | "newerRepeats"> {
  const kept: { found: FoundCrash; newerRepeat?: FoundCrash }[] = [];
  for (const found of all) {
    const entry = kept.find((earlier) => repeats(found, earlier.found));
    if (!entry) {
      if (kept.length < MOST_CRASHES) kept.push({ found });
    } else if (found.personFacts === entry.found.personFacts) {
      if (isNewer(found, entry.found)) entry.found = { ...found, isSubject: entry.found.isSubject };
    } else if (isNewer(found, entry.newerRepeat ?? entry.found)) {
      entry.newerRepeat = found;
    }
  }
  return {
    crashes: kept.map(({ found }) => found),
    newerRepeats: kept.flatMap(({ newerRepeat }) => newerRepeat ?? []),
  };
}

function repeats(found: FoundCrash, earlier: FoundCrash): boolean {
  if (!found.fingerprint) return found.crash.message === earlier.crash.message;
  return (
    found.fingerprint.signature === earlier.fingerprint?.signature || shareKey(found.fingerprint, earlier.fingerprint)
  );
}

function isNewer(found: FoundCrash, earlier: FoundCrash): boolean {
  const [version, before] = [found, earlier].map(({ crash }) => normalizeVersion(crash.version ?? ""));
  const isComparable = found.crash.component === "provider" || toolThatRan(found)?.name === toolThatRan(earlier)?.name;
  return Boolean(found.fingerprint && version && isComparable && (!before || compareVersions(version, before) > 0));
}

/** The tool that ran when this crash happened. */
export function toolThatRan({ source, personFacts }: FoundCrash): Facts["tool"] {
  return source.facts.tool?.name && source.facts.tool.version ? source.facts.tool : personFacts.tool;
}
