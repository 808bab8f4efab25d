import { createHash } from "node:crypto";
import { escapeUTF8 } from "entities";
import type { BugStatus } from "../fixes/fix.ts";
import { count } from "../text/markdown.ts";
import { renderChart } from "./chart.ts";
import { CLOSABLE_GROUPS } from "./closable-groups.ts";
import type { Overview } from "./model.ts";
import type { PageData } from "./page/start.ts";
import { pageScript } from "./script.ts";
import { STYLES } from "./styles.ts";

const STATUS_FILTERS = {
  open: "Open",
  regression: "Regression",
  unreleased: "Unreleased",
  fixed: "Fixed",
  closed: "Closed",
} satisfies Record<BugStatus, string>;

/** One page that needs nothing else. Text from issues and logs is in it only as JSON, which the script shows as text. */
export function renderHtml(overview: Overview): string {
  const name = escapeUTF8(`${overview.repository.owner}/${overview.repository.name}`);
  const script = pageScript();
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(STYLES)}`,
    // For the empty icon, without which a browser asks the server for one.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const content =
    overview.bugs.length === 0
      ? emptyNotice(overview, name)
      : `${summary(overview)}${lists(overview)}
<script type="application/json" id="data">${embed(overview)}</script>
<script>${script}</script>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<link rel="icon" href="data:,">
<title>Crashes in ${name}</title>
<style>${STYLES}</style>
</head>
<body>
<header>
<h1><span>Crashes in</span> ${name}</h1>
<p>Inquest · ${count(overview.issueCount, "issue")} on record · ${escapeUTF8(overview.generatedAt.slice(0, 10))}</p>
</header>
<main>${content}</main>
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function emptyNotice({ issueCount }: Overview, name: string): string {
  const [heading, advice] =
    issueCount === 0
      ? ["No issues on record yet", "Import the repository's history, then make this page again:"]
      : [
          "No crashes on record",
          "No issue on record shows a Go stack trace. To read the latest issues and their logs:",
        ];
  return `<section class="card notice">
<h2>${heading}</h2>
<p>${advice}</p>
<pre>inquest backfill ${name}
inquest report ${name}</pre>
</section>`;
}

function summary({ bugs, months, closable }: Overview): string {
  const figure = (amount: number, label: string, target: string): string =>
    `<a href="#${target}"><b>${amount.toLocaleString("en-US")}</b> ${label}</a>`;
  const reports = months.reduce((sum, month) => sum + month.reports, 0);
  const regressions = bugs.filter(({ status }) => status === "regression").length;
  return `<div class="summary">
<nav class="card figures" aria-label="Totals">
${figure(reports, reports === 1 ? "crash report" : "crash reports", "chart")}
${figure(bugs.length, bugs.length === 1 ? "bug" : "distinct bugs", "bugs")}
${figure(regressions, regressions === 1 ? "possible regression" : "possible regressions", "bugs")}
${figure(closable.length, "could be closed", "closable")}
</nav>
<section class="card chart" id="chart">
<div class="heading"><h2>Crash reports by month</h2>
<p class="legend"><span class="first">New bug</span> <span class="repeat">Known bug</span></p></div>
<div class="plot">${renderChart(months)}</div>
</section>
</div>`;
}

function lists({ bugs }: Overview): string {
  const filter = (value: string, label: string): string =>
    `<label><input type="radio" name="status" value="${value}" autocomplete="off"${value ? "" : " checked"}>${label}</label>`;
  const present = Object.entries(STATUS_FILTERS).filter(([status]) => bugs.some((bug) => bug.status === status));
  return `<div class="tools" role="search">
<input type="search" id="search" aria-label="Search" aria-keyshortcuts="/" autocomplete="off" spellcheck="false"
 placeholder="Search by message, function, title, #number, version or signature">
<div id="statuses" role="radiogroup" aria-label="Status">${filter("", "All")}${present.map((each) => filter(...each)).join("")}</div>
</div>
<noscript><p class="card notice">The lists need JavaScript. <code>inquest db list</code> prints the same bugs.</p></noscript>
<div class="lists">
<section class="card" id="bugs">
<div class="heading"><h2>Bugs, by number of reports</h2><p id="bug-count" role="status"></p></div>
<div id="bug-list"></div>
</section>
<section class="card" id="closable">
<div class="heading"><h2>Open issues that could be closed</h2><p id="closable-count" role="status"></p></div>
<div id="closable-list"></div>
</section>
</div>`;
}

function embed({ issuesUrl, bugs, closable }: Overview): string {
  const data: PageData = {
    issuesUrl,
    // The page aligns the columns itself, so the padding would only make it larger.
    bugs: bugs.map((bug) => ({ ...bug, stack: bug.stack.map((row) => row.replace(/ {2,}/, "\t")) })),
    closable,
    groups: CLOSABLE_GROUPS,
  };
  // With no "<", nothing can end the element or open a comment in it.
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}
