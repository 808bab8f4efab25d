import { type Bug, type Bugs, issueNumbers } from "../../catalog/bugs/bugs.ts";
import type { Report } from "../../catalog/bugs/connected-reports.ts";
import { findRelated, MOST_RELATED, type Related, separatedFrom } from "../../catalog/bugs/related.ts";
import { collectEvidence, type Evidence, type FoundCrash, toolThatRan } from "../../catalog/records/evidence.ts";
import type { IssueRecord } from "../../catalog/records/record.ts";
import type { Rule } from "../../config/settings.ts";
import { type Product, productVersion, providerProduct } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import { type Fingerprint, shareKey } from "../../signatures/fingerprint.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import { type BugMatch, compareWithFix, type Known, type Proof } from "./known-bug.ts";
import { matchingRules } from "./rules.ts";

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
  record: IssueRecord;
  bugs: Bugs;
  rules: Rule[];
  repository: RepositoryName;
}

export function match(input: MatchInput): Matches {
  const { record, bugs } = input;
  const evidence = collectEvidence(record);
  const crashes = evidence.crashes.map((found) => matchCrash(found, input));
  const main = crashes.find(({ source }) => source.own) ?? null;
  const separated = separatedFrom(bugs.view, record.number);
  const rules = matchingRules(input.rules, evidence).filter(({ issue }) => !issue || !separated.includes(issue));

  const bug = bugs.ofCrash(record.number, main?.fingerprint ?? judgedFingerprint(input));
  const byRecord = main?.fingerprint ? main.known : knownWithoutStack(bug, evidence, input);
  const known = byRecord?.issue ? byRecord : (knownByRule(rules, evidence, input) ?? byRecord);
  const members = issuesInBug(bug);
  const named = [known, ...crashes.map((crash) => crash.known)].flatMap((each) => each?.issue ?? []);
  const siblings = members.filter((issue) => issue < record.number && issue !== known?.issue);
  const query = {
    number: record.number,
    fingerprint: main?.fingerprint ?? null,
    errors: evidence.facts.errors,
    terms: record.terms,
    exclude: new Set([...members, ...named, ...separated.flatMap((issue) => issuesInBug(bugs.ofIssue(issue)))]),
  };
  return {
    evidence,
    main,
    others: [...crashes.filter((crash) => crash !== main), ...regressionsAmong(evidence.newerRepeats, crashes, input)],
    known,
    isTiedToCrash: Boolean(
      byRecord && record.verdicts.length > 0 && bug?.reports.some(({ fingerprint }) => fingerprint),
    ),
    rules,
    // Beside a proven match none is shown, and this many reports of the same bug leave no room in the list either.
    related: known?.issue && siblings.length >= MOST_RELATED ? [] : findRelated(bugs.view, query),
    siblings,
  };
}

/** The fields that `replay` and `analyze --repo` promise. */
export function contractFields({ known, siblings, related }: Matches): {
  known: number | null;
  related: number[];
  status: Known["status"];
  fixedIn: string | null;
} {
  return {
    known: known?.issue ?? null,
    related: [...siblings, ...related.map(({ number }) => number)].slice(0, MOST_RELATED),
    status: known?.status ?? null,
    fixedIn: known?.fixedIn ?? null,
  };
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

function matchCrash(found: FoundCrash, { record, bugs, repository }: MatchInput): MatchedCrash {
  const tool = toolThatRan(found)?.name ?? null;
  const product = projects.crashProduct(found.crash, tool);
  const bug = found.fingerprint && bugs.ofCrash(record.number, found.fingerprint);
  const bugMatch = bug && toBugMatch(bug, record.number, found.fingerprint, { product, version: found.crash.version });
  return {
    ...found,
    product,
    known: bugMatch && compareWithFix(bugMatch, repository),
    upstream: projects.upstreamRepository(found.crash, tool, repository.name),
  };
}

function toBugMatch(
  bug: Bug,
  issue: number,
  fingerprint: Fingerprint | null,
  failed: BugMatch["failed"],
): BugMatch | null {
  const isCanonical = bug.canonical === issue;
  if (isCanonical && !bug.fix) return null;
  const hasSameSignature = (report: Report): boolean =>
    report.issue !== issue && shareKey(report.fingerprint, fingerprint);
  const sameKeyIssue =
    bug.reports.find((report) => report.issue === bug.canonical && hasSameSignature(report)) ??
    bug.reports.find(hasSameSignature);
  const proof: Proof = sameKeyIssue ? { kind: "signature", sameKeyIssue: sameKeyIssue.issue } : { kind: "maintainer" };
  return { issue: isCanonical ? null : bug.canonical, proof, bug, failed };
}

/** The crash that a maintainer judged, which stands in for one that has since been edited away. */
function judgedFingerprint({ record, bugs }: MatchInput): Fingerprint | null {
  return bugs.view.summary(record.number)?.links.findLast(({ kind }) => kind === "same-as")?.own ?? null;
}

function knownWithoutStack(bug: Bug | null, { facts }: Evidence, { record, repository }: MatchInput): Known | null {
  const product = bug?.fixedProduct ?? projects.repositoryProduct(repository.name);
  const bugMatch = bug && toBugMatch(bug, record.number, null, { product, version: productVersion(product, facts) });
  return bugMatch && compareWithFix(bugMatch, repository);
}

function knownByRule(rules: Rule[], { facts }: Evidence, { record, bugs, repository }: MatchInput): Known | null {
  const rule = rules.find(({ issue, fixedIn }) => (issue ? issue !== record.number : fixedIn));
  if (!rule) return null;
  const recorded = rule.issue ? bugs.ofIssue(rule.issue) : null;
  if (recorded?.canonical === record.number) return null;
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
