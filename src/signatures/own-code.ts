// Blame and keys for a crash that no project has rules for. They rest on whose code each frame is.
import { languageOf } from "../languages/index.ts";
import type { MessageKind } from "../languages/language.ts";
import type { Origin } from "../languages/own-code.ts";
import type { Codebase } from "../model/codebase.ts";
import type { Crash, Frame } from "../model/facts.ts";
import { baseName } from "../text/paths.ts";
import { blame, isHelper } from "./culprit.ts";

interface PlacedFrame {
  frame: Frame;
  origin: Origin;
}

/** With none of the repository's code in a stack, this many frames of a library say where in it the crash is. */
const LIBRARY_FRAMES = 3;

/** The frame to open first: the repository's own, unless the crash is in other people's code that it called back. */
export function findCulprit(crash: Crash, codebase: Codebase | null): Frame | null {
  const suspect = placeFrames(crash, codebase).find(({ origin }) => !isInstalled(origin));
  return suspect?.origin === "own" ? suspect.frame : (blame(crash)?.culprit ?? null);
}

/** Whether the repository's code only called back into somebody else's source, and that is what crashed. */
export function isInCallback(crash: Crash, codebase: Codebase): boolean {
  const [suspect, ...callers] = placeFrames(crash, codebase).filter(({ origin }) => !isInstalled(origin));
  const own = callers.find(({ origin }) => origin === "own");
  if (!own || !suspect || suspect.origin === "own") return false;
  // A script or an entry point can be the project's own, unless the project was installed as a dependency.
  return languageOf(crash).frameVersion(own.frame) !== null;
}

/** The ways to say where a crash is, each of which is proof by itself. None if the stack proves nothing. */
export function provenPlaces(crash: Crash, codebase: Codebase | null, message: MessageKind): string[] {
  const language = languageOf(crash);
  const frames = placeFrames(crash, codebase);
  const name = ({ frame }: PlacedFrame): string => language.qualifiedName(frame, codebase);
  const depth = frames.findIndex(({ origin }) => !isInstalled(origin));
  const [installed, suspect] = depth === -1 ? [frames, undefined] : [frames.slice(0, depth), frames[depth]];
  const places: string[] = [];

  if (suspect && suspect.origin !== "entry") {
    // Where a library failed, and which of its functions was called, tell apart the bugs of one caller.
    const route = [...new Set([installed[0], installed.at(-1)].flatMap((each) => (each ? name(each) : [])))];
    // A name that other code can have, or a crash with no message, is one bug only at one line.
    const isVague = crash.message === "" || message.isVague;
    const needsLine = suspect.origin === "script" || language.isNameless(suspect.frame) || isVague;
    if (!needsLine || suspect.frame.line !== null) {
      places.push([...route, needsLine ? nameAtLine(suspect.frame, name(suspect)) : name(suspect)].join(" < "));
    }
    const statement = needsLine && suspect.frame.statementDigest;
    if (statement) places.unshift([...route, `${name(suspect)} ${statement}`].join(" < "));
  }
  const isOwn = suspect?.origin === "own";
  if (!isOwn && crash.message !== "" && isLibraryAtFault(installed, message) && (suspect || !crash.isCutShort)) {
    places.unshift(installed.slice(0, LIBRARY_FRAMES).map(name).join(" < "));
  }
  return places;
}

/** Each frame by a name that no other program's frame has. */
export function provenNames(crash: Crash, codebase: Codebase | null): string[] {
  return placeFrames(crash, codebase).flatMap(({ frame, origin }) => {
    const name = languageOf(crash).qualifiedName(frame, codebase);
    if (origin === "entry") return [];
    return origin === "script" ? nameAtLine(frame, name) : name;
  });
}

function nameAtLine({ file, line }: Frame, name: string): string {
  return `${name} ${baseName(file ?? "")}:${line}`;
}

/** A library that fails near where it was entered was most likely given something bad, by each caller in its own way. */
function isLibraryAtFault(installed: PlacedFrame[], { fault, isDeliberate }: MessageKind): boolean {
  if (fault === "user") return false;
  if (installed.length >= LIBRARY_FRAMES) return true;
  return installed.length > 0 && fault !== "caller" && !isDeliberate;
}

/** The stack without the frames through which any crash can pass. */
function placeFrames(crash: Crash, codebase: Codebase | null): PlacedFrame[] {
  const language = languageOf(crash);
  return crash.frames
    .map((frame) => ({ frame, origin: language.origin(frame, codebase) }))
    .filter(({ frame, origin }) => origin !== "runtime" && !isHelper(language, frame, origin === "own"));
}

function isInstalled(origin: Origin): boolean {
  return origin === "standard" || origin === "library";
}
