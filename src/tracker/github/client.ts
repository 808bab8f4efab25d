import type { Octokit } from "@octokit/rest";
import type * as z from "zod";
import { decodeText } from "../../text/decode.ts";
import { GitHubError } from "../errors.ts";
import { toTime } from "../time.ts";
import type { Tracker } from "../tracker.ts";
import { type ResponseHeaders, translateError } from "./errors.ts";
import { describeMismatch } from "./shapes.ts";

export const REQUEST_TIMEOUT_MS = 30_000;

// <https://api.github.com/repositories/17728164/issues?page=2>; rel="next"
const NEXT_LINK = /<(?<url>[^<>]{1,4096})>; ?rel="next"/;

export type OctokitRequest = Octokit["request"];

export interface Call {
  method?: "GET" | "POST" | "PATCH" | "DELETE";
  /** A path below the API's root with its query, or a whole URL on the API's origin. */
  url: string;
  body?: object;
  accept?: string;
  /** With "manual", a redirect is returned as the answer. */
  redirect?: "follow" | "manual";
}

export interface ClientOptions {
  /** Milliseconds since the epoch. Used only when GitHub's answer has no date. */
  now?: () => number;
  timeoutMs?: number;
  /** Called after a 401. It may throw a better explanation. */
  onUnauthorized?: () => Promise<void>;
}

/** A response from GitHub, with its whole body read. */
export class Answer {
  readonly status: number;
  readonly headers: ResponseHeaders;
  readonly text: string;
  readonly #what: string;

  constructor(what: string, status: number, headers: ResponseHeaders, text: string) {
    this.#what = what;
    this.status = status;
    this.headers = headers;
    this.text = text;
  }

  get nextPage(): string | null {
    return NEXT_LINK.exec(String(this.headers.link ?? ""))?.groups?.url ?? null;
  }

  /** Undefined if the answer is not JSON. */
  get json(): unknown {
    try {
      return JSON.parse(this.text);
    } catch {
      return undefined;
    }
  }

  as<Shape extends z.ZodType>(shape: Shape): z.output<Shape> {
    const parsed = shape.safeParse(this.json);
    if (parsed.success) return parsed.data;
    throw new GitHubError(null, `GitHub's answer to ${this.#what} makes no sense: ${describeMismatch(parsed.error)}`);
  }
}

/** The one way to GitHub's API: each call is sent once, has a deadline, and fails with the project's own errors. */
export class GitHubClient {
  readonly baseUrl: string;
  readonly now: () => number;
  readonly #request: OctokitRequest;
  readonly #options: ClientOptions;
  #quota: ReturnType<Tracker["quota"]> = null;

  constructor(request: OctokitRequest, options: ClientOptions = {}) {
    this.#request = request;
    this.#options = options;
    this.baseUrl = request.endpoint.DEFAULTS.baseUrl;
    this.now = options.now ?? Date.now;
  }

  get quota(): ReturnType<Tracker["quota"]> {
    return this.#quota;
  }

  async send(call: Call): Promise<Answer> {
    const { method = "GET", url, body, accept, redirect = "follow" } = call;
    // A Link header or a stored cursor must not be able to send the token elsewhere.
    if (!url.startsWith("/") && !(URL.canParse(url) && new URL(url).origin === new URL(this.baseUrl).origin)) {
      throw new GitHubError(null, "GitHub named a next page that is not on its API's host");
    }
    const what = `${method} ${url.split("?", 1)[0]}`;
    try {
      const response = await this.#request({
        method,
        url,
        ...(body && { data: body }),
        ...(accept && { headers: { accept } }),
        request: {
          redirect,
          // Probot's retry plugin would repeat a POST that GitHub has already carried out.
          retries: 0,
          // Octokit takes a body that breaks off for an empty one, and an empty settings file is valid.
          parseSuccessResponseBody: false,
          signal: AbortSignal.timeout(this.#options.timeoutMs ?? REQUEST_TIMEOUT_MS),
        },
      });
      this.#noteQuota(response.headers);
      const bytes = new Uint8Array(await new Response(response.data).arrayBuffer());
      return new Answer(what, response.status, response.headers, decodeText(bytes));
    } catch (thrown) {
      this.#noteQuota((thrown as { response?: { headers?: ResponseHeaders } } | null)?.response?.headers ?? {});
      const error = translateError(thrown, what, this.now());
      if (error instanceof GitHubError && error.status === 401) await this.#options.onUnauthorized?.();
      throw error;
    }
  }

  #noteQuota(headers: ResponseHeaders): void {
    // Search and GraphQL have rate limits of their own.
    if ((headers["x-ratelimit-resource"] ?? "core") !== "core") return;
    const remaining = Number(headers["x-ratelimit-remaining"]);
    const limit = Number(headers["x-ratelimit-limit"]);
    const reset = Number(headers["x-ratelimit-reset"]);
    if (Number.isFinite(remaining + limit + reset)) this.#quota = { remaining, limit, resetsAt: toTime(reset * 1000) };
  }
}
