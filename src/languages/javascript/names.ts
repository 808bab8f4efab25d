import type { Frame } from "../../model/facts.ts";
import { anyOf } from "../../text/patterns.ts";
import { slashed } from "./packages.ts";

// Sample: the `Object.` of Object.render, which depends on how it was called, or a bundler's $1 in parse$1
const AROUND_NAME = /^.*[. ]|(?<=\w)\$\d+$/g;
// Sample: <anonymous>, Babel's _callee3$, a minifier's Xe, or the exports of module.exports = function () {}
const NAMELESS = /^(?:<\w+>|eval|_callee\d*\$?|_loop\d*|[\w$]{1,2}|exports|default|_default|value|js)$|:\d+$/;
// Sample: the folders, hash and extension of dist/esm/chunks/dep-BK3b2jBa.mjs, which differ between builds
const BUILD_PARTS =
  /(?<=^|\/)(?:\.|src|lib|dist|build|out|esm?|[cm]js|commonjs|umd)\/|(?:[.-](?=[\w-]{0,7}[\dA-Z])\w{8,20})?(?:\.(?:min|esm|cjs|umd))*\.[cm]?[jt]sx?$/g;

const HELPER = anyOf([
  // Sample: invariant, assertDefined, or throwError
  /^_*(?:assert(?:[A-Z]\w*)?|invariant|ok|fail|panic|abort|bail|die|fatal|unreachable|raise\w*|throw\w*|unexpected)$/,
  // Sample: ValidationError, of new ValidationError, or createError
  /^(?:[A-Z]\w*(?:Error|Exception)|_*(?:(?:create|make|build|new|get|to|wrap)\w*(?:Error|Exception)|error|err))$/,
]);
// Sample: lib/assert.js, or errors.ts
const HELPER_FILE = /(?:^|\/)(?:assert(?:ions?|s)?|invariant|errors?)\.[cm]?[jt]s$/;

export function localName(frame: Frame): string {
  return frame.function.replace(AROUND_NAME, "");
}

export function modulePath(path: string): string {
  return path.replace(BUILD_PARTS, "");
}

export function isNameless(frame: Frame): boolean {
  return NAMELESS.test(localName(frame));
}

export function isHelper(frame: Frame): boolean {
  return HELPER.test(localName(frame)) || HELPER_FILE.test(slashed(frame.file));
}

// Sample: the `Object.exports.` of Object.exports.render, which says nothing of the function
const PLAIN_RECEIVER = /^(?:(?:Object|Module|Function|module|exports)\.)+(?!<|exports$)/;

export function shortName(name: string): string {
  return name.replace(PLAIN_RECEIVER, "");
}
