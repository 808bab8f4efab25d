import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { FIX_SOURCES, fixSchema } from "../../src/fixes/fix.ts";
import { fixStatus, mergeFixes } from "../../src/fixes/status.ts";
import { compareVersions, normalizeVersion } from "../../src/fixes/versions.ts";

/** "1.9.8 1.10.0:milestone 1.11.0* #7": from the changelog unless stated, and a star for not released. */
function fix(text) {
  const words = text.split(" ").filter(Boolean);
  const versions = words
    .filter((word) => !word.startsWith("#"))
    .map((word) => {
      const [version, source = "changelog"] = word.replace("*", "").split(":");
      return { version, source, released: !word.includes("*") };
    });
  return { versions, pullRequests: words.filter((word) => word.startsWith("#")).map((word) => Number(word.slice(1))) };
}

test.each([
  ["v1.9", "1.9.0"],
  ["1.10.0-beta1+abc", "1.10.0-beta1"],
  ["1", null],
  ["1.9.x", null],
])("%s is the version %s", (text, expected) => {
  expect(normalizeVersion(text)).toBe(expected);
});

test("versions sort by number, with pre-releases first", () => {
  const sorted = ["1.9.8", "1.10.0-beta2", "1.10.0-beta10", "1.10.0-rc1", "1.10.0"];
  expect(sorted.toReversed().sort(compareVersions)).toEqual(sorted);
});

test.each([
  ["3.74.0", "3.68.0", "fixed", "3.74.0", "3.74.0"],
  ["3.74.0", null, "fixed", "3.74.0", null],
  ["3.74.0", "3.74.0", "regression", "3.74.0", null],
  ["3.74.0", "3.75.0", "regression", "3.74.0", null],
  ["1.10.0", "1.10.0-rc1", "fixed", "1.10.0", "1.10.0"],
  ["1.10.5 1.11.3", "1.11.2", "fixed", "1.11.3", "1.11.3"],
  ["1.10.5 1.11.3", "1.10.6", "regression", "1.10.5", null],
  ["1.9.8 1.12.0", "1.11.2", "fixed", "1.12.0", "1.12.0"],
  ["1.10.5", "1.11.2", "closed", "1.10.5", null],
  ["1.10.5", "1.13.0", "regression", "1.10.5", null],
  ["1.10.5 1.11.3*", "1.11.2", "unreleased", "1.11.3", null],
  ["1.10.5* 1.11.0", "1.10.4", "fixed", "1.11.0", "1.11.0"],
  ["1.2.0:milestone", "1.2.1", "closed", "1.2.0", null],
  ["1.2.0:promise", "1.4.0", "closed", "1.2.0", null],
  ["#7", "1.0.0", "unreleased", null, null],
  ["", "1.0.0", "closed", null, null],
])("closed with the fix '%s', running %s: %s", (text, running, status, fixedIn, upgradeTo) => {
  expect(fixStatus({ isOpen: false, fix: fix(text), running })).toEqual({ status, fixedIn, upgradeTo });
});

test.each([
  ["1.2.0 #7", "open"],
  ["1.2.0:milestone*", "open"],
  ["1.2.0* #7", "unreleased"],
  ["1.2.0:verdict", "fixed"],
])("open with the fix '%s': %s", (text, status) => {
  expect(fixStatus({ isOpen: true, fix: fix(text), running: "1.1.0" }).status).toBe(status);
});

test("an upgrade is always to a released version above the one that runs", () => {
  const version = fc.tuple(fc.nat(2), fc.nat(3), fc.nat(2)).map((parts) => parts.join("."));
  const versions = fc.array(fc.record({ version, source: fc.constantFrom(...FIX_SOURCES), released: fc.boolean() }));
  fc.assert(
    fc.property(versions, version, fc.boolean(), (found, running, isOpen) => {
      const merged = fixSchema.parse(mergeFixes([{ versions: found, pullRequests: [7] }]));
      const { upgradeTo } = fixStatus({ isOpen, fix: merged, running });
      const target = merged.versions.find((each) => each.version === upgradeTo);
      return upgradeTo === null || (compareVersions(upgradeTo, running) > 0 && target.released);
    }),
  );
});

test.each([
  [["1.9.7:milestone #2", "1.10.1:comment 1.9.8 #1"], "1.9.8 1.10.1:comment #1 #2"],
  [["1.9.8", "1.9.2:verdict"], "1.9.2:verdict"],
  [["1.8.0", "1.10.0:verdict"], "1.10.0:verdict"],
  [["1.12.0", "1.10.0:verdict"], "1.10.0:verdict"],
  [["1.9.8", "1.10.0:verdict"], "1.9.8 1.10.0:verdict"],
  [["1.10.0*", "1.10.0:verdict"], "1.10.0:verdict*"],
])("%j merge to '%s'", (texts, expected) => {
  expect(mergeFixes([null, ...texts.map(fix)])).toEqual(fix(expected));
});

test("nothing merges to null", () => {
  expect(mergeFixes([null, fix("")])).toBeNull();
});
