import { sameRepository } from "../../tracker/names.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import { parseReference, REFERENCE } from "./references.ts";
import { sentencesIn } from "./sentences.ts";

/** The issue that this one duplicates, or null where an earlier mark is taken back. */
export interface DuplicateMark {
  issue: number | null;
  /** The issue that a denial names, if it is this repository's. */
  denies?: number;
}

// Most comments have none of these, and need no parsing: "Dupe of #5853"
const KEYWORD = /dup|same|favou?r|identical|consolidat|supersede|subsume/i;

// duplicate of #1592
const AS_DUPLICATE = "dup(?:e|licate[ds]?)?(?: (?:issue|bug|report))?(?: (?:of|to|with|as))?";
// the same underlying problem as in #672
const AS_SAME = "(?:same (?:(?:root|underlying) )?(?:(?:issue|bug|problem|crash|panic|cause|thing) )?as|identical to)";
// closing in favour of #8215
const AS_REPLACED =
  "(?<replaced>in favou?r of|(?:superseded|subsumed) (?:by|in)|consolidat(?:e|ed|ing) (?:\\w{1,12} ){0,2}(?:in|into|with))";
// as the one reported in issue #437
const BEFORE_REFERENCE = "(?:(?:the|one|existing|older|earlier|reported|described|in|issue|bug) ){0,5}";
// Closing as a dupe of #12353
const CLAIM = new RegExp(`\\b(?:${AS_DUPLICATE}|${AS_SAME}|${AS_REPLACED}):? ${BEFORE_REFERENCE}${REFERENCE}`, "i");
// Already tracked in #2112, closing this as a duplicate.
const CLOSED_AS_DUPLICATE = new RegExp(
  `\\b(?:tracked|tracking (?:this|it)|reported|covered|filed) (?:in|by|as|at|under) ${REFERENCE}[,;]? (?:so )?(?:i'm |i'll |i am |i will )?(?:going to )?clos(?:e|ing) (?:this |it )?(?:one |issue )?as (?:a )?dup`,
  "i",
);
// Reopening, this is not a duplicate after all.
const DENIAL = new RegExp(
  `(?:\\bnot|n't|\\bno longer) (?:(?:actually|really|quite|exactly|in fact) )?(?:an? (?:exact )?)?dup(?:e|licate)?\\b(?: of ${REFERENCE})?`,
  "i",
);

// Ah yes, dupe of #5765
const CLAUSE_BREAK = /[,;:(—–]| --? |\b(?:so|but|and|because|since|that)\b(?= (?:this|it|i|we|clos))/;
// @reporter I'm going to close this
const WORD = /[^\s.!)"*]+/g;
// May be a dup of #4545
const DOUBT =
  /\b(?:maybe|may|might|could|possibl[ey]|potential(?:ly)?|perhaps|if|whether|unless|wonder|guess|unsure|not sure|thought)\b/;
// This looks like a duplicate of #14505
const HEDGE =
  /\b(?:think|believe|suspect|looks?|seems?|sounds?|appears?|probabl[ey]|likely|almost|pretty|fairly|presumably|apparently)\b/;
// Dup of #3291, I believe.
const AFTERTHOUGHT =
  /^[\w#/-]{0,40}[ ,(-]{1,4}(?:i (?:think|believe|guess|suspect)|maybe|perhaps|possibly|probably|or\b|right\b|no\b)/;
// the same as #12 except that it happens on apply
const RESERVATION = /^[\w#/-]{0,40},? (?:except|apart from|but (?:for|with|on|in)\b)/;
// so I'm going to close it
const CLOSING =
  /\b(?:closing|(?:to|'ll|will|let's) (?:go ahead and )?(?:close|mark)|marking|closed? (?:this|as|in))\b|^close\b/;
// I'll close that one as a duplicate of #12
const CLOSING_ANOTHER = /\b(?:clos|mark)\w{0,3} that\b/;
// I'm not going to close this yet
const NOT_CLOSING =
  /(?:\bnot|n't|\bbefore|\bwithout) (?:\w{1,10} ){0,2}clos|\b(?:leav|keep)\w{0,3} (?:\w{1,10} ){0,2}open|\breopening/;

/**
 * All that may stand before a claim in its clause. Any other word may change what is claimed, or of what: "the second
 * error is a duplicate of", "#7 is a duplicate of", "partly a duplicate of", "is not a duplicate of".
 */
const LEAD_WORDS = new Set(
  `this it it's its is was be to a an the as of one issue bug report crash panic problem ticket here
  i i'm i'll i'd am we we're we'll will going gonna go ahead and let's have has been now then so therefore
  close closing closed mark marking marked out off resolving
  yes yep yup yeah ah oh oops ok okay sorry thanks triage also indeed actually just really definitely certainly clearly
  exact exactly basically essentially effectively ultimately in fact another simply turns turned confirmed sure
  think believe suspect look looks seem seems sounds appears like probably probable likely most very almost pretty
  fairly presumably apparently me that you're you are hitting seeing running into
  much totally obviously unfortunately yet accidental confident calling considering ends up being for wait`.split(
    /\s+/,
  ),
);

/**
 * What one maintainer's comment concludes about the issue that it is on, or null if it concludes nothing. A wrong mark
 * becomes a wrong "same crash", so a guess ("I think", "looks like") counts only if its author also closes the issue.
 */
export function duplicateMarkIn(text: string, repository: RepositoryName): DuplicateMark | null {
  if (!KEYWORD.test(text)) return null;
  const sentences = sentencesIn(text);
  const statements = sentences.filter((sentence) => !sentence.includes("?"));
  const isClosing = statements.some(announcesClosing) && !statements.some((sentence) => NOT_CLOSING.test(sentence));

  let mark: DuplicateMark | null = null;
  for (const sentence of statements) {
    if (retracts(sentence, mark)) mark = { issue: null, ...deniedIn(sentence, repository) };
    const issue = claimedOriginal(sentence, repository, isClosing);
    if (issue !== null && !mark?.issue) mark = { issue };
  }
  return mark;
}

function announcesClosing(sentence: string): boolean {
  const closing = CLOSING.exec(sentence);
  return closing !== null && !DOUBT.test(sentence.slice(0, closing.index));
}

function claimedOriginal(sentence: string, repository: RepositoryName, isClosing: boolean): number | null {
  const claim = CLAIM.exec(sentence);
  const match = claim ?? CLOSED_AS_DUPLICATE.exec(sentence);
  if (!match) return null;
  const before = sentence.slice(0, match.index);
  const after = sentence.slice(match.index + match[0].length);
  if (DOUBT.test(before) || (claim && !isAboutThisIssue(before))) return null;

  const isQualified = HEDGE.test(before) || AFTERTHOUGHT.test(after) || RESERVATION.test(after);
  const needsClosing = isQualified || match.groups?.replaced !== undefined;
  if (needsClosing && !isClosing) return null;

  const target = parseReference(match);
  const isHere = target.repository === null || sameRepository(target.repository, repository);
  return isHere && !target.isPullRequest ? target.number : null;
}

function retracts(sentence: string, mark: DuplicateMark | null): boolean {
  const denial = DENIAL.exec(sentence);
  if (!denial) return false;
  const before = sentence.slice(0, denial.index);
  if (DOUBT.test(before) || !isAboutThisIssue(before)) return false;
  // "Duplicate of #1. It is not a duplicate of #2." keeps its mark.
  return !mark?.issue || !denial.groups?.number || parseReference(denial).number === mark.issue;
}

function deniedIn(sentence: string, repository: RepositoryName): Pick<DuplicateMark, "denies"> {
  const denial = DENIAL.exec(sentence);
  const target = denial?.groups?.number ? parseReference(denial) : null;
  return target && sameRepository(target.repository ?? repository, repository) ? { denies: target.number } : {};
}

function isAboutThisIssue(before: string): boolean {
  const clause = before.replace("in that case", ",").split(CLAUSE_BREAK).at(-1) ?? "";
  const words = (clause.match(WORD) ?? []).filter((word) => !word.startsWith("@"));
  // "That one was closed as a duplicate of #2" speaks of another issue.
  return words[0] !== "that" && words.every((word) => LEAD_WORDS.has(word)) && !CLOSING_ANOTHER.test(clause);
}
