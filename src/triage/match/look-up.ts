import type { Catalog } from "../../catalog/catalog.ts";
import { blankRecord, type IssueRecord } from "../../catalog/records/record.ts";
import { ANALYSIS_VERSION } from "../../model/analysis-version.ts";
import type { Facts } from "../../model/facts.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import { issueTerms } from "../record/record.ts";
import { contractFields, match } from "./match.ts";

/** Later than any real issue, and still a number that the index can hold. */
const NEXT_ISSUE = 2 ** 31 - 1;
const END_OF_TIME = "9999-12-31T23:59:59Z";

/** What the bot would match this text to, were it a new issue. It enters the index, so use a catalog that is not kept. */
export async function lookUp(
  catalog: Catalog,
  repository: RepositoryName,
  input: { facts: Facts; text: string; sequence: number },
): Promise<ReturnType<typeof contractFields>> {
  const times = { createdAt: END_OF_TIME, updatedAt: END_OF_TIME, closedAt: null };
  const record: IssueRecord = {
    ...blankRecord(NEXT_ISSUE),
    // Each input takes the place of the one before, so that they do not match each other.
    revision: input.sequence,
    issue: { ...times, title: "", author: "", state: "open", stateReason: null, commentCount: 0, duplicateOf: null },
    posts: [
      {
        comment: null,
        author: "",
        createdAt: END_OF_TIME,
        isQuoting: false,
        digest: "",
        facts: input.facts,
        analysis: ANALYSIS_VERSION,
        patterns: [],
        links: [],
        moreLinks: 0,
      },
    ],
  };
  const withTerms = { ...record, terms: issueTerms({ title: "", body: input.text }, record) };
  return contractFields(match({ record: withTerms, bugs: await catalog.publish(withTerms), rules: [], repository }));
}
