import { type Codebase, comparableName } from "../../model/codebase.ts";
import type { Crash, Frame } from "../../model/facts.ts";
import { baseName } from "../../text/paths.ts";
import type { Origin, OwnCode } from "../own-code.ts";
import { messageKind } from "./message-kind.ts";
import { isHelper, localName, modulePath } from "./names.ts";
import { installedFile, slashed } from "./packages.ts";

// Sample: node:fs, internal/timers.js, Deno's ext:core/01_core.js, or fs.js, as Node named its files up to 14
const RUNTIME_FILE =
  /^(?:node:|ext:|internal\/|native |(?:_(?:http|stream|tls)_\w+|assert|bootstrap_node|buffer|child_process|crypto|dgram|dns|domain|events|fs|https?|module|net|node|os|path|querystring|readline|repl|stream|string_decoder|timers|tls|tty|url|util|vm|zlib)\.js$)/;
// Sample: jest-circus or tslib, which run other people's code
const RUNNER =
  /^(?:jest(?:-\w+)*|@(?:jest|vitest)\/.*|vitest|vite-node|mocha|tinypool|ts-node|tslib|pirates|regenerator-runtime|@babel\/runtime|core-js|zone\.js|v8-compile-cache)$/;
// Sample: the lib/basket.js of a checkout, as opposed to a script that was saved beside it
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|dist|build|out|bin|cli|server|packages|app\.asar)\/(?!node_modules)/;
// Sample: basket.test.js, or examples/basket.js
const TEST_FILE = /\.(?:test|spec)\.\w+$|(?:^|\/)(?:__tests__|tests?|examples?)\/[^/]+$/;
// Sample: index.js or vite.config.ts, which anybody may have written
const COMMON_FILE = /^(?:index|main|app|server|script|test|repro|bundle|.*\.config)\.\w+$/i;
// Sample: lib/utils.js, or src/helpers/text.ts
const SHARED_FILE = /(?:^|\/)(?:utils?|helpers?)(?:\.\w+|\/[^/]+)$/;

export const ownCode: OwnCode = {
  manifests: { "package.json": packageNames },
  origin,
  qualifiedName,
  provesNothing,
  frameVersion: ({ file }) => installedFile(file)?.version ?? null,
  // What is published is often compiled, so its files and lines need not be the repository's.
  ownSource: () => null,
};

/** Node's own frames differ between its releases and jest hides them, so none is part of a key. */
export function isRuntime({ file }: Frame): boolean {
  return file === null || RUNTIME_FILE.test(file);
}

function packageNames(text: string): string[] {
  try {
    // Checked by hand, since loading the schema library would double the time that `inquest analyze` takes to start.
    const name: unknown = JSON.parse(text.trim()).name;
    return typeof name === "string" && name !== "" ? [name] : [];
  } catch {
    return [];
  }
}

function origin(frame: Frame, codebase: Codebase | null): Origin {
  if (isRuntime(frame)) return "runtime";
  const own = codebase && ownPath(frame, codebase);
  // A utility fails on what it is given, so its caller is part of the key, as a library's is.
  if (own) return SHARED_FILE.test(own) ? "library" : "own";
  const installed = installedFile(frame.file);
  if (installed) return RUNNER.test(installed.name) ? "runtime" : installed.isGlobal ? "foreign" : "library";
  const file = slashed(frame.file);
  return SOURCE_FOLDER.test(file) && !TEST_FILE.test(file) && !COMMON_FILE.test(baseName(file)) ? "script" : "entry";
}

function qualifiedName(frame: Frame, codebase: Codebase | null): string {
  const installed = installedFile(frame.file);
  const elsewhere = installed ? `${installed.name}/${installed.path}` : baseName(frame.file ?? "");
  return `${modulePath((codebase && ownPath(frame, codebase)) ?? elsewhere)}:${localName(frame)}`;
}

/** A file of the repository's as `package/path`, whether it was installed or checked out. Null for anybody else's. */
function ownPath({ file }: Frame, codebase: Codebase): string | null {
  const installed = installedFile(file);
  if (installed) {
    const { name, path } = installed;
    return isOwnPackage(name, codebase) ? `${comparableName(baseName(name))}/${path}` : null;
  }
  const folders = slashed(file).split("/");
  const root = folders.slice(0, -1).findLastIndex((folder) => isOwnPackage(folder, codebase));
  const inside = folders.slice(root + 1);
  const path = inside.join("/");
  if (root === -1 || path.search(SOURCE_FOLDER) !== 0 || TEST_FILE.test(path)) return null;
  const [name = "", ...rest] = inside[0] === "packages" ? inside.slice(1) : folders.slice(root);
  return [comparableName(name), ...rest].join("/");
}

function isOwnPackage(name: string, { owner, name: repository, packages }: Codebase): boolean {
  if (packages.includes(name)) return true;
  const is = (a: string, b: string): boolean => comparableName(a) === comparableName(b);
  if (!name.startsWith("@")) return is(name, repository);
  // A monorepo's manifest names only its root. Its packages are in a scope that has its name.
  const [scope = "", local = ""] = name.slice(1).split("/");
  return is(scope, repository) || is(scope + local, repository) || (is(scope, owner) && is(local, repository));
}

function provesNothing(crash: Crash, codebase: Codebase | null): boolean {
  const frames = crash.frames.filter((frame) => origin(frame, codebase) !== "runtime" && !isHelper(frame));
  const origins = frames.map((frame) => origin(frame, codebase));
  const depth = origins.findIndex((each) => each !== "library");
  const suspect = origins[depth];
  const isClipped = frames.slice(0, depth === -1 ? undefined : depth + 1).some(({ line }) => line === null);
  // With no message, a refused connection looks like any other failure.
  if (crash.message === "" || isClipped || suspect === "entry") return true;
  if (suspect === "own") return false;
  // The project called back into the reporter's code.
  if (depth === 0 && origins.includes("own")) return true;
  // V8 keeps ten frames, which may not reach whoever gave a library what it refused or could not get to the end of.
  const { isDeliberate, fault } = messageKind(crash.message);
  return depth !== 0 && (isDeliberate === true || fault === "recursion");
}
