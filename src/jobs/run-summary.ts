import type { SettingsProblem } from "../config/settings-file.ts";
import type { Job } from "../queue/job.ts";
import { code, count } from "../text/markdown.ts";
import { tellsOfOutage } from "../tracker/github/errors.ts";
import type { RunReport } from "./workflow-run.ts";

/** GitHub drops a summary of over 1 MiB. */
const MOST_LINES = 200;
const LONGEST_CAUSE = 1000;

const HEADING = "## Inquest";
const RATE_LIMITED = "GitHub's rate limit is used up. A later run will catch up.";

export const RATE_LIMITED_SUMMARY = `${HEADING}\n\n${RATE_LIMITED}\n`;

// GitHub answered POST /repos/o/r/issues/2/comments with 403: Resource not accessible by integration
const REFUSED = /^GitHub answered \S+ \S+\/issues\b\S* with 403: Resource not accessible/;

const OUTCOMES: Record<string, string> = {
  changed: "comment or labels brought up to date",
  unchanged: "nothing to change",
  "dry-run": "dry run: the comment is in the log",
  refused: "refused",
  "invalid-settings": "left alone, as `.github/inquest.yml` is invalid",
  "before-installation": "recorded; it is older than the workflow, so it gets a comment only on `/triage`",
  "nothing-new": "nothing new to say",
  skipped: "skipped by the settings",
  closed: "recorded; it is closed",
  locked: "recorded; it is locked",
  missing: "not shown by GitHub yet",
  gone: "deleted or transferred",
  held: "waited for the import",
  accepted: "accepted",
  answered: "answered",
};

const DIGEST_OUTCOMES: Record<string, string> = {
  posted: "posted",
  "dry-run": "dry run: the comment is in the log",
  "digest-issue-missing": "**not posted**, as `digestIssue` names no issue",
  "digest-issue-locked": "**not posted**, as its issue is locked",
  refused: "**not posted**, as GitHub refused it",
};

/** A run's summary, in Markdown. It holds no text from an issue. `issuesUrl` ends in `/issues`. */
export function runSummary(report: RunReport, issuesUrl: string, problems: SettingsProblem[] = []): string {
  const { done, failures, isDryRun } = report;
  const subject = (job: Job): string =>
    "issue" in job
      ? `${job.kind === "command" ? "A command on " : ""}[#${job.issue}](${issuesUrl}/${job.issue})`
      : `The ${job.kind} job`;
  const outcomes = new Map<string, string>();
  for (const { job, outcome } of done) {
    const isNews = outcome !== "unchanged" || outcomes.get(subject(job)) !== "changed";
    if ((job.kind === "triage" || job.kind === "command") && isNews) outcomes.set(subject(job), outcome);
  }
  const lines = [
    ...failures.map(
      ({ job, error, isGivenUp }) =>
        `- ${subject(job)} **failed**, and ${isGivenUp || isDryRun ? "was given up" : "a later run will try again"}: ${code(error)}`,
    ),
    ...[...outcomes].map(([about, outcome]) => `- ${about}: ${OUTCOMES[outcome] ?? outcome}`),
    ...done.flatMap(({ job, outcome }) =>
      job.kind === "digest" && DIGEST_OUTCOMES[outcome]
        ? `- ${job.burstIn ? "A burst" : "The weekly digest"}: ${DIGEST_OUTCOMES[outcome]}`
        : [],
    ),
  ];
  const paragraphs = [
    HEADING,
    problems.length > 0 && "**The settings are invalid.** Issues are answered once they are mended.",
    problems
      .slice(0, MOST_LINES)
      .map(({ line, message }) => `- ${line ? `Line ${line}: ` : ""}${code(message)}`)
      .join("\n"),
    lines.slice(0, MOST_LINES).join("\n") || "No issue needed a look.",
    lines.length > MOST_LINES && `The log has ${count(lines.length - MOST_LINES, "more line")}.`,
    failures.some(({ error }) => REFUSED.test(error)) && "The token was refused: give the workflow `issues: write`.",
    failures.some(({ error }) => tellsOfOutage(error)) && "There was an outage of GitHub or of the network.",
    report.isRateLimited && RATE_LIMITED,
    ...(isDryRun ? ["This was a dry run, so nothing was written or saved."] : whatIsLeft(report)),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** The summary of a run that could not go on. */
export function failureSummary(cause: string): string {
  return `${HEADING}\n\n**The run failed:** ${code(cause, LONGEST_CAUSE)}\n`;
}

function whatIsLeft({ done, waiting, isImporting }: RunReport): (string | false)[] {
  return [
    isImporting && "History is still being imported. Later runs carry that on.",
    !isImporting && done.some(({ outcome }) => outcome === "imported") && "History is imported.",
    waiting.length > 0 && `Left for a later run: ${count(waiting.length, "job")}.`,
  ];
}
