import satisfies from "semver/functions/satisfies.js";
import type { Evidence, Source } from "../../catalog/records/evidence.ts";
import type { Rule } from "../../config/settings.ts";
import type { Facts } from "../../model/facts.ts";
import { digest } from "../../text/digest.ts";
import { compilePattern } from "../patterns.ts";

/** The maintainers' rules that the author's own evidence meets, in the file's order. */
export function matchingRules(rules: Rule[], { facts, sources }: Evidence): Rule[] {
  const own = sources.filter((source) => source.own);
  return rules.filter((rule) => appliesTo(rule, facts) && own.some((source) => isMatch(rule, source)));
}

function appliesTo({ provider, versions }: Rule, facts: Facts): boolean {
  const subject = provider ? facts.providers.find(({ name }) => name === provider) : facts.tool;
  if (provider && !subject) return false;
  return !versions || satisfies(subject?.version ?? "", versions, { includePrerelease: true });
}

function isMatch(rule: Rule, { post, file, facts }: Source): boolean {
  if (rule.in === "log") return (file?.log ?? post).patterns.includes(digest(rule.pattern));
  const texts = [
    ...facts.errors.map(({ summary, detail }) => `${summary}\n${detail ?? ""}`),
    ...facts.crashes.map(({ message }) => message),
  ];
  return texts.length > 0 && texts.some(compilePattern(rule.pattern).test);
}
