import type { Job } from "../queue/job.ts";
import { code, count } from "../text/markdown.ts";
import type { RunReport } from "./workflow-run.ts";

/** GitHub drops a summary of over 1 MiB. */
const MOST_LINES = 200;

const OUTCOMES: Record<string, string> = {
  changed: "comment or labels brought up to date",
  unchanged: "nothing to change",
  "dry-run": "dry run: the comment is in the log",
  refused: "refused",
  "invalid-settings": "left alone, as `.github/inquest.yml` is invalid: the log says why",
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
export function runSummary({ done, failures, waiting, isImporting }: RunReport, issuesUrl: string): string {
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
        `- ${subject(job)} **failed**, and ${isGivenUp ? "was given up" : "a later run will try again"}: ${code(error)}`,
    ),
    ...[...outcomes].map(([about, outcome]) => `- ${about}: ${OUTCOMES[outcome] ?? outcome}`),
    ...done.flatMap(({ job, outcome }) =>
      job.kind === "digest" && DIGEST_OUTCOMES[outcome]
        ? `- ${job.burstIn ? "A burst" : "The weekly digest"}: ${DIGEST_OUTCOMES[outcome]}`
        : [],
    ),
  ];
  const paragraphs = [
    "## Inquest",
    lines.slice(0, MOST_LINES).join("\n") || "No issue needed a look.",
    lines.length > MOST_LINES && `The log has ${count(lines.length - MOST_LINES, "more line")}.`,
    isImporting && "History is still being imported. Later runs carry that on.",
    !isImporting && done.some(({ outcome }) => outcome === "imported") && "History is imported.",
    waiting.length > 0 && `Left for a later run: ${count(waiting.length, "job")}.`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
