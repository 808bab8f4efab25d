import { CAPS } from "../../model/caps.ts";
import type { Frame } from "../../model/facts.ts";
import type { Raised } from "./frames.ts";
import { raisedBy } from "./frames.ts";
import { placeOf } from "./paths.ts";

/** How an exception follows the one before it: by `raise … from`, or while that one was being handled. */
export type Link = "cause" | "context";

/** A handler may leave its `raise` to a helper. */
const MOST_CALLS_TO_RAISE = 1;
/** This many of the innermost frames are kept as they are. */
const NEAR_FRAMES = 25;

/** Of two chained exceptions, the one at fault, with the frames that lead to it. */
export function atFault(earlier: Raised, later: Raised, link: Link): Raised {
  // The earlier one's traceback starts in the function that caught it.
  const [catcher] = earlier.frames;
  const caught = later.frames.findLastIndex(
    (frame) => frame.function === catcher?.function && frame.file === catcher.file,
  );
  const site = later.frames.at(-1);
  const isNear = caught === -1 || later.frames.length - 1 - caught <= MOST_CALLS_TO_RAISE;
  const isWrapper =
    link === "cause" || later.message === "" || (raisedBy(site?.statement ?? "") !== undefined && isNear);
  // A handler that fails by accident is a bug of its own, and what it caught was expected.
  if (!isWrapper) return { ...later, line: earlier.line };
  return within(caught === -1 ? later.frames : later.frames.slice(0, caught), earlier);
}

export function within(callers: readonly Frame[], raised: Raised): Raised {
  return { ...raised, frames: [...callers, ...raised.frames].slice(-20 * CAPS.frames) };
}

/** Of a stack too deep to keep, the far frames are thinned to one for each package, so that the project's are among them. */
export function innermostFirst(printed: readonly Frame[]): Frame[] {
  const frames = printed.toReversed();
  if (frames.length <= CAPS.frames) return frames;
  const packages = frames.map(placeOf).map(({ kind, parts }) => (kind === "source" ? parts.join("/") : parts[0]));
  return frames.filter((_frame, index) => index < NEAR_FRAMES || packages[index] !== packages[index - 1]);
}
