import { languageOf } from "../languages/index.ts";
import type { MessageKind } from "../languages/language.ts";
import type { Codebase } from "../model/codebase.ts";
import type { Crash, Frame, LoggedError, ToolName } from "../model/facts.ts";
import { projects } from "../projects/index.ts";
import { digest } from "../text/digest.ts";
import { blame, stableName } from "./culprit.ts";
import { findCulprit, provenNames, provenPlaces } from "./own-code.ts";
import { projectPlaces } from "./project-places.ts";

/** Raise this whenever a crash or an error would get other keys, so that indexes are rebuilt. */
export const SIGNATURE_VERSION = 3;

/** What is kept of a crash or an error in order to compare it. Plain JSON. */
export interface Fingerprint {
  /** A "refusal" is an error that may be the reporter's doing, so that equal keys make it only probably the same. */
  kind: "crash" | "error" | "refusal";
  /** Eight hex digits for people to read, derived from the first key if there is one. */
  signature: string;
  /** Two failures that share any key have equal signatures. None when the stack cannot prove which bug it is. */
  keys: string[];
  /** Normalised function names, innermost first, for ranking similar stacks. Empty for an error. */
  stack: string[];
  /** The normalised culprit function, and its line. */
  culprit: { function: string; line: number | null };
  /** The exact build that crashed, such as `provider/aws@3.68.0`, within which line numbers are comparable. */
  build: string | null;
}

/** What a crash's own lines do not say. */
export interface CrashSetting {
  tool: ToolName | null;
  codebase?: Codebase | null;
  /** Set if the crash's version was typed by the reporter, who may have mistyped it. */
  isVersionTyped?: boolean;
}

const STACK_DEPTH = 30;

/** Fingerprints a crash, or returns null if it has no stack. */
export function fingerprintCrash(crash: Crash, setting: CrashSetting): Fingerprint | null {
  const { codebase = null } = setting;
  const language = languageOf(crash);
  const message = language.messageKind(crash.message);
  const blamed = blame(crash);
  const isClaimed = crash.component !== null;
  const culprit = isClaimed ? blamed?.culprit : (findCulprit(crash, codebase) ?? innermost(crash));
  if (!culprit) return null;

  const kind = projects.messageKind(crash.message) ?? (isClaimed ? message.kind : (message.fullKind ?? message.kind));
  const name = (frame: Frame): string =>
    isClaimed ? stableName(crash, frame) : language.qualifiedName(frame, codebase);
  const outside = crash.frames.filter((frame) =>
    isClaimed ? !language.isRuntime(frame) : language.origin(frame, codebase) !== "runtime",
  );
  const frames = outside.length > 0 ? outside : crash.frames;
  const stack = comparableStack(crash, frames, name);
  const isOverflow = message.fault === "recursion";
  const places = (): string[] => {
    if (message.fault === "environment" || language.provesNothing?.(crash, codebase)) return [];
    if (isOverflow) return cycleIn(isClaimed ? frames.map(name) : provenNames(crash, codebase));
    if (isClaimed && blamed) return projectPlaces(crash, blamed, kind);
    const byFunction = provenPlaces(crash, codebase, message);
    return language.places?.(crash, codebase, byFunction) ?? byFunction;
  };
  // Exporting a function changes only the case of its name.
  const keys = places().map((place) => digest(`${kind}\n${place.toLowerCase()}`));
  return {
    kind: "crash",
    signature: (keys[0] ?? digest([kind, ...stack].join("\n"))).slice(0, 8),
    keys,
    stack: isClaimed ? stack : tellingStack(crash, codebase, stack, message),
    // Where in its cycle a stack overflows is chance.
    culprit: { function: name(culprit), line: isOverflow ? null : culprit.line },
    build: exactBuild(crash, culprit, setting),
  };
}

/** Null for an error that cannot point to an earlier issue. */
export function fingerprintError(error: LoggedError): Fingerprint | null {
  const found = projects.errorKey(error);
  const keys = found?.keys.map((key) => digest(`error\n${key}`)) ?? [];
  if (!found || !keys[0]) return null;
  const noStack = { stack: [], culprit: { function: "", line: null }, build: null };
  return { kind: found.blamesProject ? "error" : "refusal", signature: keys[0].slice(0, 8), keys, ...noStack };
}

/** Whether two failures have equal signatures. */
export function shareKey(a: Fingerprint | null, b: Fingerprint | null): boolean {
  return a !== null && b !== null && a.keys.some((key) => b.keys.includes(key));
}

/** Whether two crashes with equal signatures are two bugs after all: one build, and different culprit lines. */
export function conflicts(a: Fingerprint, b: Fingerprint): boolean {
  if (a.build === null || a.build !== b.build) return false;
  return a.culprit.line !== null && b.culprit.line !== null && a.culprit.line !== b.culprit.line;
}

/** For a stack that never leaves the runtime and the standard library. */
function innermost(crash: Crash): Frame | undefined {
  return crash.frames.find((frame) => languageOf(crash).origin(frame, null) !== "runtime") ?? crash.frames[0];
}

function comparableStack(crash: Crash, frames: readonly Frame[], name: (frame: Frame) => string): string[] {
  const { calledFunction } = crash;
  // Every stack of a program ends in the same plumbing, which would make any two short ones look alike.
  const telling = frames.filter((frame, index) => index === 0 || !projects.plumbing.test(frame.function));
  const names = telling.map((frame) =>
    calledFunction && languageOf(crash).isNameless(frame) ? `funcs.${calledFunction}` : name(frame),
  );
  // A set folds recursion, whose depth depends on the input.
  return [...new Set(names)].slice(0, STACK_DEPTH);
}

/** Leaves out what makes two different bugs look alike. */
function tellingStack(crash: Crash, codebase: Codebase | null, stack: string[], message: MessageKind): string[] {
  // The reporter's own trouble shows in code that has no bug.
  if (message.fault === "environment") return [`${message.kind} in ${stack[0]}`];
  const language = languageOf(crash);
  const origins = new Map(
    crash.frames.map((frame) => [language.qualifiedName(frame, codebase), language.origin(frame, codebase)]),
  );
  const callers = [...origins.values()].includes("own") ? ["entry", "script"] : ["entry"];
  return stack.filter((name) => !callers.includes(origins.get(name) ?? ""));
}

function cycleIn(names: readonly string[]): string[] {
  const repeated = new Set(names.filter((name, index) => names.indexOf(name) !== index));
  return repeated.size > 0 ? [[...repeated].sort().join(" ")] : [];
}

function exactBuild(crash: Crash, culprit: Frame, { tool, isVersionTyped }: CrashSetting): string | null {
  const product = crash.component && !isVersionTyped && projects.crashProduct(crash, tool);
  // Every commit between two releases calls itself the same "-dev" version.
  const release = product && crash.version && !crash.version.endsWith("-dev") ? `${product}@${crash.version}` : null;
  return languageOf(crash).packageVersion(culprit) ?? release;
}
