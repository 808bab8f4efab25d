import { projects } from "../../projects/index.ts";
import { joined } from "../../text/markdown.ts";
import { awaitsLog, type Findings } from "../plan/findings.ts";
import { ownerName } from "./crash.ts";

/** What to say of a crash with no stack: what died, and what to send or do. */
export function noStackLines(findings: Findings): { headline: string; next: string | null } {
  const { main, stacklessCrash, gaps, evidence } = findings;
  const sign = stacklessCrash?.sign ?? null;
  const described = sign && projects.describeSign(sign, evidence.facts);
  if (described && stacklessCrash?.kind === "killed") {
    return { headline: `${described.clause}.`, next: described.hint ?? null };
  }
  const subject = main ? joined(" in ", ["A crash", ownerName(main)]) : described?.clause;
  const searched = gaps.some(({ kind }) => kind !== "minor") ? "what was read" : "the report";
  const isCutShort = main && (main.crash.isCutShort || main.crash.frames.length > 0);
  return {
    headline: `${subject}, but ${isCutShort ? "its stack trace is cut short" : `${searched} has no stack trace`}.`,
    // A log that is still to be read may hold the stack.
    next: awaitsLog(findings)
      ? null
      : projects.stackRequest({ crash: main?.crash ?? null, sign, facts: evidence.facts }),
  };
}
