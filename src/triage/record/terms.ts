import type { Evidence } from "../../catalog/records/evidence.ts";
import { searchTerms } from "../../catalog/search/terms.ts";
import type { Terms } from "../../catalog/search/view.ts";
import { redact } from "../../logs/secrets/scanner.ts";
import type { Issue } from "../../tracker/tracker.ts";

/** What the text search knows an issue by: its own words, and the telling parts of its evidence. The title is already redacted. */
export function issueTerms(issue: Pick<Issue, "title" | "body">, { facts, crashes }: Evidence): Terms {
  return searchTerms({
    title: issue.title,
    body: redact(issue.body),
    facts: [
      ...facts.errors.filter(({ symptom }) => !symptom).map(({ summary }) => summary),
      ...facts.resourceTypes,
      ...crashes.flatMap(({ crash }) => [crash.message, crash.culprit?.function ?? ""]),
    ],
  });
}
