import type { LoggedError } from "../../model/facts.ts";

/** An error whose form says that the provider, or core, is at fault. */
export interface ProviderFault {
  form: string;
  /** The attribute at fault, as printed. Empty if the error names none. */
  path: string;
  /** What went wrong with it: the kind of change, or the Go type that could not hold it. */
  kind: string;
}

// Sample: Provider produced inconsistent final plan
export const FAULT_SUMMARY =
  /^(?:Provider produced (?:inconsistent (?:result after apply|final plan)|invalid (?:plan|object)|null object)|Provider returned invalid result object after apply|Value Conversion Error)/;
// Sample: setting deck: Invalid address to set: []string{"deck", "0", "ramp"}
const INVALID_ADDRESS = /Invalid address to set: \[\]string\{(?<steps>[^}]{1,400})\}/;
// Sample: aws_instance.web: diffs didn't match during apply.
export const DIFFS_DIFFER = /diffs didn['’]t match/;
// Sample: Mismatch reason: attribute mismatch: tags.%
const MISMATCH = /Mismatch reason: (?<kind>attribute mismatch|extra attributes|value mismatch): (?<path>[\w.~-]*\w)/;
// Sample: Target Type: []ferry.rampModel
const TARGET_TYPE = /(?:Target Type|Struct): (?<type>\S+)/;
// Sample: Received null value, however the target type cannot handle null values.
const RECEIVED = /Received (?<value>null|unknown) value/;

const CHANGES: readonly [kind: string, pattern: RegExp][] = [
  ["became unknown", /was known, but now unknown/],
  ["from null", /was null, but now/],
  ["to null", /, but now null/],
  ["block count changed", /block (?:set length|count) changed|block count in plan/],
  ["element appeared", /new element .{0,200} has appeared|was absent, but now present/],
  ["element vanished", /element .{0,200} has vanished|was present, but now absent/],
  ["set element changed", /does not correlate with|length changed from/],
  ["sensitive value changed", /inconsistent values for sensitive/],
  ["type changed", /wrong final value type/],
  ["not computed", /for a non-computed attribute/],
  ["differs from configuration", /does not match config value/],
  ["value changed", /: was /],
];

export function providerFault({ summary, detail, attribute }: LoggedError): ProviderFault | null {
  const text = `${summary} ${detail ?? ""}`;
  const steps = INVALID_ADDRESS.exec(text)?.groups?.steps;
  if (steps) return { form: "Invalid address to set", path: steps.match(/\w+/g)?.join(".") ?? "", kind: "" };
  if (DIFFS_DIFFER.test(summary)) {
    const { path = "", kind = "" } = MISMATCH.exec(text)?.groups ?? {};
    return { form: "diffs didn't match during apply", path, kind };
  }
  const form = FAULT_SUMMARY.exec(summary)?.[0];
  if (!form) return null;
  const conversion = [RECEIVED.exec(text)?.groups?.value, TARGET_TYPE.exec(text)?.groups?.type].filter(Boolean);
  const kind = conversion.join(" into ") || (CHANGES.find(([, pattern]) => pattern.test(text))?.[0] ?? "");
  return { form, path: attribute ?? "", kind };
}
