import { code, count } from "../text/markdown.ts";
import { CLOSABLE_GROUPS } from "./closable-groups.ts";
import type { ClosableIssue, Overview } from "./model.ts";

const LONGEST_TITLE = 120;

/** The issues that could be closed, as a task list to paste into an issue of the same repository. */
export function renderMarkdown({ repository, closable }: Overview): string {
  const name = code(`${repository.owner}/${repository.name}`);
  if (closable.length === 0) return `No open issue in ${name} could be closed as a duplicate or as already fixed.\n`;
  const sections = CLOSABLE_GROUPS.flatMap(({ kind, heading }) => {
    const issues = closable.filter((issue) => issue.kind === kind);
    return issues.length > 0 ? [`### ${heading}`, issues.map(task).join("\n")] : [];
  });
  return `${[`## ${count(closable.length, "open issue")} in ${name} could be closed`, ...sections].join("\n\n")}\n`;
}

function task({ number, title, reason }: ClosableIssue): string {
  return `- [ ] #${number} ${code(title, LONGEST_TITLE)}: ${reason}`;
}
