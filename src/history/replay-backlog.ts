import { analyzeText } from "../analysis/analyze.ts";
import { duplicateMarkIn } from "../fixes/comments/duplicate-marks.ts";
import { fixRemarksIn } from "../fixes/comments/fix-remarks.ts";
import { hasMaintainerAssociation } from "../tracker/association.ts";
import type { Comment, RepositoryName } from "../tracker/tracker.ts";

/** A thread with up to this many comments is brought up to date before every new issue. */
export const LONG_THREAD = 100;
/** A longer one waits for this share of its length in further comments and new issues. */
const WAIT_SHARE = 1 / 4;
/** Unless a comment has news, which a thread can have this many times. */
const MOST_NEWS = 32;

/**
 * The comments and changes of state in one thread that a replay has not recorded yet. Recording any of them takes as
 * long as the whole thread is, so a long thread's come in batches, which keeps a replay linear.
 */
export class Backlog {
  readonly #repository: RepositoryName;
  readonly #news = new Set<string>();
  #comments: Comment[] = [];
  #recorded = 0;
  #examined = 0;
  #issuesWaited = 0;
  #hasChangedState = false;

  constructor(repository: RepositoryName) {
    this.#repository = repository;
  }

  add(event: Comment | "state"): void {
    if (event === "state") this.#hasChangedState = true;
    else this.#comments.push(event);
  }

  /** Whether it must be recorded before the next issue is judged. Ask once for each new issue. */
  isDue(): boolean {
    this.#issuesWaited += 1;
    if (this.#hasChangedState || this.#recorded <= LONG_THREAD) return true;
    if (this.#comments.length + this.#issuesWaited >= this.#recorded * WAIT_SHARE) return true;
    const known = this.#news.size;
    if (known >= MOST_NEWS) return false;
    for (const comment of this.#comments.slice(this.#examined)) {
      for (const news of this.#newsIn(comment)) this.#news.add(news);
    }
    this.#examined = this.#comments.length;
    return this.#news.size > known;
  }

  take(): Comment[] {
    const comments = this.#comments;
    this.#recorded += comments.length;
    [this.#comments, this.#examined, this.#issuesWaited, this.#hasChangedState] = [[], 0, 0, false];
    return comments;
  }

  /** What could change another issue's match: a crash, and the project's word on a duplicate or a fix. */
  #newsIn(comment: Comment): string[] {
    const { body, author } = comment;
    const crashes = analyzeText(body).crashes.map(({ frames }) => frames.map((frame) => frame.function).join());
    if (!hasMaintainerAssociation(comment) && !author.isBot) return crashes;
    return [
      ...crashes,
      JSON.stringify([duplicateMarkIn(body, this.#repository), fixRemarksIn(body, this.#repository)]),
    ];
  }
}
