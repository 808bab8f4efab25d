import { type Bug, type Bugs, issueNumbers } from "../../catalog/bugs/bugs.ts";
import type { Report } from "../../catalog/bugs/connected-reports.ts";
import { findRelated, MOST_RELATED, type Related, separatedFrom } from "../../catalog/bugs/related.ts";
import { type Evidence, type FoundCrash, toolThatRan } from "../../catalog/records/evidence.ts";
import type { Rule } from "../../config/settings.ts";
import { type Product, productVersion, providerProduct } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import { type Fingerprint, shareKey } from "../../signatures/fingerprint.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import { type BugMatch, compareWithFix, type Known, type Proof } from "./known-bug.ts";
import { matchingRules } from "./rules.ts";
import type { Subject } from "./subject.ts";

export interface MatchedCrash extends FoundCrash {
  product: Product | null;
  known: Known | null;
  /** The repository that the crash belongs to, where that is another one. */
  upstream: string | null;
}

/** An issue's evidence, set against the database. */
export interface Matches {
  evidence: Evidence;
  main: MatchedCrash | null;
  others: MatchedCrash[];
  /** The author's bug, by its crash, by a maintainer's word or by a rule. */
  known: Known | null;
  /** Whether a command has made an issue with no stack a report of a crash. */
  isTiedToCrash: boolean;
  rules: Rule[];
  related: Related[];
  /** Earlier reports of the author's bug, other than the canonical one. */
  siblings: number[];
}

export interface MatchInput {
  subject: Subject;
  bugs: Bugs;
  rules: Rule[];
  repository: RepositoryName;
}

/** Finds the known bug, the maintainers' rules and the related issues that a report's evidence leads to. It only reads. */
export function match(input: MatchInput): Matches {
  const { subject, bugs } = input;
  const { number, evidence } = subject;
  const summary = number === null ? null : bugs.view.summary(number);
  const verdicts = summary?.links.filter(({ kind }) => kind !== "duplicate") ?? [];
  const hasVerdict = verdicts.length > 0 || Boolean(summary?.fixVerdicts.length);
  const crashes = evidence.crashes.map((found) => matchCrash(found, input));
  const main = crashes.find(({ source }) => source.own) ?? null;
  const separated = number === null ? [] : separatedFrom(bugs.view, number);
  const rules = matchingRules(input.rules, evidence).filter(({ issue }) => !issue || !separated.includes(issue));

  // The crash that a maintainer judged stands in for one that has since been edited away.
  const judged = verdicts.findLast(({ kind }) => kind === "same-as")?.own ?? null;
  const bug = findBug(main?.fingerprint ?? judged, input);
  const byRecord = main?.fingerprint ? main.known : knownWithoutStack(bug, evidence, input);
  const known = byRecord?.issue ? byRecord : (knownByRule(rules, evidence, input) ?? byRecord);
  const members = issuesInBug(bug);
  const named = [known, ...crashes.map((crash) => crash.known)].flatMap((each) => each?.issue ?? []);
  const siblings = members.filter((issue) => (number === null || issue < number) && issue !== known?.issue);
  const query = {
    before: number ?? Number.POSITIVE_INFINITY,
    fingerprint: main?.fingerprint ?? null,
    errors: evidence.facts.errors,
    terms: subject.terms,
    exclude: new Set([...members, ...named, ...separated.flatMap((issue) => issuesInBug(bugs.ofIssue(issue)))]),
  };
  return {
    evidence,
    main,
    others: [...crashes.filter((crash) => crash !== main), ...regressionsAmong(evidence.newerRepeats, crashes, input)],
    known,
    isTiedToCrash: Boolean(byRecord && hasVerdict && bug?.reports.some(({ fingerprint }) => fingerprint)),
    rules,
    // Beside a proven match none is shown, and this many reports of the same bug leave no room in the list either.
    related: known?.issue && siblings.length >= MOST_RELATED ? [] : findRelated(bugs.view, query),
    siblings,
  };
}

function findBug(fingerprint: Fingerprint | null, { subject, bugs }: MatchInput): Bug | null {
  return subject.number === null
    ? fingerprint && bugs.ofNewCrash(fingerprint)
    : bugs.ofCrash(subject.number, fingerprint);
}

function issuesInBug(bug: Bug | null): number[] {
  return bug ? issueNumbers(bug) : [];
}

/** Somebody else's repeat of a crash is news only if their version should have had the fix. */
function regressionsAmong(newerRepeats: FoundCrash[], crashes: MatchedCrash[], input: MatchInput): MatchedCrash[] {
  return newerRepeats.flatMap((newerRepeat) => {
    const original = crashes.find(({ fingerprint }) => shareKey(fingerprint, newerRepeat.fingerprint));
    const matched = original && matchCrash({ ...newerRepeat, fingerprint: original.fingerprint }, input);
    return matched?.known?.status === "regression" && original?.known?.status !== "regression" ? matched : [];
  });
}

function matchCrash(found: FoundCrash, input: MatchInput): MatchedCrash {
  const { subject, repository } = input;
  const tool = toolThatRan(found)?.name ?? null;
  const product = projects.crashProduct(found.crash, tool);
  const bug = found.fingerprint && findBug(found.fingerprint, input);
  const bugMatch = bug && toBugMatch(bug, subject.number, found.fingerprint, { product, version: found.crash.version });
  return {
    ...found,
    product,
    known: bugMatch && compareWithFix(bugMatch, repository),
    upstream: projects.upstreamRepository(found.crash, tool, repository.name),
  };
}

function toBugMatch(
  bug: Bug,
  issue: number | null,
  fingerprint: Fingerprint | null,
  failed: BugMatch["failed"],
): BugMatch | null {
  const isCanonical = bug.canonical === issue;
  if (isCanonical && !bug.fix) return null;
  const hasSameSignature = (report: Report): boolean =>
    report.issue !== issue && shareKey(report.fingerprint, fingerprint);
  const sameKey =
    bug.reports.find((report) => report.issue === bug.canonical && hasSameSignature(report)) ??
    bug.reports.find(hasSameSignature);
  const proof: Proof = sameKey ? { kind: "signature", sameKeyIssue: sameKey.issue } : { kind: "maintainer" };
  return { issue: isCanonical ? null : bug.canonical, proof, bug, failed };
}

function knownWithoutStack(bug: Bug | null, { facts }: Evidence, { subject, repository }: MatchInput): Known | null {
  const product = bug?.fixedProduct ?? projects.repositoryProduct(repository.name);
  const bugMatch = bug && toBugMatch(bug, subject.number, null, { product, version: productVersion(product, facts) });
  return bugMatch && compareWithFix(bugMatch, repository);
}

function knownByRule(rules: Rule[], { facts }: Evidence, { subject, bugs, repository }: MatchInput): Known | null {
  const rule = rules.find(({ issue, fixedIn }) => (issue ? issue !== subject.number : fixedIn));
  if (!rule) return null;
  const recorded = rule.issue ? bugs.ofIssue(rule.issue) : null;
  if (recorded?.canonical === subject.number) return null;
  const product: Product | null = rule.provider
    ? providerProduct(rule.provider)
    : (projects.repositoryProduct(repository.name) ?? facts.tool?.name ?? null);
  const bugMatch = {
    issue: recorded?.canonical ?? rule.issue ?? null,
    proof: { kind: "rule" },
    failed: { product, version: productVersion(product, facts) },
  } as const;
  if (!rule.fixedIn) {
    return compareWithFix(
      { ...bugMatch, bug: recorded && { ...recorded, fixedProduct: recorded.fixedProduct ?? product } },
      repository,
    );
  }
  const fix = { versions: [{ version: rule.fixedIn, source: "verdict" as const, released: true }], pullRequests: [] };
  // A rule's fix version is its provider's, whichever repository the rule is in.
  return compareWithFix(
    { ...bugMatch, bug: { isOpen: false, isAside: false, fix, fixedProduct: product, crashedVersion: null } },
    repository,
    rule.provider ? product : null,
  );
}
