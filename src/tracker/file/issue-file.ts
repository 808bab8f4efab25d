import * as z from "zod";
import { commentShape, describeMismatch, issueShape, timeShape, toComment, toIssue } from "../github/shapes.ts";
import { latestTime } from "../time.ts";
import type { Thread } from "../tracker.ts";
import { GH_MOST_COMMENTS, isFields, isFromGh, toRestIssue, unwrapPage } from "./gh.ts";
import { type JsonProblem, readJsonValues } from "./json-values.ts";

export type { Thread };

/** What a file leaves out of an issue, or may have left out. */
export type Gap = "body" | "state" | "comments" | "later-comments";

export interface FileThread extends Thread {
  gaps: Gap[];
}

const STATES = ["open", "closed"];
const REQUIRED_FIELDS = { number: "`number`", title: "`title`", created_at: "`created_at` or `createdAt`" };

/** Made-up comment ids start far above GitHub's own, and stay below 2^53. */
const FIRST_MADE_UP_ID = 1e15;
const IDS_PER_ISSUE = 100_000;

const threadShape = issueShape.extend({
  comments_data: z.array(commentShape.extend({ id: z.number().nullish(), created_at: timeShape.nullish() })).nullish(),
});

/**
 * Streams a file of issues as GitHub's REST API or `gh` writes them, leaving out pull requests. An issue that cannot be
 * read is reported in its place, and the rest follows. A file that cannot be opened throws.
 */
export async function* readIssueFile(path: string): AsyncIterable<FileThread | JsonProblem> {
  for await (const entry of await readJsonValues(path)) {
    if ("problem" in entry) {
      const { text: _, ...problem } = entry;
      yield problem;
      continue;
    }
    for (const value of unwrapPage(entry.json)) {
      const read = readIssue(value);
      if (read && "problem" in read)
        yield "line" in entry ? { line: entry.line, ...read } : { item: entry.item, ...read };
      else if (read) yield read;
    }
  }
}

function readIssue(json: unknown): FileThread | { problem: string } | null {
  if (!isFields(json)) return { problem: "not an issue" };
  const isGh = isFromGh(json);
  const fields = isGh ? toRestIssue(json) : json;
  const parsed = threadShape.safeParse(fields);
  if (!parsed.success) {
    const missing = Object.entries(REQUIRED_FIELDS).flatMap(([key, name]) => (key in fields ? [] : name));
    return { problem: missing.length > 0 ? `it has no ${missing.join(", and no ")}` : describeMismatch(parsed.error) };
  }
  const raw = parsed.data;
  if (raw.pull_request) return null;

  const isStateKnown = STATES.includes(raw.state?.toLowerCase() ?? "");
  const { issue, comments } = toThread(isStateKnown || !raw.state ? raw : { ...raw, state: null });
  const held = comments.length;
  const gaps: Gap[] = [];
  if (raw.body === undefined) gaps.push("body");
  if (raw.state ? !isStateKnown : isGh && !("closedAt" in json) && !("closed" in json)) gaps.push("state");
  if (held < raw.comments || (isGh && fields.comments === undefined && !raw.comments_data)) gaps.push("comments");
  else if (isGh && held === GH_MOST_COMMENTS && raw.comments === 0) gaps.push("later-comments");
  return { issue, comments, gaps };
}

function toThread(raw: z.output<typeof threadShape>): Thread {
  const issue = toIssue(raw);
  let previousTime = issue.createdAt;
  const comments = (raw.comments_data ?? [])
    .map((comment) => {
      previousTime = comment.created_at ?? previousTime;
      return { ...comment, created_at: previousTime };
    })
    .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at))
    .map((comment, index) => {
      // Derived from the issue's number and not the line's, so that a longer export gives the same ids.
      const id = comment.id ?? FIRST_MADE_UP_ID + issue.number * IDS_PER_ISSUE + index;
      return toComment({ ...comment, id }, issue.number);
    });
  const updatedAt = raw.updated_at ?? latestTime(issue.updatedAt, ...comments.map((comment) => comment.updatedAt));
  // An export may count comments that it leaves out, and they must not be taken for deleted.
  return { issue: { ...issue, updatedAt, commentCount: Math.max(issue.commentCount, comments.length) }, comments };
}
