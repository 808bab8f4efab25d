// The report on all of an owner's repositories.

import { escapeUTF8 } from "entities";
import { count } from "../text/markdown.ts";
import { fullName } from "../tracker/names.ts";
import { renderPage } from "./html.ts";
import { renderMarkdown } from "./markdown.ts";
import type { Overview, OverviewBug } from "./model.ts";
import { statusLabel, statusTone } from "./page/words.ts";

/** The store does not know which repositories are private, so whatever puts several together says this. */
export const LOCAL_NOTICE =
  "A local view of every repository of this owner in the store, private ones included. Check it before you share it.";

const MOST_BUGS = 10;

export function renderOwnerMarkdown(overviews: Overview[]): string {
  return [`${LOCAL_NOTICE}\n`, ...overviews.map((each) => renderMarkdown(each, fullName(each.repository)))].join("\n");
}

/** Each repository's totals and leading bugs. `pageOf` gives the address of its own page, if it has one. */
export function renderOwnerHtml(
  owner: string,
  overviews: Overview[],
  pageOf: (overview: Overview) => string | null,
): string {
  const unresolved = ({ bugs }: Overview): number => bugs.filter(({ isUnresolved }) => isUnresolved).length;
  const sections = overviews
    .toSorted((a, b) => unresolved(b) - unresolved(a))
    .map((overview) => {
      const { repository, bugs, closable, issuesUrl } = overview;
      const [name, page] = [escapeUTF8(fullName(repository)), pageOf(overview)];
      const totals = `${count(bugs.length, "bug")} · ${unresolved(overview)} open · ${count(closable.length, "issue")} could be closed`;
      const leading = bugs.toSorted((a, b) => Number(b.isUnresolved) - Number(a.isUnresolved)).slice(0, MOST_BUGS);
      return `<section class="card">
<div class="heading"><h2>${page ? `<a href="${escapeUTF8(page)}">${name}</a>` : name}</h2><p>${totals}</p></div>
<ol class="rows">${leading.map((bug) => bugRow(bug, issuesUrl)).join("\n")}</ol>
</section>`;
    });
  return renderPage({
    subject: "Bugs",
    name: owner,
    facts: `${count(overviews.length, "repository", "repositories")} · ${overviews[0]?.generatedAt.slice(0, 10)}`,
    main: `<div class="side"><p role="note">${LOCAL_NOTICE}</p>${sections.join("\n")}</div>`,
  });
}

function bugRow(bug: OverviewBug, issuesUrl: string): string {
  const where = bug.culprit || bug.resourceType;
  return `<li class="heading"><span><a class="number" href="${escapeUTF8(issuesUrl)}/${bug.canonical}">#${bug.canonical}</a>
${where ? `<code class="culprit">${escapeUTF8(where)}</code>` : ""} <bdi>${escapeUTF8(bug.headline)}</bdi></span>
<p>${count(bug.issues.length, "report")} <span class="badge ${statusTone(bug)}">${escapeUTF8(statusLabel(bug))}</span></p></li>`;
}
