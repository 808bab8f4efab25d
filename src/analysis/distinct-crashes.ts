import { CAPS, firstDistinct } from "../model/caps.ts";
import type { Crash, Facts } from "../model/facts.ts";

// Sample: the spaces that wrapping moves, and the 0xc000082000 that differs between runs
const INCIDENTAL = /\s+|0x[\da-f]+/g;

function comparableMessage({ message }: Crash): string {
  return message.replace(INCIDENTAL, "");
}

/** Equal for two printings of one crash, as on the console and in the debug log. */
export function crashIdentity(crash: Crash): string {
  return [comparableMessage(crash), crash.site?.function, crash.culprit?.function, crash.culprit?.line].join("\n");
}

/**
 * Drops repeats, and any crash that is only a part of another: its message with no stack, or its stack cut short.
 * `leftOut` is how many more are known to have found no room already.
 */
export function distinctCrashes(crashes: readonly Crash[], leftOut: number): Pick<Facts, "crashes" | "moreCrashes"> {
  const distinct = firstDistinct(crashes, crashIdentity, crashes.length);
  const whole = distinct.filter((crash) => !distinct.some((other) => isPartOf(crash, other)));
  // Where there is no room for all, those with a stack are the ones worth keeping.
  const kept = whole.toSorted((a, b) => Number(!a.site) - Number(!b.site)).slice(0, CAPS.crashes);
  const moreCrashes = leftOut + whole.length - kept.length;
  return { crashes: whole.filter((crash) => kept.includes(crash)), ...(moreCrashes > 0 && { moreCrashes }) };
}

export function isPartOf(part: Crash, whole: Crash): boolean {
  if (!whole.site || part === whole) return false;
  const [partial, full] = [comparableMessage(part), comparableMessage(whole)];
  if (!part.site) return full.startsWith(partial) || (full !== "" && partial.startsWith(full));
  const isShorter = part.frames.length < whole.frames.length || partial.length < full.length;
  const isStart = part.frames.every(({ function: name, line }, index) => {
    const frame = whole.frames[index];
    return name === frame?.function && (line === null || line === frame.line);
  });
  return isShorter && isStart && full.startsWith(partial);
}
