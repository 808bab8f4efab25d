import type { LoggedError } from "../../model/facts.ts";
import { plainWords } from "../../text/words.ts";
import type { ErrorKey } from "../project.ts";

/** With no attribute to narrow it down, a summary needs this many words to be about one problem. */
const TELLING_WORDS = 6;
const MOST_WORDS = 30;

// Sample: AccessDenied: User is not authorized. These come from the reporter's account or network, whatever the resource.
const ENVIRONMENTAL =
  /access ?denied|unauthori[sz]ed|not authorized|forbidden|credentials|permission|expired|throttl|rate ?(?:limit|exceeded)|quota|already ?(?:exists|taken)|deadline exceeded|timeout|timed out|no such host|connection re(?:fused|set)/i;
// Sample: Reference to undeclared input variable. Core says these of an expression, whichever argument it is in.
const ABOUT_AN_EXPRESSION =
  /^(?:Reference to|Invalid (?:reference|index|function|for_each|count|expression|template|operand)|Unsupported attribute|Error in function call|Cycle|Attempt to|Inconsistent conditional|Duplicate )/;
// Sample: Root resource was present, but now absent.
const VANISHED = /Root (?:resource|object) was present, but now absent/;
// Sample: "ledgerarchive" or (thumbs)
const NAMES = /"[^"]*"|(?<!\w)'[^']*'|\([^()]*\)/g;
// Sample: Code="StorageAccountAlreadyTaken", the one quotation that is not the reporter's
const ERROR_CODE = /Code="(?<code>[A-Za-z]+)"/g;
// Sample: the [0] and ["a"] of rule[0].tags["a"], or the .0 of rule.0.name
const INDEX = /\[[^\]]*\]|\.\d+(?=\.|$)/g;

/** Equal keys mean the same error. Null for a symptom, or an error too generic to point to an earlier issue. */
export function errorKey({ summary, detail, resourceType, attribute, symptom }: LoggedError): ErrorKey | null {
  if (symptom || !resourceType || ENVIRONMENTAL.test(summary) || ABOUT_AN_EXPRESSION.test(summary)) return null;
  const words = plainWords(summary.replace(ERROR_CODE, "$<code>").replace(NAMES, "")).slice(0, MOST_WORDS);
  const subject = attribute?.replace(INDEX, "") ?? (VANISHED.test(detail ?? "") ? "(root)" : "");
  // "Provider produced inconsistent result after apply" is long, but covers hundreds of bugs.
  if (subject === "" && (words.length < TELLING_WORDS || summary.startsWith("Provider produced"))) return null;
  return {
    keys: [[words.join(" "), resourceType, subject].join("|")],
    blamesProject: summary.startsWith("Provider produced"),
  };
}
