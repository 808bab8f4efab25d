import { code, count } from "../text/markdown.ts";
import { fullName } from "../tracker/names.ts";
import { CLOSABLE_GROUPS } from "./closable-groups.ts";
import type { ClosableIssue, Overview } from "./model.ts";

const LONGEST_TITLE = 120;
// Same crash as #12, fixed in `acme#1` v1.2.0.
const CODE_OR_REFERENCE = /`[^`]*`|#(\d+)/g;

/** The issues that could be closed, as a task list. With no `prefix` for their numbers, it suits only their repository. */
export function renderMarkdown({ repository, closable }: Overview, prefix = ""): string {
  const name = code(fullName(repository));
  if (closable.length === 0) return `No open issue in ${name} could be closed as a duplicate or as already fixed.\n`;
  const sections = CLOSABLE_GROUPS.flatMap(({ kind, heading }) => {
    const issues = closable.filter((issue) => issue.kind === kind);
    return issues.length > 0
      ? [`### ${heading}`, rewriteReferences(issues.map(task).join("\n"), (issue) => `${prefix}#${issue}`)]
      : [];
  });
  return `${[`## ${count(closable.length, "open issue")} in ${name} could be closed`, ...sections].join("\n\n")}\n`;
}

/** Writes each `#12` in another way, except within code. */
export function rewriteReferences(markdown: string, write: (issue: number) => string): string {
  return markdown.replace(CODE_OR_REFERENCE, (span, issue?: string) => (issue ? write(Number(issue)) : span));
}

function task({ number, title, reason }: ClosableIssue): string {
  return `- [ ] #${number} ${code(title, LONGEST_TITLE)}: ${reason}`;
}
