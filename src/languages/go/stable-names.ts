import type { Frame } from "../../model/facts.ts";
import { baseName } from "../../text/paths.ts";
import { splitSymbol } from "./symbols.ts";

/** What a closure in a package-level variable is called, once its number is gone. */
const NAMELESS = "init.func";

// Sample: the `.func1.2` or `.gowrap1` after a function's name
const CLOSURE_NUMBERS = /(?:\.(?:func|gowrap|deferwrap)?\d+)+(?=[.-]|$)/g;
// Sample: the `1` of main-range1, or the `-fm` of a method value
const COMPILER_SUFFIX = /(?<=-range)\d+|-fm$/g;
// Sample: the marks in (*resourceImpl[...]).Read
const RECEIVER_MARKS = /[()*]|\[[^\]]*\]/g;
// Sample: glob..func70, which Go 1.21 renamed to init.func72, or the bare func·001 of Go 1.4
const PACKAGE_LEVEL = /^(?:glob\.\.func|func·\d+)$/;
// Sample: the /v2 of github.com/hashicorp/hcl/v2, or the .v2 of gopkg.in/yaml.v2
const MAJOR_VERSION = /[/.]v\d+$/;

export function isNameless(frame: Frame): boolean {
  return localName(frame) === NAMELESS;
}

/** The last element of a frame's import path, other than a major version. */
export function packageName(frame: Frame): string {
  return baseName(splitSymbol(frame.function).importPath.replace(MAJOR_VERSION, ""));
}

/** A function's name within its package, without pointer marks or closure numbers. */
export function localName(frame: Frame): string {
  const name = splitSymbol(frame.function)
    .local.replace(RECEIVER_MARKS, "")
    .replace(CLOSURE_NUMBERS, ".func")
    .replace(COMPILER_SUFFIX, "");
  return PACKAGE_LEVEL.test(name) ? NAMELESS : name;
}
