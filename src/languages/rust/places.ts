// Most reports have no backtrace. So the file and line that a panic names are a key too, also where it has one.
import type { Codebase } from "../../model/codebase.ts";
import type { Crash, Frame } from "../../model/facts.ts";
import { isHelper, isPlace, isQuery, isRuntime } from "./frames.ts";
import { COMPILER_HEADING, CONSEQUENCE, messageKind } from "./message-kind.ts";
import { isInCommonFile, origin, sourceName } from "./own-code.ts";
import { withoutClosures } from "./symbols.ts";

// Sample: the 8 of byte index 8 is not a char boundary
const CUT_INDEX = /byte index (\d+) is not a char boundary/;
// Sample: core/src/option.rs, which an `expect` gave as its place until Rust 1.42
const EXPECT_FILE = /[/\\](?:option|result)\.rs$/;
// Sample: the reporter's `Foo<T>` in a message of the compiler's
const QUOTED = /`[^`]*`|"[^"]*"/g;
// Sample: cast_enum or [type error], with which the compiler says what kind of thing it choked on
const COMPILER_TERM = /\b[a-z]+_[a-z_]+\b|type error/g;
// Sample: 48 or 0x7f3de57ec4b8
const NUMBER = /0x\w+|\d+/g;

/** How many telling words single a message out within one file, and within a whole program. */
const WORDS_IN_FILE = 2;
const WORDS_IN_PROGRAM = 4;
const COMPILER_FRAMES = 3;

export function provesNothing({ message }: Crash): boolean {
  return message === "" || CONSEQUENCE.test(message);
}

export function places(crash: Crash, codebase: Codebase | null, byFunction: string[]): string[] {
  const { message, frames } = crash;
  const outside = frames.filter((frame) => !isRuntime(frame) && !isQuery(frame));
  const site = outside[0]?.file && !isHelper(outside[0]) ? outside[0] : undefined;
  if (crash.heading === COMPILER_HEADING) return compilerPlaces(crash, outside, site);

  const { isStock, tellingWords } = messageKind(message);
  const found = outside.every(isPlace) ? [] : [...byFunction];
  const whose = site && origin(site, codebase);
  // A library's panic is as a rule its caller's doing, and only a backtrace shows the caller.
  if (site && (whose === "own" || (whose === "foreign" && !isInCommonFile(site)))) {
    const file = sourceName(site, codebase);
    // A few vague words may be those of a function that aborts for many callers.
    if (isStock || tellingWords > 0) found.push(`${file}:${site.line}`);
    // Lines move between releases. A string that is cut at a fixed length shows that length in every report.
    const cut = CUT_INDEX.exec(message)?.[1];
    if (cut || tellingWords >= WORDS_IN_FILE) found.push(`${file} ${cut ?? ""}`);
  }
  const isInExpect = frames[0] && isRuntime(frames[0]) && EXPECT_FILE.test(frames[0].file ?? "");
  return isInExpect && tellingWords >= WORDS_IN_PROGRAM ? [...found, "expect"] : found;
}

/** One check in the compiler catches the mistakes of many of its passes, so more must agree than for a program. */
function compilerPlaces({ message, frames }: Crash, outside: Frame[], site: Frame | undefined): string[] {
  const { isStock, tellingWords } = messageKind(message);
  const terms = [...new Set(message.replace(QUOTED, "").match(COMPILER_TERM))].join(" ");
  const named = outside.filter((frame) => !isHelper(frame) && !isPlace(frame));
  const route = [...new Set(named.map((frame) => withoutClosures(frame.function)))].slice(0, COMPILER_FRAMES);
  const file = site && sourceName(site, null);
  const found = [
    route.length > 0 && `${terms} ${route.join(" < ")}`,
    site && (isStock || tellingWords > 0) && `${terms} ${file}:${site.line}`,
    // An assertion reads the same whatever tripped it.
    !isStock && tellingWords >= WORDS_IN_PROGRAM && `${message.replace(NUMBER, "0")} ${file ?? ""}`,
  ];
  const query = frames.find(isQuery)?.function ?? "";
  return found.flatMap((place) => (place ? `${place} ${query}` : []));
}
