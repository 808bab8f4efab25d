import { RE2JS } from "re2js";
import type { Rule } from "../config/settings.ts";
import { digest } from "../text/digest.ts";

/** A maintainer's pattern. The store keeps no raw log, so what it keeps is the digest of each pattern that matched. */
export interface Pattern {
  digest: string;
  test(text: string): boolean;
}

export function compilePattern(pattern: string): Pattern {
  const compiled = RE2JS.compile(pattern, RE2JS.MULTILINE);
  return { digest: digest(pattern), test: (text) => compiled.test(text) };
}

export function logPatterns(rules: Rule[]): Pattern[] {
  return rules.filter((rule) => rule.in === "log").map((rule) => compilePattern(rule.pattern));
}

/** Watches a text go by in pieces, and stops trying each pattern once it has matched. */
export class PatternWatcher {
  readonly matched: string[] = [];
  #waiting: Pattern[];

  constructor(patterns: Pattern[]) {
    this.#waiting = patterns;
  }

  see(text: string): this {
    const hits = this.#waiting.filter((pattern) => pattern.test(text));
    this.matched.push(...hits.map((pattern) => pattern.digest));
    this.#waiting = this.#waiting.filter((pattern) => !hits.includes(pattern));
    return this;
  }
}
