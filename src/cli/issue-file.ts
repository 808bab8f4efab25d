import { stat } from "node:fs/promises";
import { ReadError } from "../logs/file.ts";
import { readIssueFile } from "../tracker/file/issue-file.ts";
import { readLines } from "../tracker/file/lines.ts";
import type { Thread } from "../tracker/tracker.ts";
import { note, printable } from "./output/terminal.ts";

const MOST_PROBLEMS_SHOWN = 50;

/** For the progress bar. Null for a pipe, which can be read only once, and for a file that is cut off. */
export async function countLines(path: string): Promise<number | null> {
  if (path === "-" || !(await stat(path)).isFile()) return null;
  let count = 0;
  try {
    for await (const _ of readLines(path)) count += 1;
    return count;
  } catch (error) {
    if (error instanceof ReadError) return null;
    throw error;
  }
}

/** The threads of a file of issues. A bad line is reported by its number and passed over. */
export async function* threadsIn(path: string): AsyncIterable<Thread> {
  let [threads, problems] = [0, 0];
  for await (const item of readIssueFile(path)) {
    if ("problem" in item) {
      problems += 1;
      if (problems <= MOST_PROBLEMS_SHOWN) note(`${path}: line ${item.line} was skipped: ${printable(item.problem)}`);
    } else {
      threads += 1;
      yield item;
    }
  }
  if (problems > MOST_PROBLEMS_SHOWN) note(`${path}: ${problems - MOST_PROBLEMS_SHOWN} more lines were skipped.`);
  if (problems > 0 && threads === 0) {
    throw new Error(
      `${path} holds no issue: it needs one JSON object a line, with number, title, body and created_at.`,
    );
  }
}
