/** GitHub asks for a pause. Nothing was done, and the same request may be made again after `waitMs`. */
export class RateLimitError extends Error {
  override readonly name = "RateLimitError";
  readonly waitMs: number;
  /** Whether it limits bursts, and is not the hourly allowance. GitHub wants longer waits when such a limit recurs. */
  readonly isSecondary: boolean;

  constructor(waitMs: number, isSecondary = false) {
    super(`GitHub's rate limit is used up for the next ${Math.ceil(waitMs / 1000)} s`);
    this.waitMs = waitMs;
    this.isSecondary = isSecondary;
  }
}

/** GitHub refuses for a reason that trying again will not change. */
export class RefusedError extends Error {
  override readonly name = "RefusedError";
  readonly why: "locked" | "archived" | "gone" | "uninstalled";

  constructor(why: RefusedError["why"], message: string) {
    super(message);
    this.why = why;
  }
}

/** Any other failed request. It holds neither the request's body nor its headers, so it is safe to log. */
export class GitHubError extends Error {
  override readonly name = "GitHubError";
  /** Null when no usable answer came. */
  readonly status: number | null;

  constructor(status: number | null, message: string) {
    super(message);
    this.status = status;
  }
}
