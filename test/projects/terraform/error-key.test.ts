import { expect, test } from "@jest/globals";
import type { LoggedError } from "../../../src/model/facts.ts";
import { errorKey } from "../../../src/projects/terraform/error-key.ts";

const INCONSISTENT = "Provider produced inconsistent result after apply";

function keyOf(summary: string, rest: Partial<LoggedError> = {}) {
  const blank = { detail: null, resource: null, attribute: null, provider: null, symptom: false, line: 1 };
  return errorKey({ ...blank, summary, resourceType: "aws_lb", ...rest });
}

test("names, ids and indexes do not matter", () => {
  const failure = (name: string, id: string) =>
    keyOf(`updating listener (${name}): request ${id}: rule priority is not in order`);
  expect(failure("web", "7f3c-1")).toEqual(expect.any(String));
  expect(failure("web", "7f3c-1")).toBe(failure("api", "90ab-2"));
  expect(keyOf(INCONSISTENT, { attribute: "rule[0].port" })).toBe(keyOf(INCONSISTENT, { attribute: "rule[3].port" }));
});

test("the resource type and the attribute do", () => {
  const variants = [{ attribute: "a" }, { attribute: "b" }, { attribute: "a", resourceType: "aws_vpc" }];
  expect(new Set(variants.map((rest) => keyOf(INCONSISTENT, rest))).size).toBe(3);
});

test.each([
  [INCONSISTENT, {}],
  ["Unsupported argument", { attribute: "a", resourceType: null }],
  ["Invalid value", {}],
  ["Reference to undeclared input variable", { attribute: "name" }],
  ["creating load balancer: AccessDenied: the user may not do this", {}],
  ["Plugin did not respond", { attribute: "a", symptom: true }],
])("%j points to no earlier issue", (summary, rest) => {
  expect(keyOf(summary, rest)).toBeNull();
});
