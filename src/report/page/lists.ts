import type { UncountedIssue } from "../model.ts";
import type { PageBug, PageClosable, PageData } from "../page-data.ts";
import { bugRow } from "./bug-row.ts";
import { element, find, type PageElement } from "./dom.ts";
import { closableRow, uncountedRow } from "./issue-rows.ts";
import { pagedList } from "./pager.ts";
import { bugText, closableText, issueText, matcher, parseQuery } from "./search.ts";
import type { ListListener } from "./view.ts";
import { reportsIn, sortBugs, type View } from "./view.ts";
import { share } from "./words.ts";

export interface Lists {
  findBugs(view: View): PageBug[];
  show(view: View): void;
}

/** The three lists. The status filter is of bugs, so the lists of issues follow only the search and the month. */
export function createLists(data: PageData, { onToggle, onShowBug }: ListListener): Lists {
  const { issuesUrl } = data;
  const bugsById = new Map(data.bugs.map((bug) => [bug.id, bug]));
  const bugMatches = matcher(bugText);
  const closableMatches = matcher((issue: PageClosable) => closableText(issue, bugsById.get(issue.bugId)));
  const uncountedMatches = matcher<UncountedIssue>(issueText);
  let issuesShownFor: View | null = null;

  const findBugs = ({ q, show, month }: View): PageBug[] => {
    const terms = parseQuery(q, issuesUrl);
    return data.bugs.filter(
      (bug) =>
        bug.filters.some((filter) => filter === show) && reportsIn(bug, month).length > 0 && bugMatches(bug, terms),
    );
  };
  const showIssues = ({ q, month }: View): void => {
    const terms = parseQuery(q, issuesUrl);
    const inMonth = new Set(data.bugs.flatMap((bug) => reportsIn(bug, month).map(({ number }) => number)));
    const closable = data.closable.filter(
      (issue) => (!month || inMonth.has(issue.number)) && closableMatches(issue, terms),
    );
    const uncounted = data.uncounted.filter(
      (issue) => issue.createdAt.startsWith(month) && uncountedMatches(issue, terms),
    );
    showList("closable", closable, data.closable.length, (issue) => closableRow(issue, data, onShowBug));
    showList("uncounted", uncounted, data.uncounted.length, (issue) => uncountedRow(issue, issuesUrl));
  };
  const show = (view: View): void => {
    const bugs = sortBugs(findBugs(view), view);
    const opened = bugs.findIndex(({ id }) => id === view.bug);
    showList("bug", bugs, data.bugs.length, (bug) => bugRow(bug, view, issuesUrl, onToggle), Math.max(opened, 0));
    // Whoever works through these lists keeps their page while they look at bugs.
    if (issuesShownFor?.q !== view.q || issuesShownFor.month !== view.month) showIssues(view);
    issuesShownFor = { ...view };
  };
  return { findBugs, show };
}

export function showList<Item>(
  name: "bug" | "closable" | "uncounted",
  items: Item[],
  total: number,
  rowOf: (item: Item) => PageElement,
  firstShown = 0,
): void {
  const noun = name === "bug" ? "bug" : "issue";
  const rowsPerPage = name === "uncounted" ? 10 : 25;
  const nothing = total === 0 ? "None at present." : `No ${noun} matches.`;
  find(`#${name}-count`).textContent = share(items.length, total, noun);
  find(`#${name}-list`).replaceChildren(
    items.length > 0 ? pagedList(items, rowsPerPage, rowOf, firstShown) : element("p.nothing", nothing),
  );
}
