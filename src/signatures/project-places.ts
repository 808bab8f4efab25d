// Keys for a crash that a project has claimed as one of its components'. People quote these, so they must not change.
import { languageOf } from "../languages/index.ts";
import type { Crash } from "../model/facts.ts";
import { projects } from "../projects/index.ts";
import { baseName } from "../text/paths.ts";
import { type Blame, stableName } from "./culprit.ts";

/** A message of this many words is particular enough to name a bug within one file. */
const TELLING_WORDS = 5;

/** The ways to say where a crash is, each of which is proof by itself. The most lasting comes first. */
export function projectPlaces(crash: Crash, { site, culprit, path, isComplete }: Blame, kind: string): string[] {
  if (!isComplete) return [];
  const { calledFunction } = crash;
  // With nothing but helpers above the plumbing, all of them together stand in for the culprit.
  const above = culprit === site ? path.slice(1) : [site, ...path.slice(1, -1).slice(-1)];
  const route = above.map((frame) => stableName(crash, frame)).join(" ");
  const name = stableName(crash, culprit);

  if (languageOf(crash).isNameless(culprit)) {
    const file = culprit.file && baseName(culprit.file);
    const byFunction = calledFunction ? `function ${calledFunction}` : route && file && `${name} ${file}`;
    const byLine = file && `${name} ${file}:${culprit.line}`;
    return [byFunction, byLine].flatMap((place) => (place ? [`${route} < ${place}`] : []));
  }
  // A fault in the plumbing that calls functions shows only which function was called.
  if (path.length === 0 && calledFunction) return [`${name} function ${calledFunction}`];

  const hasTellingMessage = culprit === site && kind.split(" ").length >= TELLING_WORDS;
  // The space stands where a plugin has its name.
  const names = projects.culpritNames(crash, culprit, { stableName: name, hasTellingMessage }) ?? [` ${name}`];
  return names.map((place) => `${route} < ${place}`);
}
