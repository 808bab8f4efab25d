import type { UncountedIssue } from "../model.ts";
import type { PageClosable, PageData } from "../page-data.ts";
import { type Child, element, issueLink, onPlainClick, type PageElement } from "./dom.ts";
import { viewHash } from "./view.ts";

export function closableRow(issue: PageClosable, data: PageData, onShowBug: (id: string) => void): PageElement {
  const label = data.groups.find(({ kind }) => kind === issue.kind)?.label ?? issue.kind;
  const showBug = element("a.more", "Show the bug");
  showBug.setAttribute("href", viewHash({ bug: issue.bugId }));
  onPlainClick(showBug, () => onShowBug(issue.bugId));
  return element(
    "li.closable",
    element("p.title", issueLink(data.issuesUrl, issue.number), " ", element("bdi", issue.title)),
    element("p.reason", ...reasonParts(issue.reason, data.issuesUrl)),
    element("p", element(`span.badge.${issue.kind}`, label), " ", showBug),
  );
}

export function uncountedRow(issue: UncountedIssue, issuesUrl: string): PageElement {
  const facts = [issue.lacksStack && "No stack", issue.hasUnreadLog && "Log not read", issue.state];
  return element(
    "li.uncounted",
    element("p.title", issueLink(issuesUrl, issue.number), " ", element("bdi", issue.title)),
    element("p.facts", `${facts.filter(Boolean).join(" · ")} · `, element("time", issue.createdAt.slice(0, 10))),
  );
}

export function reasonParts(reason: string, issuesUrl: string): Child[] {
  // Same crash as #12, fixed in `acme` provider v1.2.0.
  const codeOrIssue = /(`[^`]*`|#\d+)/;
  return reason.split(codeOrIssue).map((part, index) => {
    if (index % 2 === 0) return part;
    return part.startsWith("#") ? issueLink(issuesUrl, Number(part.slice(1))) : element("code", part.slice(1, -1));
  });
}
