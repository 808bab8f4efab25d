import { z } from "zod";
import { ReadError } from "../../logs/file.ts";
import { commentShape, describeMismatch, issueShape, timeShape, toComment, toIssue } from "../github/shapes.ts";
import { latestTime } from "../time.ts";
import type { Thread } from "../tracker.ts";
import { readLines } from "./lines.ts";

export type { Thread };

export interface LineProblem {
  line: number;
  problem: string;
}

/** Made-up comment ids start far above GitHub's own, and stay below 2^53. */
const FIRST_MADE_UP_ID = 1e15;
const IDS_PER_ISSUE = 100_000;

const threadShape = issueShape.extend({
  comments_data: z.array(commentShape.extend({ id: z.number().nullish(), created_at: timeShape.nullish() })).nullish(),
});

/**
 * Streams a file with one GitHub REST issue object a line, plain or gzipped, leaving out pull requests. A line that
 * cannot be read is reported in its place, and the rest follows. A file that cannot be opened throws.
 */
export async function* readIssueFile(path: string): AsyncIterable<Thread | LineProblem> {
  let line = 0;
  try {
    for await (const text of readLines(path)) {
      line += 1;
      const entry = text.trim() === "" ? null : readEntry(text, line);
      if (entry) yield entry;
    }
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    yield { line: line + 1, problem: "the gzip data is cut off or damaged here" };
  }
}

function readEntry(text: string, line: number): Thread | LineProblem | null {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's own message quotes the line, which may hold a secret.
    return { line, problem: "not valid JSON" };
  }
  const parsed = threadShape.safeParse(json);
  if (!parsed.success) return { line, problem: describeMismatch(parsed.error) };
  return parsed.data.pull_request ? null : toThread(parsed.data);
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
