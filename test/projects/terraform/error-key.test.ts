import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { analyzeText } from "../../../src/analysis/analyze.ts";
import * as generic from "../../../src/errors/key.ts";
import { errorKey, errorText } from "../../../src/projects/terraform/error-key.ts";

const keyOf = (error) => errorKey(error) ?? generic.errorKey(error);
const keysIn = (text: string) => analyzeText(text).errors.flatMap((error) => keyOf(error)?.keys ?? []);
const errorIn = (text: string) => analyzeText(text).errors[0];

const placed = (summary: string, detail = "") =>
  `Error: ${summary}\n\n  with aws_ferry_dock.a,\n  on main.tf line 1, in resource "aws_ferry_dock" "a":\n\n${detail}`;
const aws = (refusal: string, name = "Dock (a)") =>
  placed(
    `updating ${name}: operation error Ferry: UpdateDock, https response error StatusCode: 400, RequestID: 1b-2c, HostID: aGk/+x=, ${refusal}`,
  );
const result = (change: string) =>
  `Error: Provider produced inconsistent result after apply\n\nWhen applying changes to aws_ferry_dock.a, provider "aws" produced an unexpected new value: ${change}.`;
const AZURE = placed('creating Dock "a": Original Error: Code="WickTooLong" Message="The wick is too long."');
const GOOGLE = "googleapi: Error 400: Grove needs a root.";
const MISMATCH = `aws_ferry_dock.a: diffs didn't match during apply. This is a bug with Terraform.

Please include the following information in your report:

    Terraform Version: 0.11.7
    Resource ID: aws_ferry_dock.a
    Mismatch reason: attribute mismatch: deck.0.ramp`;

test("reports share a key exactly when they are of one bug", () => {
  const lines = readFileSync("fixtures/errors/repeats.jsonl", "utf8").trim().split("\n");
  const reports = lines.map((line) => JSON.parse(line)).map(({ bug, body }) => ({ bug, keys: keysIn(body) }));
  for (const { bug, keys } of reports) {
    const sharing = reports.filter((other) => other.keys.some((key) => keys.includes(key)));
    expect(sharing).toEqual(bug === null ? [] : reports.filter((other) => other.bug === bug));
  }
});

test.each([
  [
    "a long value",
    result(`.deck: was cty.ListVal(${"cty.True, ".repeat(90)}), but now null`),
    result(".deck: was cty.True, but now null"),
  ],
  ["map keys", result('.tags["a: b"]: was null, but now cty.True'), result('.tags["c"]: was null, but now cty.False')],
  [
    "a lost summary",
    result(".deck: was null, but now cty.True").split("\n\n")[1],
    result(".deck: was null, but now cty.True"),
  ],
  ["joined lines", placed("all lanes must name a ramp").replaceAll("\n", " "), placed("all lanes must name a ramp")],
  [
    "names and regions",
    aws("Bad: Dock web-1 has no ramp in us-east-1"),
    aws("Bad: Dock api-2 has no ramp in eu-west-2"),
  ],
  [
    "allowed values",
    aws("Bad: Ramp kind is wrong. Valid values: A, B"),
    aws("Bad: Ramp kind is wrong. Valid values: A, B, C"),
  ],
  ["a name that sounds like trouble", aws("Bad: Ramp needs a deck", "Dock (forbidden)"), aws("Bad: Ramp needs a deck")],
  [
    "long details",
    placed(`${GOOGLE}\nDetails:\n[\n${'{ "a": "bcdefghijklmnop" },\n'.repeat(40)}]\n, badRequest`),
    placed(`${GOOGLE}, badRequest`),
  ],
  [
    "polling",
    placed(
      'creating Dock: polling failed: the Azure API returned the following error:\n\nStatus: "Failed"\nCode: "WickTooLong"\nMessage: "The wick is too long."\nActivity Id: ""\n\n---\n\nAPI Response:\n\n----[start]----\n{}\n-----[end]-----',
    ),
    AZURE,
  ],
  ["a list", `1 error(s) occurred:\n\n* aws_ferry_dock.a: ${MISMATCH}`, MISMATCH],
  [
    "a program's usage text",
    "Error: unknown cache format version 4\nUsage:\n  app [flags]",
    "I get `Error: unknown cache format version 3` too",
  ],
])("the key is the same despite %s", (_name, one, other) => {
  expect(keysIn(one)).toHaveLength(1);
  expect(keysIn(one)).toEqual(keysIn(other));
});

test.each([
  [aws("Bad: Value 'x' at 'deck.ramp' failed to satisfy"), aws("Bad: Value 'x' at 'deck.lane' failed to satisfy")],
  [placed("`ramp` must be set on a floating deck"), placed("`lane` must be set on a floating deck")],
  [aws("Bad: 'Days' must be positive here"), aws("Bad: 'NoncurrentDays' must be positive here")],
  [placed("Client Error", "The ramp has no deck"), placed("Client Error", "The lane has no ramp")],
  [
    placed("creating Ferry Dock Landing Ramp Rule (a)", "the ramp has no deck"),
    placed("creating Ferry Dock Landing Ramp Rule (a)", "the lane has no ramp"),
  ],
])("%j is not %j", (one, other) => {
  expect(new Set([...keysIn(one), ...keysIn(other)]).size).toBe(2);
});

test.each([
  placed("Plugin did not respond"),
  placed("waiting for Dock (a) create: unexpected state 'FAILED', wanted target 'READY'. last error: %!s(<nil>)"),
  placed(
    "Unable to Create Dock",
    "An unexpected error occurred while creating it. Please report this to the developers.",
  ),
  placed("creating Dock (a)", "operation error Ferry: CreateDock, AccessDenied: The role may not do this"),
  placed("googleapi: Error 503: The grove is being replanted., backendError"),
  placed("googleapi: Error 400: Request contains an invalid argument., badRequest"),
  placed('Original Error: Code="" Message="The wick is too long."'),
  aws("api error MalformedXML: The XML you provided was not well-formed"),
  aws("InvalidParameterCombination: "),
  result("Root object was present, but now absent"),
  "Error: Provider produced inconsistent final plan",
  "Error: Reference to undeclared input variable",
  "Error: Failed to query available provider packages",
  "Error: rpc error: code = Unavailable desc = transport is closing",
  "Error: creating Ferry Dock Landing (a)",
  'Error: unknown command "new" for "app bridge"',
  "Error: open app.yml: no such file or directory",
  "Error: an unexpected error occurred",
  "Error: the cache has a newer format\n    at load (/app/cache.js:3:9)",
])("%j has no key", (text) => {
  expect(analyzeText(text).errors.map(keyOf)).toEqual([null]);
});

test.each([
  [aws("api error InvalidRequest: Ramp needs a deck"), "UpdateDock: InvalidRequest: Ramp needs a deck", false],
  [AZURE, "WickTooLong: The wick is too long.", false],
  [
    placed("creating Dock (a): InvalidRamp: Ramp needs a deck\n\tstatus code: 400, request id: 1b"),
    "InvalidRamp: Ramp needs a deck",
    false,
  ],
  [
    result(".deck[0].ramp: was null, but now cty.True"),
    "Provider produced inconsistent result after apply: deck.ramp (from null)",
    true,
  ],
  [MISMATCH, "diffs didn't match during apply: deck.ramp (attribute mismatch)", true],
  ["Error: the cache has a newer format, request id: 1b-2c", "the cache has a newer format", false],
])("%j is shown as %j", (text, shown, blamesProject) => {
  const error = errorIn(text);
  expect(errorText(error) ?? generic.errorText(error)).toBe(shown);
  expect(keyOf(error)).toMatchObject({ blamesProject });
});
