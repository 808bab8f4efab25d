// What there is to say of an issue, as a list, and which of it is worth a comment.

import type { Related } from "../../catalog/bugs/related.ts";
import type { Spread } from "../../catalog/bugs/spread.ts";
import type { Settings } from "../../config/settings.ts";
import type { Source } from "../../evidence/sources.ts";
import { OWN_PROJECT } from "../../model/product.ts";
import type { Known } from "../match/known-bug.ts";
import type { MatchedCrash } from "../match/match.ts";
import type { Findings, Gap } from "./findings.ts";
import { hasMatch } from "./findings.ts";

export type Item =
  /** The author's crash, with its stack. */
  | { kind: "crash"; crash: MatchedCrash; known: Known | null; requests: CrashRequest[]; isProvisional: boolean }
  /** The known bug of a report with no stack. It is not `isFound` if all that ties them is a mark in the thread. */
  | { kind: "match"; known: Known; isFound: boolean }
  | { kind: "no-stack" }
  | { kind: "log"; logs: Source[] }
  | { kind: "leak"; leaks: Source[] }
  | { kind: "spread"; spread: Spread }
  | { kind: "note"; text: string }
  | { kind: "other-crashes"; crashes: MatchedCrash[] }
  | { kind: "gap"; gap: Gap }
  | { kind: "related"; related: Related[]; isSuggested: boolean }
  | { kind: "importing" }
  /** That the report shows an error at most. It leads a comment that was asked for. */
  | { kind: "nothing" };

export type ItemOf<Kind extends Item["kind"]> = Extract<Item, { kind: Kind }>;
export type CrashRequest = "look-at-callback" | "rest-of-stack" | "version";

const MOST_NOTES = 5;
const LONGEST_NOTE = 2000;
// Sample: [Feature request] …, Proposal: …, Add support for …, How do I …?
const NOT_A_BUG_REPORT =
  /^\W{0,3}(?:feat(?:ure)?\b|enhancement|new (?:resource|data source)|proposal|rfc\b|request|question|docs?\b|documentation|add |allow |support |how |is (?:it|there) )|feature request/i;

/** The item that leads comes first. */
export function listItems(
  findings: Findings,
  { title, settings, importing }: { title: string; settings: Settings; importing: boolean },
): Item[] {
  const { main, answer, stacklessCrash, logs, leaks, others, spread, rules, gaps, shownRelated } = findings;
  const notes = rules.flatMap(({ note }) => note?.slice(0, LONGEST_NOTE).trim() ?? []).slice(0, MOST_NOTES);
  const isSuggested = settings.suggestRelated && !NOT_A_BUG_REPORT.test(title);
  const log: Item | false = logs.length > 0 && { kind: "log", logs };
  // Somebody else's log leads only if nobody shows a crash.
  const leadsWithLog = logs.some(({ own }) => own) || others.length === 0;
  const items: (Item | false | null | undefined)[] = [
    main?.fingerprint
      ? {
          kind: "crash",
          crash: main,
          known: answer,
          requests: answer ? [] : requestsFor(main),
          isProvisional: importing,
        }
      : answer && { kind: "match", known: answer, isFound: hasMatch(findings) },
    stacklessCrash && { kind: "no-stack" },
    leadsWithLog && log,
    leaks.length > 0 && { kind: "leak", leaks },
    others.length > 0 && { kind: "other-crashes", crashes: others },
    ...notes.map((text): Item => ({ kind: "note", text })),
    ...gaps.filter(({ kind }) => kind !== "minor").map((gap): Item => ({ kind: "gap", gap })),
    shownRelated.length > 0 && { kind: "related", related: shownRelated, isSuggested },
    { kind: "nothing" },
    spread && { kind: "spread", spread },
    importing && { kind: "importing" },
  ];
  return items.flatMap((item) => item || []);
}

/** Whether an item is worth a comment by itself. With `comment: matches`, what the bot has merely read is not. */
export function isNews(item: Item, { comment }: Pick<Settings, "comment">): boolean {
  const tellsReadings = comment !== "matches";
  switch (item.kind) {
    case "leak":
    case "note":
      return true;
    case "match":
      return item.isFound;
    case "related":
      return item.isSuggested;
    case "gap":
      return item.gap.kind === "failed";
    case "crash":
      return item.known !== null || tellsReadings;
    case "other-crashes":
      return item.crashes.some(({ known }) => known) || tellsReadings;
    case "no-stack":
    case "log":
      return tellsReadings;
    case "spread":
    case "importing":
    case "nothing":
      return false;
  }
}

/** What would help with a crash that matches nothing. */
function requestsFor({ crash, fingerprint, product, isInCallback }: MatchedCrash): CrashRequest[] {
  if (isInCallback) return ["look-at-callback"];
  const requests: CrashRequest[] = [];
  if (crash.isCutShort && !fingerprint?.keys.length) requests.push("rest-of-stack");
  if (product === OWN_PROJECT && !crash.version) requests.push("version");
  return requests;
}
