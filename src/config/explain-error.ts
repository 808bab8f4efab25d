const REMEDIES: Record<string, (subject: string) => string> = {
  ENOENT: (path) => `${path} does not exist: check the path.`,
  EISDIR: (path) => `${path} is a directory: name a file.`,
  ENOTDIR: (path) => `${path} has a file where a directory should be: check the path.`,
  EACCES: (path) => `${path} may not be opened by this user: check its permissions.`,
  EPERM: (path) => `${path} may not be changed by this user: check its owner and attributes.`,
  EROFS: (path) => `${path} is on a read-only disk: choose another place.`,
  ENOSPC: () => "The disk is full: free some space and run the command again.",
  EADDRINUSE: () => "That port is in use: set PORT to a free one.",
  ENOTFOUND: (host) => `${host} could not be found: check the network and GHE_HOST.`,
  EAI_AGAIN: (host) => `${host} could not be found: check the network and GHE_HOST.`,
  ECONNREFUSED: (host) => `${host} refused the connection: check that it is up, and that its address is right.`,
};

/** One line on what went wrong and what to do about it. Never a stack trace. */
export function explain(error: unknown): string {
  for (let cause = error; isObject(cause); cause = cause.cause) {
    const remedy = typeof cause.code === "string" ? REMEDIES[cause.code] : undefined;
    if (remedy) return remedy(String(cause.path ?? cause.hostname ?? cause.address ?? "The input"));
  }
  if (!isObject(error)) return String(error);
  const message = String(error.message || error.name).split("\n")[0] ?? "";
  // Matched by name, so that this file loads nothing.
  if (error.name === "RateLimitError") return `${message}: wait, or set GITHUB_TOKEN for a higher limit.`;
  return message;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
