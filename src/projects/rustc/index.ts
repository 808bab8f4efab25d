import { COMPILER_HEADING, isQuery } from "../../languages/rust/index.ts";
import type { Ruling, Stack } from "../../languages/stack.ts";
import { printedSite } from "../../languages/stack.ts";
import type { Project } from "../project.ts";

// Sample: the reporter's `Foo<T>` in a message of the compiler's
const QUOTED = /`[^`]*`|"[^"]*"/g;
// Sample: cast_enum or [type error], with which the compiler says what kind of thing it choked on
const COMPILER_TERM = /\b[a-z]+_[a-z_]+\b|type error/g;
// Sample: 48 or 0x7f3de57ec4b8
const NUMBER = /0x\w+|\d+/g;
const ROUTE_FRAMES = 3;
const WORDS_ALONE = 4;

/** Rust's compiler, whose panics turn up on the tracker of any crate that it fails to build. */
export const rustc: Project = { name: "rustc", rules: [{ name: "compiler", apply: compilerPlaces }] };

/** One check in the compiler catches the mistakes of many of its passes, so more must agree than for a program. */
function compilerPlaces(stack: Stack): Ruling | null {
  const { crash, message, frames } = stack;
  if (crash.heading !== COMPILER_HEADING || message.fault === "recursion") return null;
  const { isStock, tellingWords = 0 } = message;
  const terms = [...new Set(crash.message.replace(QUOTED, "").match(COMPILER_TERM))].join(" ");
  const named = frames.filter(({ place, isHelper }) => place && !place.isBare && !isHelper);
  const route = [...new Set(named.map(({ name }) => name))].slice(0, ROUTE_FRAMES);
  const site = printedSite(stack);
  const found = [
    route.length > 0 && `${terms} ${route.join(" < ")}`,
    site && (isStock || tellingWords > 0) && `${terms} ${site.place?.file}:${site.frame.line}`,
    // An assertion reads the same whatever tripped it.
    !isStock && tellingWords >= WORDS_ALONE && `${crash.message.replace(NUMBER, "0")} ${site?.place?.file ?? ""}`,
  ];
  const query = crash.frames.find(isQuery)?.function ?? "";
  // A stock message does not say what the compiler choked on, and an earlier pass may have made the mistake.
  return { places: found.flatMap((place) => (place ? `${place} ${query}` : [])), isFinal: true, isWeak: isStock };
}
