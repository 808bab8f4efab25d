import type { Comment, Page, PageRequest, Thread, Tracker } from "../tracker/tracker.ts";

/** Repeats a request after each rate limit. */
export type Retrying = <T>(request: () => Promise<T>) => Promise<T>;

/** Reads a whole tracker into memory, without its logs. */
export async function downloadThreads(
  tracker: Tracker,
  retrying: Retrying,
  onProgress: (phase: "issues" | "comments", done: number, expected: number | null) => void,
): Promise<Thread[]> {
  async function* walk<Item>(page: (request: PageRequest) => Promise<Page<Item>>): AsyncIterable<Item> {
    let cursor: string | null = null;
    do {
      const request: PageRequest = { since: null, cursor };
      const { items, next } = await retrying(() => page(request));
      yield* items;
      cursor = next;
    } while (cursor);
  }

  const threads = new Map<number, Thread>();
  const issueCount = await retrying(() => tracker.estimateIssueCount());
  for await (const issue of walk((request) => tracker.issuePage(request))) {
    threads.set(issue.number, { issue, comments: [] });
    onProgress("issues", threads.size, issueCount);
  }
  // One that is edited during the walk comes twice.
  const comments = new Map<number, Comment>();
  const commentCount = [...threads.values()].reduce((sum, { issue }) => sum + issue.commentCount, 0);
  for await (const comment of walk((request) => tracker.commentPage(request))) {
    comments.set(comment.id, comment);
    onProgress("comments", comments.size, commentCount);
  }
  for (const comment of [...comments.values()].sort((a, b) => a.id - b.id))
    threads.get(comment.issue)?.comments.push(comment);
  return [...threads.values()];
}
