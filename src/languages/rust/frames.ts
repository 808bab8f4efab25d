import { CAPS } from "../../model/caps.ts";
import type { Frame } from "../../model/facts.ts";
import { baseName } from "../../text/paths.ts";
import { anyOf } from "../../text/patterns.ts";
import { readPath } from "./paths.ts";
import { crateOf, withoutClosures } from "./symbols.ts";

export interface Location {
  file: string;
  line: number;
}

// Sample: core::panicking::panic_fmt. Above it are only the panic's hooks.
const RAISES_PANIC =
  /(?:^|::)(?:(?:rust_)?begin_(?:unwind|panic)\w*|rust_panic_with_hook|panicking::(?:panic|assert_failed)\w*|(?:failure|unwind)::fail_\w*)$/;
// Sample: rt::unwind::try, as the standard library's functions were printed until 1.8, with no crate
const OLD_STANDARD =
  /^(?:rt|sys|sys_common|failure|panicking|unwind|thunk|thread|task|option|result|vec|slice|str|string|iter|cell|boxed|ops|fmt|io|collections|hashmap|local_data|thread_local)::/;
// Sample: tidepool::util::ensure, Session::span_bug, or Handler::unwrap_or_die
const HELPER_NAME =
  /::(?:ensure|require|invariant|die|abort|fail|expect|unwrap|must|unreachable|unimpl|ice|(?:\w+_)?(?:bug|panic)(?:_fmt)?|(?:\w+_)?fatal(?:_\w+)?|(?:panic|assert|unwrap|expect)_(?:failed|with|or_\w+|eq|ok|that|true|cold\w*)|assert)$/;
// Sample: rustc_errors::DiagCtxtInner::emit_diagnostic, or the closures through which the compiler's bug! passes
const HELPER_MODULE =
  /\b(?:rustc_errors|util::bug|context::tls|pretty_assertions|assert_cmd|insta|anyhow|eyre)::|^diagnostic::\w*Handler::|::callbacks::track_diagnostic/;
const HELPERS = anyOf([HELPER_NAME, HELPER_MODULE]);
// Sample: libsyntax/diagnostic.rs or rustc_errors/src/lib.rs, where the compiler panics after any error that it reports
const REPORTING_FILE = /libsyntax[/\\](?:diagnostic|errors[/\\]mod)\.rs$|rustc_errors[/\\]|util[/\\]bug\.rs$/;
// Sample: chart.rs:27, the name of a frame that is known by its place alone
const PLACE_NAME = /^[^:]+:\d+$/;
const QUERY = "query ";
const MOST_QUERIES = 5;

export const isPlace = (frame: Frame): boolean => PLACE_NAME.test(frame.function);
export const isQuery = (frame: Frame): boolean => frame.function.startsWith(QUERY);

export function isRuntime(frame: Frame): boolean {
  const { function: name, file } = frame;
  if (file && readPath(file).kind === "standard") return true;
  if (isPlace(frame) || isQuery(frame)) return false;
  const crate = crateOf(name);
  return crate === "std" || (crate === null && !file?.endsWith(".rs")) || (!file && OLD_STANDARD.test(name));
}

export function isHelper({ function: name, file }: Frame): boolean {
  return HELPERS.test(withoutClosures(name)) || REPORTING_FILE.test(file ?? "");
}

/** Makes one stack of the place that a panic names, its backtrace and the compiler's queries, any of which may be missing. */
export function failingFrames(location: Location | null, printed: readonly Frame[], queries: string[]): Frame[] {
  const below = printed.slice(printed.findLastIndex((frame) => RAISES_PANIC.test(withoutClosures(frame.function))) + 1);
  const named = queries.slice(0, MOST_QUERIES).map((name) => ({ function: QUERY + name, file: null, line: null }));
  // Until 1.0, a failed bounds check gave the first line of its crate as its place.
  const isKnown = location !== null && location.line > 1 && location.file.endsWith(".rs");
  return [...(isKnown ? withLocation(below, location) : below).slice(0, CAPS.frames - named.length), ...named];
}

function withLocation(frames: Frame[], location: Location): Frame[] {
  const place = { function: `${baseName(location.file)}:${location.line}`, ...location };
  const index = frames.findIndex(
    ({ file, line }) => line === location.line && baseName(file ?? "") === baseName(location.file),
  );
  // Functions above the place are marked #[track_caller]: they say themselves that their caller is at fault.
  if (index !== -1) return frames.slice(index);
  const first = frames.find((frame) => !isRuntime(frame));
  if (!first || first.file || isRuntime(place) || (isHelper(place) && !isHelper(first))) return [place, ...frames];
  // A release build prints no files, and may have inlined another crate's function into its first frame.
  const { kind, crate } = readPath(location.file);
  if (kind === "installed" && crate?.replaceAll("-", "_") !== crateOf(first.function)) return [place, ...frames];
  return frames.map((frame) => (frame === first ? { ...frame, ...location } : frame));
}
