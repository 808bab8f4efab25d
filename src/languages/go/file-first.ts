// Some libraries print a frame's file first, and then its function without the package, or no function at all.

import type { Frame } from "../../model/facts.ts";
import { baseName } from "../../text/paths.ts";
import { isStandardLibrary } from "./symbols.ts";

// Sample: the /go/pkg/mod/ of /go/pkg/mod/github.com/gin-gonic/gin@v1.10.0, or the /usr/local/go/src/ of …/src/net/http
const SOURCE_ROOT =
  /^.*\/(?:vendor|(?:go(?:lang|root)?(?:[-_.\d][^/]*)?|libexec|toolchain@[^/]+|x64|arm64)\/src(?:\/pkg)?)\/|^.*\/pkg\/mod\//i;
// Sample: the github.com/oakmoor/pantry/shop of /build/github.com/oakmoor/pantry/shop
const HOSTED_PATH = /(?<=^|\/)[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|org|io|in|net|dev)\/.*/;
// Sample: /home/ada, whose last element is a person and no package
const HOME_DIRECTORY = /(?:^|\/)(?:home|Users)\/[^/]+$/i;
// Sample: the @v1.10.0 of a module's directory
const MODULE_VERSION = /@v[^/]+/;
// Sample: the !a with which the module cache spells A
const ESCAPED_CAPITAL = /!([a-z])/g;
// Sample: the `com/oakmoor/pantry/shop.` that Go 1.4 left of an import path before (*Basket).Total
const REST_OF_PACKAGE = /^.*\/[^.]*\./;

/** A frame that is named as the runtime would name it, as far as its directory tells. One with no name gets its place. */
export function frameInFile(file: string, line: number, name: string | null): Frame {
  const local = name?.replace(REST_OF_PACKAGE, "") ?? `(${baseName(file)}:${line})`;
  return { function: `${importPath(file)}.${local}`, file, line };
}

function importPath(file: string): string {
  const directory = file.slice(0, Math.max(0, file.lastIndexOf("/")));
  if (directory === "" || file.endsWith("/main.go") || HOME_DIRECTORY.test(directory)) return "main";
  const isTrimmed = !file.startsWith("/") && !file.includes(":");
  const path = SOURCE_ROOT.test(directory)
    ? directory.replace(SOURCE_ROOT, "")
    : (HOSTED_PATH.exec(directory)?.[0] ?? (isTrimmed ? directory : null));
  if (path) return path.replace(MODULE_VERSION, "").replace(ESCAPED_CAPITAL, (_, letter) => letter.toUpperCase());
  // The rest of a build directory differs between reporters. A program may have a package called `log` of its own.
  const name = baseName(directory);
  return isStandardLibrary(name) && !directory.endsWith("/src/runtime") ? `_/${name}` : name;
}
