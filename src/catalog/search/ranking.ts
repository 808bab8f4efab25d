import type { Layers } from "./layers.ts";
import { countFlagged, MAX_WEIGHT, postingsOf, WEIGHT_BITS } from "./postings.ts";
import type { Segment } from "./segment.ts";
import { isPhrase } from "./terms.ts";
import type { Terms, TextMatch } from "./view.ts";

/** The `strength` above which a text match is worth showing as "possibly related". */
export const STRONG_TEXT_MATCH = 0.4;

/** BM25's k1: how soon repeats of a term stop counting. */
const SATURATION = 1.5;
/** The same for the query, which is a whole issue and repeats its terms too. */
const QUERY_SATURATION = 6;
/** What a pair of adjacent words counts for, beside a single word. */
const PHRASE_WEIGHT = 0.3;
/** The share of its score that a very old issue loses. */
const AGE_PENALTY = 0.3;
/** The distance in issue numbers at which half of that is lost. */
const HALF_AGE = 1000;
/** Added to the divisor of `strength`, so that a short query with a few shared words is never a strong match. */
const STRENGTH_SMOOTHING = 10;
/** Rarity is judged as if this many unrelated issues were stored too, because a handful says nothing of it. */
const PRIOR_ISSUES = 20;
/** A term in over this share of issues, and in over this many, is ignored: such terms tell least and cost most. */
const COMMON_SHARE = 0.25;
const COMMON_COUNT = 1000;

/** One layer's part in a query. */
interface Tally {
  segment: Segment;
  /** 1 for each row that the query may return. */
  eligible: Uint8Array;
  /** Whether that is every row with terms, so that a list need not be read to count its holders. */
  isAllEligible: boolean;
  scores: Float64Array;
}

/**
 * Ranks by BM25 with full length normalisation and mild recency. Only issues below `before` enter the statistics,
 * so later issues never change an earlier one's matches.
 */
export function rankByText(layers: Layers, query: Terms, options: { before: number; limit: number }): TextMatch[] {
  const { tallies, issues, meanLength } = openTallies(layers, options.before);
  if (issues === 0) return [];
  const damping = SATURATION / meanLength;
  const queryLength = query.weights.reduce((sum, weight) => sum + weight, 0);
  const mostHolders = Math.max(COMMON_COUNT, issues * COMMON_SHARE);
  const ineligible = tallies.reduce((sum, { eligible }) => sum + eligible.length, 0) - issues;
  let ownScore = 0;
  for (const [position, hash] of query.hashes.entries()) {
    const count = query.weights[position] ?? 1;
    const lists = tallies.map((tally) => ({ tally, postings: postingsOf(tally.segment.terms, hash) }));
    // The lists' lengths often show that a term is common, with no need to count.
    if (lists.reduce((sum, { postings }) => sum + postings.length, 0) - ineligible > mostHolders) continue;
    const holders = lists.reduce((sum, { tally, postings }) => sum + countHolders(tally, postings), 0);
    if (holders > mostHolders) continue;
    const emphasis = (count * (QUERY_SATURATION + 1)) / (count + QUERY_SATURATION);
    const worth = rarity(holders, issues) * emphasis * (isPhrase(hash) ? PHRASE_WEIGHT : 1);
    ownScore += (worth * count) / (count + damping * queryLength);
    for (const { tally, postings } of lists) addScores(tally, postings, worth, damping);
  }
  return bestOf(tallies, options.limit).map(({ number, score }) => ({
    number,
    strength: Math.min(1, score / (ownScore + STRENGTH_SMOOTHING)),
  }));
}

function openTallies(layers: Layers, before: number): { tallies: Tally[]; issues: number; meanLength: number } {
  let issues = 0;
  let totalLength = 0;
  const tallies = layers.map(({ segment, current }) => {
    const tally = blankTally(segment);
    const marked = markEligible(tally, current, before);
    issues += marked.rows;
    totalLength += marked.totalLength;
    return tally;
  });
  return { tallies, issues, meanLength: totalLength / issues };
}

/** Shared by all queries, to spare the garbage collector a megabyte for each. That is safe as queries never await. */
const spareTallies = new WeakMap<Segment, Tally>();

function blankTally(segment: Segment): Tally {
  const rows = segment.numbers.length;
  const tally = spareTallies.get(segment) ?? {
    segment,
    eligible: new Uint8Array(rows),
    isAllEligible: false,
    scores: new Float64Array(rows),
  };
  spareTallies.set(segment, tally);
  tally.eligible.fill(0);
  tally.scores.fill(0);
  return tally;
}

function markEligible(tally: Tally, current: Uint8Array, before: number): { rows: number; totalLength: number } {
  const { numbers, lengths } = tally.segment;
  let rows = 0;
  let totalLength = 0;
  tally.isAllEligible = true;
  for (let row = 0; row < numbers.length; row++) {
    const length = lengths[row] ?? 0;
    if (length === 0) continue;
    if (current[row] && (numbers[row] ?? 0) < before) {
      tally.eligible[row] = 1;
      rows++;
      totalLength += length;
    } else {
      tally.isAllEligible = false;
    }
  }
  return { rows, totalLength };
}

function countHolders({ eligible, isAllEligible }: Tally, postings: Uint32Array): number {
  return isAllEligible ? postings.length : countFlagged(postings, eligible);
}

/** Inverse document frequency, scaled to at most 1 so that strengths compare between small and large trackers. */
function rarity(holders: number, issues: number): number {
  const all = issues + PRIOR_ISSUES;
  return Math.log(all / (holders + 1)) / Math.log(all);
}

function addScores({ segment, scores }: Tally, postings: Uint32Array, worth: number, damping: number): void {
  const { lengths } = segment;
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] ?? 0;
    const row = posting >>> WEIGHT_BITS;
    const count = posting & MAX_WEIGHT;
    scores[row] = (scores[row] ?? 0) + (worth * count) / (count + damping * (lengths[row] ?? 0));
  }
}

/** The highest scores, once older issues' are lowered. On a tie the older issue comes first. */
function bestOf(tallies: Tally[], limit: number): { number: number; score: number }[] {
  const newest = Math.max(...tallies.map(({ segment, eligible }) => segment.numbers[eligible.lastIndexOf(1)] ?? 0));
  const best: { number: number; score: number }[] = [];
  let floor = Number.MIN_VALUE;
  for (const { segment, eligible, scores } of tallies) {
    for (let row = 0; row < scores.length; row++) {
      const unaged = scores[row] ?? 0;
      if (unaged < floor || !eligible[row]) continue;
      const number = segment.numbers[row] ?? 0;
      const age = newest - number;
      const score = unaged * (1 - (AGE_PENALTY * age) / (age + HALF_AGE));
      if (score < floor) continue;
      const place = best.findLastIndex((other) => (other.score - score || number - other.number) > 0) + 1;
      best.splice(place, 0, { number, score });
      if (best.length > limit) best.pop();
      floor = best[limit - 1]?.score ?? floor;
    }
  }
  return best;
}
