import { languageOf } from "../languages/index.ts";
import type { Language } from "../languages/language.ts";
import type { Crash, Frame } from "../model/facts.ts";
import { projects } from "../projects/index.ts";

/** The frames that a crash is blamed on. */
export interface Blame {
  site: Frame;
  culprit: Frame;
  /** From the site down to the culprit. Where there are only helpers, all of them. */
  path: Frame[];
  /** False when the stack ends among helpers, so that whoever misused them is not shown. */
  isComplete: boolean;
}

/** Further inside a library than this, a bad value is unlikely to be the one that the caller passed in. */
const MOST_LIBRARY_FRAMES = 4;

/** A library that is a mere helper to a project is the code at fault on its own tracker. */
export function isHelper(language: Language, frame: Frame, isOwn = false): boolean {
  return language.isHelper(frame) || (!isOwn && projects.helpers.test(frame.function));
}

/** Walks down a stack, through helpers that fail on their caller's behalf, to the frame that is at fault. */
export function blame(crash: Pick<Crash, "language" | "message" | "frames">): Blame | null {
  const language = languageOf(crash);
  const outside = crash.frames.filter((frame) => !language.isRuntime(frame));
  const [site] = outside;
  if (!site) return null;
  const plumbing = outside.findIndex((frame) => projects.plumbing.test(frame.function));
  const suspects = plumbing === -1 ? outside : outside.slice(0, plumbing);

  const first = suspects.findIndex((frame) => !isHelper(language, frame));
  if (first === -1) return { site, culprit: site, path: suspects, isComplete: plumbing !== -1 };

  const blamesCaller = language.messageKind(crash.message).fault === "caller";
  const nearby = blamesCaller ? suspects.slice(first, first + MOST_LIBRARY_FRAMES) : [];
  const caller = nearby.findIndex(
    (frame) => (projects.isProgram(frame) ?? language.isProgram(frame)) && !isHelper(language, frame),
  );
  const index = first + Math.max(0, caller);
  return { site, culprit: suspects[index] ?? site, path: suspects.slice(0, index + 1), isComplete: true };
}

/** A function's name, less all that changes between builds, releases and forks of the same code. */
export function stableName(crash: Crash, frame: Frame): string {
  return projects.stableName(frame) ?? languageOf(crash).stableName(frame);
}
