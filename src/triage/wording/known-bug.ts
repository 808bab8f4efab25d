import type { ToolName } from "../../model/facts.ts";
import { projects } from "../../projects/index.ts";
import { joined, joinWithAnd } from "../../text/markdown.ts";
import type { Known } from "../match/known-bug.ts";
import { productName, versionName } from "./names.ts";

const MOST_PULL_REQUESTS = 3;

/** `Same crash as #16689, fixed in AWS provider v3.74.0. You are running v3.68.0.` */
export function knownSentence(known: Known, noun: "crash" | "bug", reader: "You" | "They"): string {
  const fixedIn =
    known.fixedIn && joined(" ", [known.product && productName(known.product), versionName(known.fixedIn)]);
  const running = known.running && `${reader} are running ${versionName(known.running)}`;
  const subject = subjectOf(known, noun);
  // The state of an issue that is about something else says nothing of this bug.
  if (known.isAside && !fixedIn) return `${subject}.`;
  switch (known.status) {
    case null:
      return `${subject}.`;
    case "open":
      return `${subject}, which is still open.`;
    case "fixed":
      return joined(" ", [
        `${subject}, ${known.isGuess ? "probably " : ""}fixed in ${fixedIn}.`,
        running && `${running}.`,
      ]);
    case "regression":
      return `${subject}, fixed in ${fixedIn}. ${running}, so this may be a regression.`;
    case "unreleased": {
      const pulls = joinWithAnd(known.pullRequests.slice(0, MOST_PULL_REQUESTS).map((number) => `#${number}`));
      const fix = pulls ? `A fix is merged (${pulls}) but` : "Its fix is";
      return `${subject}. ${fix} not released yet${fixedIn ? `; it is due in ${fixedIn}` : ", as far as the changelog and releases show"}.`;
    }
    case "closed":
      if (!fixedIn) return `${subject}, which was closed with no known fix.`;
      return joined(" ", [
        `${subject}, which was closed with a fix for ${fixedIn}.`,
        running && `${running}, which may not include it.`,
      ]);
  }
}

function subjectOf({ issue, isAside, proof }: Known, noun: "crash" | "bug"): string {
  if (issue === null) return proof.kind === "rule" ? "Known bug" : `This ${noun} is known`;
  if (proof.kind === "rule") return `Known bug: #${issue}`;
  return isAside ? `Same ${noun} as one in a comment on #${issue}` : `Same ${noun} as #${issue}`;
}

/** What the reporter can do. */
export function advice({ upgradeTo, product }: Known, tool: ToolName | null): string | null {
  if (!upgradeTo || !product) return null;
  return projects.upgradeAdvice(product, `${versionName(upgradeTo)} or later`, tool);
}

/** Why the bot is sure. */
export function proofSentence({ issue, proof }: Known): string | null {
  if (proof.kind === "rule") return "matched by a rule in this repository's settings";
  if (issue === null) return null;
  if (proof.kind === "maintainer") return `tied to #${issue} by a maintainer`;
  return proof.sameKeyIssue === issue
    ? `equal to that of #${issue}`
    : `equal to that of #${proof.sameKeyIssue}, a report of #${issue}`;
}
