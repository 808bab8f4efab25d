import { ProbotOctokit } from "probot";
import { REQUEST_TIMEOUT_MS } from "./client.ts";

type Options = NonNullable<ConstructorParameters<typeof ProbotOctokit>[0]>;

const ignore = (): void => {};

/**
 * Probot's client without its waiting, for Probot's `Octokit` option. The stock one sleeps until a rate limit resets,
 * spaces comments 3 s apart and repeats failed requests. Here all that is the queue's job, which survives a restart.
 */
export const InquestOctokit: typeof ProbotOctokit = ProbotOctokit.plugin((octokit) => {
  // Covers the requests that Octokit makes by itself, such as for a token.
  octokit.hook.before("request", (options) => {
    options.request = {
      ...options.request,
      signal: options.request?.signal ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    };
  });
}).defaults((options: Options) => {
  const warn = (message: string): unknown => options.log?.warn(message);
  // Probot logs every request's body at the debug level, and a body can quote a log.
  const log = { debug: ignore, info: ignore, warn, error: (message: string): unknown => options.log?.error(message) };
  return {
    ...options,
    log,
    request: { ...options.request, log },
    throttle: { enabled: false },
    retry: { enabled: false },
  };
});
