import { searchTerms } from "../../catalog/search/terms.ts";
import type { Terms } from "../../catalog/search/view.ts";
import type { Evidence } from "../../evidence/evidence.ts";
import { SecretScanner } from "../../logs/secrets/scanner.ts";
import type { Issue } from "../../tracker/tracker.ts";

export type IssueText = Pick<Issue, "title" | "body">;

/** Each of the two often repeats a value from the other, without the name that shows it to be a secret. */
export function redactIssue({ title, body }: IssueText): IssueText {
  const scanner = new SecretScanner();
  scanner.scan(`${title}\n${body}\n`, () => 0);
  return { title: scanner.redact(title), body: scanner.redact(body) };
}

/** What the text search knows an issue by: its own words, once redacted, and the telling parts of its evidence. */
export function issueTerms(redacted: IssueText, { facts, crashes }: Evidence): Terms {
  return searchTerms({
    ...redacted,
    facts: [
      ...facts.errors.filter(({ symptom }) => !symptom).map(({ summary }) => summary),
      ...facts.resourceTypes,
      ...crashes.flatMap(({ crash }) => [crash.message, crash.culprit?.function ?? ""]),
    ],
  });
}
