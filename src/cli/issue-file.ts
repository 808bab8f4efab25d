import { stat } from "node:fs/promises";
import { count } from "../text/markdown.ts";
import { GH_MOST_COMMENTS } from "../tracker/file/gh.ts";
import { type FileThread, type Gap, readIssueFile } from "../tracker/file/issue-file.ts";
import { countJsonLines, describePlace } from "../tracker/file/json-values.ts";
import { note, ProblemNotes } from "./output/terminal.ts";

const GH_FIELDS = "number,title,body,author,createdAt,updatedAt,state,stateReason,closedAt,labels,milestone,comments";
const GH_COMMAND = `gh issue list --repo OWNER/NAME --state all --limit 100000 --json ${GH_FIELDS}`;

const GAP_NOTES: Record<Gap, (issues: string) => string> = {
  body: (issues) => `there is no \`body\` for ${issues}, so no log can be found there.`,
  state: (issues) => `\`state\` is neither "open" nor "closed" for ${issues}, so only a closing date counts.`,
  comments: (issues) => `comments are left out of ${issues}, and with them any duplicate marks and fixes.`,
  "later-comments": (issues) =>
    `${issues} reached the limit of ${GH_MOST_COMMENTS} comments that \`gh issue list\` writes, so later ones may be missing.`,
};

/** For the progress bar. Null for a pipe, which can be read only once, and where lines do not count issues. */
export async function countLines(path: string): Promise<number | null> {
  return path === "-" || !(await stat(path)).isFile() ? null : countJsonLines(path);
}

/** The threads of a file of issues. A bad one is reported by its place and passed over. */
export async function* threadsIn(path: string): AsyncIterable<FileThread> {
  const problems = new ProblemNotes(path);
  const gaps = new Map<Gap, number>();
  // Held back until a body is seen: a file with none would wipe the crashes from the records that it replaces.
  const waiting: FileThread[] = [];
  let hasBody = false;
  for await (const item of readIssueFile(path)) {
    if (!("problem" in item)) {
      for (const gap of item.gaps) gaps.set(gap, (gaps.get(gap) ?? 0) + 1);
      hasBody ||= !item.gaps.includes("body");
      waiting.push(item);
      if (hasBody) for (const thread of waiting.splice(0)) yield thread;
    } else if (item.isFatal) {
      note(`${path}: ${describePlace(item)}: ${item.problem}, so the rest of the file was not read.`);
      process.exitCode = 1;
    } else {
      problems.add(`${describePlace(item)} was skipped: ${item.problem}`);
    }
  }
  problems.end();
  if (waiting.length > 0) {
    throw new Error(`No issue in ${path} has a \`body\`, which is where logs are. This writes it: ${GH_COMMAND}`);
  }
  if (problems.count > 0 && !hasBody) {
    throw new Error(
      `${path} holds no issue: it needs JSON with number, title, body and created_at, or what this writes: ${GH_COMMAND}`,
    );
  }
  for (const [gap, issues] of gaps) note(`${path}: ${GAP_NOTES[gap](count(issues, "issue"))}`);
}
