import { collectEvidence, type Evidence } from "../../catalog/records/evidence.ts";
import type { IssueRecord, Post } from "../../catalog/records/record.ts";
import type { EvidenceInput } from "../../catalog/records/sources.ts";
import type { Terms } from "../../catalog/search/view.ts";
import { ANALYSIS_VERSION } from "../../model/analysis-version.ts";
import type { Codebase } from "../../model/codebase.ts";
import type { Facts } from "../../model/facts.ts";
import { issueTerms, redactIssue } from "../record/terms.ts";

/** What is to be matched. */
export interface Subject {
  /** Null for a text that is no issue, and so is not in the index. */
  number: number | null;
  reportedAt: string;
  record: EvidenceInput;
  evidence: Evidence;
  terms: Terms;
}

export function recordedSubject(record: IssueRecord): Subject {
  return {
    number: record.number,
    reportedAt: record.issue?.createdAt ?? "",
    record,
    evidence: collectEvidence(record),
    terms: record.terms,
  };
}

/** Any text with its facts, taken as the body of a report that nobody has filed. */
export function unrecordedSubject(
  facts: Facts,
  text: string,
  { codebase, reportedAt }: { codebase: Codebase; reportedAt: string },
): Subject {
  const unsigned = { comment: null, author: "", createdAt: reportedAt, digest: "", isQuoting: false };
  const post: Post = { ...unsigned, facts, analysis: ANALYSIS_VERSION, patterns: [], links: [], moreLinks: 0 };
  const record = { issue: null, posts: [post], logs: [], codebase, addedAfterClosing: [] };
  const evidence = collectEvidence(record);
  return {
    number: null,
    reportedAt,
    record,
    evidence,
    terms: issueTerms(redactIssue({ title: "", body: text }), evidence),
  };
}
