import type { Frame } from "../../model/facts.ts";
import { isStandardLibrary, moduleOfFile } from "../go/symbols.ts";
import { CORE, HELPERS, PLUMBING, PROVIDER_MODULE } from "./frames.ts";

/** The frames that a crash is blamed on. */
export interface Blame {
  site: Frame;
  culprit: Frame;
  /** From the site down to the culprit. Where there are only helpers, all of them. */
  path: Frame[];
  /** False when the stack ends among helpers, so that whoever misused them is not shown. */
  isComplete: boolean;
}

/** Further inside a library than this, a nil pointer is unlikely to be the one that the caller passed in. */
const MOST_LIBRARY_FRAMES = 4;

// Sample: github.com/hashicorp/terraform/helper/schema.(*Resource).Apply, the SDK before it had a module of its own
const SDK_IN_CORE = /^github\.com\/hashicorp\/terraform\/(?:helper|plugin|rpc)[/.]/;

/** Walks down a stack, through helpers that panic on their caller's behalf, to the frame that is at fault. */
export function blame(message: string, frames: readonly Frame[]): Blame | null {
  const outside = frames.filter((frame) => !isStandardLibrary(frame.function));
  const [site] = outside;
  if (!site) return null;
  const plumbing = outside.findIndex((frame) => PLUMBING.test(frame.function));
  const suspects = plumbing === -1 ? outside : outside.slice(0, plumbing);

  const first = suspects.findIndex((frame) => !HELPERS.test(frame.function));
  if (first === -1) return { site, culprit: site, path: suspects, isComplete: plumbing !== -1 };
  // A nil pointer inside a library is usually the caller's fault, while a failed type assertion is the library's.
  const nearby = message.includes("nil pointer") ? suspects.slice(first, first + MOST_LIBRARY_FRAMES) : [];
  const index =
    first +
    Math.max(
      0,
      nearby.findIndex((frame) => isOwnCode(frame) && !HELPERS.test(frame.function)),
    );
  return { site, culprit: suspects[index] ?? site, path: suspects.slice(0, index + 1), isComplete: true };
}

/** Whether a frame is the crashing program's own, and not that of a library which it links. */
function isOwnCode({ function: name, file }: Frame): boolean {
  if (name.startsWith("main.") || PROVIDER_MODULE.test(name)) return true;
  if (moduleOfFile(file) || file?.includes("/vendor/")) return false;
  return CORE.test(name) ? !SDK_IN_CORE.test(name) : file !== null;
}
