import { type Fingerprint, shareKey } from "../../signatures/fingerprint.ts";
import { SIMILAR_STACK, stackSimilarity } from "../../signatures/similarity.ts";
import { STRONG_TEXT_MATCH } from "../search/ranking.ts";
import type { IndexView, Terms } from "../search/view.ts";
import { matchable } from "./connected-reports.ts";
import { failuresIn, INDEXED_FRAMES, KEYS, type Summary } from "./summary.ts";

/** An earlier issue that may be the same bug, with no proof that it is. */
export interface Related {
  number: number;
  title: string;
  isOpen: boolean;
  reason: "same-function" | "similar-stack" | "similar-text";
  /** Whether it is worth a maintainer's click. */
  strong: boolean;
  /** Set for a fair match by text that is far ahead of the next, which is enough where suggestions are wanted. */
  standsOut?: boolean;
}

export interface RelatedQuery {
  /** Only issues with a lower number are candidates. */
  before: number;
  fingerprint: Fingerprint | null;
  terms: Terms;
  /** Issues already known to be the same bug, or known not to be. */
  exclude: ReadonlySet<number>;
}

type Candidate = Omit<Related, "title" | "isOpen">;

export const MOST_RELATED = 10;
const MOST_STACKS_COMPARED = 200;
/** A frame that is in more stacks than this leads to nothing but the oldest of them. */
const COMMON_FRAME = 2000;
/** Below this share of the threshold, a stack is less telling than the issue's text. */
const FAINT_STACK = 0.5;
const FAIR_TEXT_MATCH = 0.25;
const CLEAR_LEAD = 1.5;

/** Earlier issues, best first: the strong matches of every kind, then the weak. */
export function findRelated(view: IndexView<Summary>, query: RelatedQuery): Related[] {
  const isEligible = (number: number): boolean => number < query.before && !query.exclude.has(number);
  const ranked = view
    .rankByText(query.terms, { before: query.before, limit: 3 * MOST_RELATED })
    .filter(({ number }) => isEligible(number));
  const leastToStandOut = Math.max(FAIR_TEXT_MATCH, CLEAR_LEAD * (ranked[1]?.strength ?? Number.POSITIVE_INFINITY));
  const byText = ranked.map(
    ({ number, strength }): Candidate => ({
      number,
      reason: "similar-text",
      strong: strength >= STRONG_TEXT_MATCH,
      ...(strength >= leastToStandOut && { standsOut: true }),
    }),
  );
  const candidates = [
    ...(query.fingerprint?.kind === "crash" ? byStack(view, query.fingerprint, isEligible) : []),
    // Two reports with stacks or errors are judged by those: their texts are alike just for being such reports.
    ...byText.map((match) =>
      query.fingerprint && hasFailure(view, match.number) ? { ...match, strong: false, standsOut: false } : match,
    ),
  ];
  const related = new Map<number, Related>();
  for (const candidate of [...candidates.filter(({ strong }) => strong), ...candidates]) {
    if (related.size === MOST_RELATED) break;
    const summary = related.has(candidate.number) ? null : matchable(view, candidate.number);
    if (summary)
      related.set(candidate.number, { ...candidate, title: summary.title, isOpen: summary.state !== "closed" });
  }
  return [...related.values()];
}

/** The issues that a maintainer has said are not this one's bug. */
export function separatedFrom(view: IndexView<Summary>, issue: number): number[] {
  const apartFrom = (number: number): number[] =>
    view.summary(number)?.links.flatMap((link) => (link.kind === "different-from" ? link.issue : [])) ?? [];
  return [
    ...apartFrom(issue),
    ...view.withKey(KEYS.linksTo(issue)).filter((other) => apartFrom(other).includes(issue)),
  ];
}

function hasFailure(view: IndexView<Summary>, issue: number): boolean {
  const summary = view.summary(issue);
  return summary !== null && failuresIn(summary).length > 0;
}

function byStack(
  view: IndexView<Summary>,
  fingerprint: Fingerprint,
  isEligible: (issue: number) => boolean,
): Candidate[] {
  const shares = new Map<string, number>();
  // The one added keeps a database of two crashes from calling every shared frame commonplace.
  const crashCount = view.countWithKey(KEYS.crash) + 1;
  const share = (name: string): number => {
    const known = shares.get(name) ?? view.countWithKey(KEYS.frame(name)) / crashCount;
    shares.set(name, known);
    return known;
  };
  const isTelling = (name: string): boolean => share(name) * crashCount <= COMMON_FRAME;
  const rarestFirst = fingerprint.stack
    .slice(0, INDEXED_FRAMES)
    .filter(isTelling)
    .sort((a, b) => share(a) - share(b));
  const issues = new Set<number>();
  for (const key of [...fingerprint.keys.map(KEYS.signature), ...rarestFirst.map(KEYS.frame)]) {
    if (issues.size >= MOST_STACKS_COMPARED) break;
    for (const issue of view.withKey(key))
      if (issues.size < MOST_STACKS_COMPARED && isEligible(issue)) issues.add(issue);
  }

  // One issue for each signature, so that three reports of one bug do not fill the list.
  const best = new Map<string, Candidate & { score: number }>();
  for (const number of [...issues].sort((a, b) => a - b)) {
    for (const { fingerprint: other } of view.summary(number)?.crashes ?? []) {
      // A culprit with no key proves nothing, as when it is the entry point that every program has.
      const sameFunction =
        other.culprit.function === fingerprint.culprit.function &&
        [fingerprint, other].every(({ keys, build }) => keys.length > 0 || build !== null);
      const sameSignature = shareKey(other, fingerprint);
      const spot = sameSignature ? `${other.signature}:${other.culprit.line}` : other.signature;
      if (best.has(spot)) continue;
      const similarity = stackSimilarity(fingerprint.stack, other.stack, share);
      if (!sameFunction && similarity < SIMILAR_STACK * FAINT_STACK) continue;
      best.set(spot, {
        number,
        reason: sameFunction ? "same-function" : "similar-stack",
        strong: sameFunction || similarity >= SIMILAR_STACK,
        score: similarity + Number(sameFunction) + Number(sameSignature),
      });
    }
  }
  return [...best.values()].sort((a, b) => b.score - a.score).map(({ score: _score, ...candidate }) => candidate);
}
