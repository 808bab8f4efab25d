import satisfies from "semver/functions/satisfies.js";
import type { Rule } from "../../config/settings.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import type { Source } from "../../evidence/sources.ts";
import type { Facts } from "../../model/facts.ts";
import { OWN_PROJECT, productVersion, providerProduct } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import { digest } from "../../text/digest.ts";
import { compilePattern } from "../patterns.ts";
import { compareWithFix, type Known } from "./known-bug.ts";
import type { MatchInput } from "./subject.ts";

/** The maintainers' rules that the author's own evidence meets, in the file's order. */
export function matchingRules(rules: Rule[], { facts, sources }: Evidence): Rule[] {
  const own = sources.filter((source) => source.own);
  return rules.filter((rule) => appliesTo(rule, facts) && own.some((source) => isMatch(rule, source)));
}

/** What the first rule that names an issue or a fix says of the report. */
export function knownByRule(rules: Rule[], { subject, bugs, repository }: MatchInput): Known | null {
  const { facts } = subject.evidence;
  const rule = rules.find(({ issue, fixedIn }) => (issue ? issue !== subject.number : fixedIn));
  if (!rule) return null;
  const recorded = rule.issue ? bugs.ofIssue(rule.issue) : null;
  if (recorded && recorded.canonical === subject.number) return null;
  const product = rule.provider
    ? providerProduct(rule.provider)
    : (projects.repositoryProduct(repository.name) ?? facts.tool?.name ?? OWN_PROJECT);
  const matched = {
    issue: recorded?.canonical ?? rule.issue ?? null,
    proof: { kind: "rule" },
    failed: { product, version: productVersion(product, facts) },
  } as const;
  if (!rule.fixedIn) {
    const bug = recorded && { ...recorded, fixedProduct: recorded.fixedProduct ?? product };
    return compareWithFix({ ...matched, bug }, repository);
  }
  const fix = { versions: [{ version: rule.fixedIn, source: "verdict" as const, released: true }], pullRequests: [] };
  const bug = {
    isOpen: false,
    isAside: false,
    isWithdrawn: false,
    isNotPlanned: false,
    fix,
    fixedProduct: product,
    crashedVersion: null,
  };
  // A rule's fix version is its provider's, whichever repository the rule is in.
  return compareWithFix({ ...matched, bug }, repository, rule.provider ? product : null);
}

function appliesTo({ provider, versions }: Rule, facts: Facts): boolean {
  const inUse = facts.providers.find(({ name }) => name === provider);
  if (provider && !inUse) return false;
  const version = inUse ? inUse.version : (facts.tool?.version ?? facts.projectVersion);
  return !versions || satisfies(version ?? "", versions, { includePrerelease: true });
}

function isMatch(rule: Rule, { post, file, facts }: Source): boolean {
  if (rule.in === "log") return (file?.log ?? post).patterns.includes(digest(rule.pattern));
  const texts = [
    ...facts.errors.map(({ summary, detail }) => `${summary}\n${detail ?? ""}`),
    ...facts.crashes.map(({ message }) => message),
  ];
  return texts.length > 0 && texts.some(compilePattern(rule.pattern).test);
}
