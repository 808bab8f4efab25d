// A posted digest quotes titles and messages. When an issue takes one back, it is cut from its line, and the rest of the
// comment stays as people have left it, ticked boxes and all.

import pMap from "p-map";
import pMemoize from "p-memoize";
import type { RepositoryEntry } from "../catalog/database.ts";
import type { IssueRecord } from "../catalog/records/record.ts";
import type { Records } from "../catalog/records/records.ts";
import { STORE_CONCURRENCY } from "../catalog/records/records.ts";
import { collectEvidence, failuresShown } from "../evidence/evidence.ts";
import { showFailure } from "../report/shown-failure.ts";
import { RefusedError } from "../tracker/errors.ts";
import type { Tracker, TrackerWriter } from "../tracker/tracker.ts";
import { culpritName } from "./digest.ts";
import { quoteFailure, quoteTitle } from "./markdown.ts";
import { findDigests } from "./post.ts";

// Sample: - #5, …   - [x] [#6](https://…) …   **A burst of reports** of #5, …
const ITEM = /^(?:- (?:\[[ xX]\] )?|\*\*A burst of reports\*\* of )\[?#\d/;
// Sample: , `panic: nil map`   or   at `configs.plan`
const QUOTE = /(?:,| at| on)? (?<span>`[^`]*`)/g;
// Sample: #12
const REFERENCE = /#(?<issue>\d+)/g;

interface Digests {
  tracker: Tracker & TrackerWriter;
  records: Records;
  entry: RepositoryEntry;
}

/** The issues on which a digest may stand. */
export function digestIssues({ digestIssue, formerDigestIssues = [] }: RepositoryEntry): number[] {
  return [...new Set([...formerDigestIssues, ...(digestIssue ? [digestIssue] : [])])];
}

/** On each line that names a changed issue, cuts the quotes that none of that line's issues still shows. */
export async function purgeDigests(
  { tracker, records, entry }: Digests,
  isChanged: (issue: number) => boolean,
): Promise<void> {
  const quotesOf = pMemoize(async (issue: number) => quotableIn((await records.load(issue)).record));
  const purgeLine = async (line: string): Promise<string> => {
    const named = ITEM.test(line) ? [...line.replace(QUOTE, "").matchAll(REFERENCE)] : [];
    const issues = named.map(({ groups }) => Number(groups?.issue));
    if (!issues.some(isChanged)) return line;
    const shown = new Set((await Promise.all(issues.map((issue) => quotesOf(issue)))).flat());
    return line.replace(QUOTE, (quote, span: string) => (shown.has(span) ? quote : ""));
  };

  for (const issue of digestIssues(entry)) {
    try {
      for (const { id, body } of await findDigests(tracker, await tracker.comments(issue))) {
        const purged = (await pMap(body.split("\n"), purgeLine, { concurrency: STORE_CONCURRENCY })).join("\n");
        if (purged !== body) await tracker.updateComment(id, purged);
      }
    } catch (error) {
      if (!(error instanceof RefusedError) || error.why === "uninstalled") throw error;
    }
  }
}

function quotableIn(record: IssueRecord): string[] {
  if (!record.issue) return [];
  const failures = failuresShown(collectEvidence(record)).flatMap((found) => showFailure(found) ?? []);
  return [
    quoteTitle(record.issue.title),
    ...failures.flatMap((shown) => quoteFailure({ ...shown, culprit: culpritName(shown) })),
  ].filter((quote) => quote !== null);
}
