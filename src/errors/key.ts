import type { LoggedError } from "../model/facts.ts";
import { isAboutConfiguration, isOwnTrouble } from "./own-trouble.ts";
import { shortText, tellingWords, withoutAction } from "./words.ts";

export interface ErrorKey {
  /** Two errors that share any of these are the same error. */
  keys: string[];
  /** Whether the error's form blames the project. If not, as with an API's refusal, it may be the reporter's doing. */
  blamesProject: boolean;
}

const LEAST_WORDS = 4;
const LEAST_WORDS_OF_CAUSE = 3;

// Sample: Failed to read the file. Over a detail, this is only a heading for many errors.
const HEADING = /^[A-Z][^\s:]*(?: [^\s:]+){0,7}$|:$/;
// Sample: at load (/app/config.js:3:9). The stack names such a bug better than its message does.
const STACK = /^at \S/;
// Sample: Provider produced invalid plan, or: googleapi: Error 400. Only the resource tells such errors apart.
const NEEDS_A_RESOURCE = /^Provider (?:produced|returned) |operation error |googleapi: |unexpected status \d|Code="/;
// Sample: --from and --since cannot be used together, or: you must specify a file. It tells the user what to change.
const USAGE =
  /(?:^|[\s'"`])--[a-z]|\bflags in the group|\byou (?:must|need|have to|should)\b|\bplease (?:run|log|sign|specify|provide|set|use)|\brun .{1,60} first|^not an? \S+ (?:repository|project|workspace)/i;
// Sample: each word of: an unexpected error occurred
const FILLER =
  /^(?:an?|the|to|of|is|was|has|while|with|error|errors|fatal|failed|failure|unable|unknown|unexpected|occurred|something|went|wrong|please|try|again)$/;

/** Keys any program's own `Error:` line. An error that another project refused on purpose stays refused. */
export function errorKey({ summary, detail, resourceType, provider, symptom }: LoggedError): ErrorKey | null {
  if (symptom || resourceType || provider || isAboutConfiguration(summary) || NEEDS_A_RESOURCE.test(summary))
    return null;
  if (USAGE.test(summary)) return null;
  if (isOwnTrouble(summary) || (detail && (isOwnTrouble(detail) || HEADING.test(summary) || STACK.test(detail)))) {
    return null;
  }
  const words = tellingWords(summary);
  const cause = tellingWords(withoutAction(summary)).filter((word) => !FILLER.test(word));
  const isVague = words.length < LEAST_WORDS || cause.length < LEAST_WORDS_OF_CAUSE;
  return isVague ? null : { keys: [`line|${words.join(" ")}`], blamesProject: false };
}

export function errorText({ summary }: LoggedError): string {
  return shortText(summary);
}
