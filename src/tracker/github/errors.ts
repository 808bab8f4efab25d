import * as z from "zod";
import { GitHubError, RateLimitError, RefusedError } from "../errors.ts";

export type ResponseHeaders = Record<string, string | number | undefined>;

/** GitHub's advice for a limit that names no time is to wait at least a minute. */
const DEFAULT_WAIT_MS = 60_000;
/** The reset time is in whole seconds, so the limit can outlast it by up to one. */
const RESET_MARGIN_MS = 1000;

// You have exceeded a secondary rate limit and have been temporarily blocked from content creation.
const RATE_LIMITED = /rate limit|abuse detection|submitted too quickly/i;
// Unable to create comment because issue is locked.
const LOCKED = /\blocked\b/i;
// Repository was archived so is read-only.
const ARCHIVED = /\barchived\b/i;
// This installation has been suspended
const SUSPENDED = /\bsuspended\b/i;
// GitHub answered GET /repos/o/r/issues/2 with 502: Server Error
const OUTAGE = /^GitHub (?:did not answer |answered \S+ \S+ with (?:408|5\d\d))/;

/** Read by shape, because several copies of Octokit's error class are installed. */
const octokitErrorShape = z.object({
  message: z.string().catch("unknown error"),
  request: z.object({ url: z.string() }).optional().catch(undefined),
  response: z
    .object({ status: z.number(), headers: z.record(z.string(), z.union([z.string(), z.number()]).optional()) })
    .optional()
    .catch(undefined),
});

/** Turns what Octokit threw for `what` (such as "GET /user") into one of the project's own errors. */
export function translateError(error: unknown, what: string, now: number): Error {
  const { message, request, response } = octokitErrorShape.safeParse(error).data ?? { message: String(error) };
  if (!response) return new GitHubError(null, `GitHub did not answer ${what}: ${message}`);

  const { status, headers } = response;
  const isLimit =
    status === 429 ||
    (status === 403 && (headers["retry-after"] !== undefined || isUsedUp(headers))) ||
    ((status === 403 || status === 422) && RATE_LIMITED.test(message));
  if (isLimit) return rateLimitError(headers, now);

  // An outage page is HTML, and can be long.
  const summary = `GitHub answered ${what} with ${status}: ${message.split("\n", 1)[0]?.slice(0, 200)}`;
  const isForToken = request?.url.endsWith("/access_tokens") ?? false;
  if ((status === 404 && isForToken) || (status === 403 && SUSPENDED.test(message))) {
    return uninstalledError();
  }
  if (status === 404 || status === 410 || status === 451) return new RefusedError("gone", summary);
  if (status === 403 && ARCHIVED.test(message)) return new RefusedError("archived", summary);
  if ((status === 403 || status === 422) && LOCKED.test(message)) return new RefusedError("locked", summary);
  return new GitHubError(status, summary);
}

export function rateLimitError(headers: ResponseHeaders, now: number): RateLimitError {
  // The wait is measured on GitHub's clock where it shows, since ours may be off.
  const sentAt = Date.parse(String(headers.date)) || now;
  const retryAfter = headers["retry-after"];
  const reset = Number(headers["x-ratelimit-reset"]) * 1000;
  let waitMs = Number.NaN;
  if (retryAfter !== undefined) {
    waitMs = Number.isNaN(Number(retryAfter)) ? Date.parse(String(retryAfter)) - sentAt : Number(retryAfter) * 1000;
  } else if (isUsedUp(headers) || headers["x-ratelimit-remaining"] === undefined) {
    // Every answer names the hourly reset, but it says nothing about a secondary limit.
    waitMs = reset - sentAt + RESET_MARGIN_MS;
  }
  return new RateLimitError(
    Number.isNaN(waitMs) ? DEFAULT_WAIT_MS : Math.max(waitMs, RESET_MARGIN_MS),
    !isUsedUp(headers),
  );
}

export function uninstalledError(): RefusedError {
  return new RefusedError("uninstalled", "The app's installation was removed or suspended");
}

export function isGone(error: unknown): boolean {
  return error instanceof RefusedError && error.why === "gone";
}

/** Whether GitHub or the way to it is down, so that the same request may soon succeed. */
export function isOutage(error: unknown): boolean {
  return error instanceof GitHubError && (error.status === null || error.status === 408 || error.status >= 500);
}

/** The same for a failed job, of which only the message is kept. */
export function tellsOfOutage(message: string): boolean {
  return OUTAGE.test(message);
}

/** Whether the credentials are not accepted, or not enough. */
export function isForbidden(error: unknown): boolean {
  return error instanceof GitHubError && (error.status === 401 || error.status === 403);
}

/** The answer, or null if it fails in one of the ways that the caller expects. */
export async function nullIf<Value>(
  pending: Promise<Value>,
  ...expected: ((error: unknown) => boolean)[]
): Promise<Value | null> {
  try {
    return await pending;
  } catch (error) {
    if (expected.some((matches) => matches(error))) return null;
    throw error;
  }
}

function isUsedUp(headers: ResponseHeaders): boolean {
  return String(headers["x-ratelimit-remaining"]) === "0";
}
