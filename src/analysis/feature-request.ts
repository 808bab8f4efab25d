import type { Triggers } from "../logs/lines/triggers.ts";

// Sample: **Is your feature request related to a problem? Please describe.**, or ## Feature request
const HEADING =
  /^[^\w[]{0,10}(?:is your feature request related|describe the (?:solution|feature|enhancement) you|(?:feature (?:request|proposal|description)|enhancement(?: request)?)(?::|\W*$))/i;

export const FEATURE_REQUEST_TRIGGERS: Triggers = { literals: [], prose: /feature|the solution|enhancement/ };

/** Whether a line is a heading of a feature request's form. A message with no stack there is an example, and no crash. */
export function isFeatureRequestHeading(text: string): boolean {
  return HEADING.test(text);
}
