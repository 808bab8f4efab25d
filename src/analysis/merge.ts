import { CAPS, firstDistinct } from "../model/caps.ts";
import type { Crash, Facts, Sign } from "../model/facts.ts";
import { distinctCrashes } from "./distinct-crashes.ts";
import { VersionFindings } from "./terraform/claims.ts";
import { errorIdentity } from "./terraform/errors.ts";
import { isBuiltIntoCore } from "./terraform/ownership.ts";

/** Joins what one author's texts show. Better evidence wins, and of equals a text with a stack, then the first. */
export function mergeFacts(all: readonly Facts[]): Facts {
  const hasStack = (facts: Facts): number => Number(facts.crashes.some((crash) => crash.site));
  const ranked = all.toSorted((a, b) => hasStack(b) - hasStack(a) || Number(b.debugLog) - Number(a.debugLog));
  const first = (key: "goVersion" | "platform" | "command"): string | null =>
    ranked.find((facts) => facts[key])?.[key] ?? null;
  const claims = new VersionFindings();
  for (const facts of ranked) claims.restate(facts);
  return {
    ...claims.conclude(),
    goVersion: first("goVersion"),
    platform: first("platform"),
    command: first("command"),
    resourceTypes: firstDistinct(
      all.flatMap((facts) => facts.resourceTypes),
      String,
      CAPS.resourceTypes,
    ),
    crashes: distinctCrashes(all.flatMap((facts) => facts.crashes)),
    errors: firstDistinct(
      all.flatMap((facts) => facts.errors),
      errorIdentity,
      CAPS.errors,
    ),
    signs: distinctSigns(all.flatMap((facts) => facts.signs)),
    secrets: all.flatMap((facts) => facts.secrets).slice(0, CAPS.secrets),
    debugLog: all.some((facts) => facts.debugLog),
    lineCount: all.reduce((sum, facts) => sum + facts.lineCount, 0),
  };
}

export function distinctSigns(signs: readonly Sign[]): Sign[] {
  return firstDistinct(signs, ({ kind, provider }) => `${kind} ${provider}`, CAPS.signs);
}

/** Fills in what a crash's own lines did not show, its provider and version, from the facts around it. */
export function withContext(crash: Crash, facts: Facts): Crash {
  const provider = crash.provider ?? (crash.component === "provider" ? providerThatDied(facts) : null);
  const isCores = crash.component === "core" || isBuiltIntoCore(crash);
  const version = isCores ? facts.tool?.version : facts.providers.find(({ name }) => name === provider)?.version;
  return { ...crash, provider, version: crash.version ?? version ?? null };
}

function providerThatDied({ signs, errors, providers }: Facts): string | null {
  const blamed = [...signs, ...errors.filter((error) => error.symptom)].flatMap(({ provider }) => provider ?? []);
  const [only = null, ...others] = new Set(blamed.length > 0 ? blamed : providers.map(({ name }) => name));
  return others.length === 0 ? only : null;
}
