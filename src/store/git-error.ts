/**
 * Why git failed: the token is not allowed, the server has a rule against the push, the server or the way to it is
 * down, or something that only git's own words tell.
 */
export type GitFault = "refused" | "declined" | "outage" | "unknown";

// fatal: unable to access 'https://github.com/o/r.git/': The requested URL returned error: 403
// fatal: could not read Username for 'https://github.com': terminal prompts disabled
// fatal: repository 'https://github.com/o/r.git/' not found
const REFUSED =
  /(?:returned error:|; HTTP) 40[134]\b|could not read Username|Authentication failed|repository '[^']*' not found|not appear to be a git repository/;
// ! [remote rejected] 8ab686e -> refs/inquest/database (pre-receive hook declined)
const DECLINED = /\[remote rejected\].*\b(?:declined|deny)/;
// error: RPC failed; HTTP 502 curl 22 The requested URL returned error: 502
// fatal: unable to access 'https://github.com/o/r.git/': Recv failure: Connection reset by peer
const OUTAGE =
  /(?:returned error:|; HTTP) (?:5\d\d|408|429)\b|Internal Server Error|Could not resolve|Failed to connect|Connection reset|Empty reply|timed out|too slow|hung up|early EOF|unexpected disconnect/i;

export class GitError extends Error {
  override readonly name = "GitError";
  readonly fault: GitFault;

  constructor(fault: GitFault, message: string) {
    super(message);
    this.fault = fault;
  }
}

/** Git's exit status is the same for all of them, so this goes by what it printed. */
export function toGitError(printed: string): GitError {
  const message = printed.replaceAll("\r", " ").replaceAll("\n", " ");
  if (REFUSED.test(message)) return new GitError("refused", message);
  if (DECLINED.test(message)) return new GitError("declined", message);
  return new GitError(OUTAGE.test(message) ? "outage" : "unknown", message);
}

export function isRefusal(error: unknown): boolean {
  return error instanceof GitError && (error.fault === "refused" || error.fault === "declined");
}
