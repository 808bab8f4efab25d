import { languageOf } from "../languages/index.ts";
import type { Crash, Frame, ToolName } from "../model/facts.ts";
import { projects } from "../projects/index.ts";
import { digest } from "../text/digest.ts";
import { baseName } from "../text/paths.ts";
import { type Blame, blame } from "./culprit.ts";

/** Raise this whenever a crash would get other keys, so that indexes are rebuilt. */
export const SIGNATURE_VERSION = 1;

/** What is kept of a crash in order to compare it. Plain JSON, derived from the crash's message and frames. */
export interface Fingerprint {
  /** Eight hex digits for people to read, derived from the first key if there is one. */
  signature: string;
  /** Two crashes that share any key have equal signatures. None when the stack cannot prove which bug it is. */
  keys: string[];
  /** Normalised function names, innermost first, for ranking similar stacks. */
  stack: string[];
  /** The normalised culprit function, and its line. */
  culprit: { function: string; line: number | null };
  /** The exact build that crashed, such as `provider/aws@3.68.0`, within which line numbers are comparable. */
  build: string | null;
}

const STACK_DEPTH = 30;
/** A message of this many words is particular enough to name a bug within one file. */
const TELLING_WORDS = 5;

/** Fingerprints a crash, or returns null if it shows no frame outside the language's runtime. */
export function fingerprintCrash(crash: Crash, tool: ToolName | null): Fingerprint | null {
  const blamed = blame(crash);
  if (!blamed) return null;
  const language = languageOf(crash);
  const { kind: usualKind, fault } = language.messageKind(crash.message);
  const kind = projects.messageKind(crash.message) ?? usualKind;
  const frames = crash.frames.filter((frame) => !language.isRuntime(frame));
  const stack = comparableStack(crash, frames, blamed.site);
  const isOverflow = fault === "recursion";
  const places = isOverflow
    ? cycleIn(frames.map((frame) => stableName(crash, frame)))
    : crashPlaces(crash, blamed, kind);
  // Exporting a function changes only the case of its name.
  const keys = fault === "environment" ? [] : places.map((place) => digest(`${kind}\n${place.toLowerCase()}`));
  return {
    signature: (keys[0] ?? digest([kind, ...stack].join("\n"))).slice(0, 8),
    keys,
    stack,
    // Where in its cycle a stack overflows is chance.
    culprit: { function: stableName(crash, blamed.culprit), line: isOverflow ? null : blamed.culprit.line },
    build: exactBuild(crash, blamed.culprit, tool),
  };
}

/** Whether two crashes have equal signatures. */
export function shareKey(a: Fingerprint | null, b: Fingerprint | null): boolean {
  return a !== null && b !== null && a.keys.some((key) => b.keys.includes(key));
}

/** Whether two crashes with equal signatures are two bugs after all: one build, and different culprit lines. */
export function conflicts(a: Fingerprint, b: Fingerprint): boolean {
  if (a.build === null || a.build !== b.build) return false;
  return a.culprit.line !== null && b.culprit.line !== null && a.culprit.line !== b.culprit.line;
}

/** A function's name, less all that changes between builds, releases and forks of the same code. */
function stableName(crash: Crash, frame: Frame): string {
  return projects.stableName(frame) ?? languageOf(crash).stableName(frame);
}

/** The ways to say where a crash is, each of which is proof by itself. The most lasting comes first. */
function crashPlaces(crash: Crash, { site, culprit, path, isComplete }: Blame, kind: string): string[] {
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
  const names = projects.culpritNames(crash, culprit, { stableName: name, hasTellingMessage }) ?? [];
  return names.map((place) => `${route} < ${place}`);
}

function comparableStack(crash: Crash, frames: readonly Frame[], site: Frame): string[] {
  const { calledFunction } = crash;
  // Every stack of a program ends in the same plumbing, which would make any two short ones look alike.
  const telling = frames.filter((frame) => frame === site || !projects.plumbing.test(frame.function));
  const names = telling.map((frame) =>
    calledFunction && languageOf(crash).isNameless(frame) ? `funcs.${calledFunction}` : stableName(crash, frame),
  );
  // A set folds recursion, whose depth depends on the input.
  return [...new Set(names)].slice(0, STACK_DEPTH);
}

function cycleIn(names: readonly string[]): string[] {
  const repeated = new Set(names.filter((name, index) => names.indexOf(name) !== index));
  return repeated.size > 0 ? [[...repeated].sort().join(" ")] : [];
}

function exactBuild(crash: Crash, culprit: Frame, tool: ToolName | null): string | null {
  const product = projects.crashProduct(crash, tool);
  // Every commit between two releases calls itself the same "-dev" version.
  const release = product && crash.version && !crash.version.endsWith("-dev") ? `${product}@${crash.version}` : null;
  return languageOf(crash).packageVersion(culprit) ?? release;
}
