import { createHash } from "node:crypto";
import { escapeUTF8 } from "entities";
import { count, joined } from "../text/markdown.ts";
import { fullName } from "../tracker/names.ts";
import { monthName, renderChart } from "./chart.ts";
import { FILTERS, type Filter } from "./filters.ts";
import type { Overview, UncountedIssue } from "./model.ts";
import { type PageData, RECENT_DAYS, toPageData } from "./page-data.ts";
import { pageScript } from "./script.ts";
import { STYLES } from "./styles.ts";

/** One page that needs nothing else. Text from issues and logs is in it only as JSON, which the script shows as text. */
export function renderHtml(overview: Overview): string {
  const { bugs, issueCount, generatedAt } = overview;
  const name = fullName(overview.repository);
  const script = pageScript();
  return renderPage({
    subject: bugs.every(({ kind }) => kind === "crash") ? "Crashes" : "Crashes and errors",
    name,
    facts: `${count(issueCount, "issue")} on record · ${generatedAt.slice(0, 10)}`,
    main: bugs.length === 0 ? emptyNotice(overview, escapeUTF8(name)) : content(overview, script),
    script,
  });
}

interface Page {
  subject: string;
  name: string;
  facts: string;
  /** The only part that is HTML. */
  main: string;
  /** The one script in it that may run. */
  script?: string;
}

export function renderPage({ subject, name, facts, main, script }: Page): string {
  const policy = [
    "default-src 'none'",
    `script-src ${script ? hashSource(script) : "'none'"}`,
    `style-src ${hashSource(STYLES)}`,
    // For the empty icon, without which a browser asks the server for one.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<link rel="icon" href="data:,">
<title>${subject} in ${escapeUTF8(name)}</title>
<style>${STYLES}</style>
</head>
<body>
<header>
<h1><span>${subject} in</span> ${escapeUTF8(name)}</h1>
<p>Inquest · ${escapeUTF8(facts)}</p>
</header>
<main>${main}</main>
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function emptyNotice({ issueCount, uncounted }: Overview, name: string): string {
  const [heading, advice] =
    issueCount === 0
      ? ["No issues on record yet", "Import the repository's history, then make this page again:"]
      : [
          "No crashes on record, and no errors that name a bug",
          `${uncountedSentence(uncounted)} To read the latest issues and their logs:`,
        ];
  return `<section class="card notice">
<h2>${heading}</h2>
<p>${advice}</p>
<pre>inquest backfill ${name}
inquest report ${name}</pre>
</section>`;
}

function uncountedSentence(uncounted: UncountedIssue[]): string {
  if (uncounted.length === 0) return "";
  const noStack = uncounted.filter(({ lacksStack }) => lacksStack).length;
  const unreadLog = uncounted.filter(({ hasUnreadLog }) => hasUnreadLog).length;
  const parts = [
    noStack > 0 && `${count(noStack, "issue")} with no stack`,
    unreadLog > 0 && `${count(unreadLog, "issue")} with a log that was not read`,
  ];
  return `${joined(" and ", parts)} could not be matched to a bug.`;
}

function summary({ months }: Overview, { bugs, closable, uncounted }: PageData): string {
  const figure = (amount: number, one: string, many: string, filter: Filter, list = "bugs"): string =>
    `<a href="#show=${filter}" data-list="${list}"><b>${amount.toLocaleString("en-US")}</b> ${amount === 1 ? one : many}</a>`;
  const under = (filter: Filter): number => bugs.filter(({ filters }) => filters.includes(filter)).length;
  const reports = months.reduce((sum, month) => sum + month.reports, 0);
  return `<div class="summary">
<nav class="card figures" aria-label="Totals">
${figure(reports, "report", "reports", "all")}
${figure(bugs.length, "bug", "distinct bugs", "all")}
${figure(under("open"), "open bug", "open bugs", "open")}
${figure(under("regression"), "possible regression", "possible regressions", "regression")}
${figure(closable.length, "could be closed", "could be closed", "closable", "closable")}
${figure(uncounted.length, "not counted", "not counted", "all", "uncounted")}
</nav>
<section class="card chart" id="chart">
<div class="heading"><h2>Reports by month</h2>
<p class="legend"><span class="first">New that month</span> <span class="repeat">Known bug</span></p></div>
<div class="plot">${renderChart(months)}</div>
</section>
</div>`;
}

function tools({ months }: Overview): string {
  const filters = Object.entries(FILTERS).map(
    ([value, label]) => `<label><input type="radio" name="show" value="${value}" autocomplete="off">${label}</label>`,
  );
  const options = months.flatMap(({ month, reports }) =>
    reports ? `<option value="${month}">${monthName(month)}</option>` : [],
  );
  return `<div class="tools" role="search">
<input type="search" id="search" aria-label="Search" aria-keyshortcuts="/" autocomplete="off" spellcheck="false"
 placeholder="Search by message, frame, title, issue or version">
<div id="filters" role="radiogroup" aria-label="Bugs to show">${filters.join("")}</div>
<select id="month" aria-label="Month" autocomplete="off"><option value="">Any month</option>${options.reverse().join("")}</select>
<select id="sort" aria-label="Order" autocomplete="off"><option value="reports">Most reports</option>
<option value="recent">Most in ${RECENT_DAYS} days</option><option value="latest">Latest report</option></select>
</div>`;
}

function lists({ uncounted }: Overview): string {
  const list = (id: string, name: string, heading: string, note = ""): string => `<section class="card" id="${id}">
<div class="heading"><h2>${heading}</h2><p id="${name}-count" role="status"></p></div>${note}
<div id="${name}-list"></div>
</section>`;
  const lost = '<p class="note" id="lost" role="alert" hidden>The bug that the address names is not on this page.</p>';
  return `<noscript><p class="card notice">The lists need JavaScript. <code>inquest db list</code> prints the same bugs.</p></noscript>
<div class="lists">
${list("bugs", "bug", "Bugs", lost)}
<div class="side">
${list("closable", "closable", "Open issues that could be closed")}
${list("uncounted", "uncounted", "Not counted", `<p class="note">${uncountedSentence(uncounted)}</p>`)}
</div>
</div>`;
}

function content(overview: Overview, script: string): string {
  const data = toPageData(overview);
  // With no "<", nothing can end the element or open a comment in it.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return `${summary(overview, data)}${tools(overview)}${lists(overview)}
<script type="application/json" id="data">${json}</script>
<script>${script}</script>`;
}
