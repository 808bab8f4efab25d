import { CAPS, firstDistinct } from "../model/caps.ts";
import { type Crash, distinctSigns, emptyFacts, errorIdentity, type Facts } from "../model/facts.ts";
import { PROJECTS, projects } from "../projects/index.ts";
import { distinctCrashes } from "./distinct-crashes.ts";

/** Joins what one author's texts show. Better evidence wins, and of equals a text with a stack, then the first. */
export function mergeFacts(all: readonly Facts[]): Facts {
  const hasStack = (facts: Facts): number => Number(facts.crashes.some((crash) => crash.site));
  const ranked = all.toSorted((a, b) => hasStack(b) - hasStack(a) || Number(b.debugLog) - Number(a.debugLog));
  const first = (key: "goVersion" | "platform" | "command"): string | null =>
    ranked.find((facts) => facts[key])?.[key] ?? null;
  const affectedTypes = firstDistinct(
    all.flatMap((facts) => facts.affectedTypes ?? []),
    String,
    CAPS.resourceTypes,
  );
  // Two texts may have left out the same crashes, so only the larger count is certain.
  const leftOut = Math.max(0, ...all.map((facts) => facts.moreCrashes ?? 0));
  const merged: Facts = {
    ...emptyFacts(),
    goVersion: first("goVersion"),
    platform: first("platform"),
    command: first("command"),
    resourceTypes: firstDistinct(
      all.flatMap((facts) => facts.resourceTypes),
      String,
      CAPS.resourceTypes,
    ),
    ...(affectedTypes.length > 0 && { affectedTypes }),
    ...distinctCrashes(
      all.flatMap((facts) => facts.crashes),
      leftOut,
    ),
    errors: firstDistinct(
      all.flatMap((facts) => facts.errors),
      errorIdentity,
      CAPS.errors,
    ),
    signs: distinctSigns(all.flatMap((facts) => facts.signs)),
    secrets: all.flatMap((facts) => facts.secrets).slice(0, CAPS.secrets),
    debugLog: all.some((facts) => facts.debugLog),
    ...(all.some((facts) => facts.hasUnknownFailure) && { hasUnknownFailure: true }),
    lineCount: all.reduce((sum, facts) => sum + facts.lineCount, 0),
  };
  return Object.assign(merged, ...PROJECTS.map((project) => project.mergeVersions?.(ranked)).toReversed());
}

/** Fills in what a crash's own lines did not show, such as its version, from the facts around it. */
export function withContext(crash: Crash, facts: Facts): Crash {
  return projects.completeCrash(crash, facts) ?? crash;
}
