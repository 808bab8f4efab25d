import pRetry from "p-retry";
import { describeError, type Log } from "../../jobs/log.ts";
import { GitError, isRefusal } from "../../store/git-error.ts";
import { isOutage } from "../../tracker/github/errors.ts";

const RETRIES = 3;

/** Does work that is safe to repeat, and repeats it after a fault that may pass. */
export type Retry = <Value>(work: () => Promise<Value>) => Promise<Value>;

/** Each pause is twice the last. */
export function createRetry(firstPauseMs: number, log: Log): Retry {
  return (work) =>
    pRetry(work, {
      retries: RETRIES,
      minTimeout: firstPauseMs,
      shouldRetry({ error, attemptNumber }) {
        // Git has too many words for a passing fault to list them, so only a refusal is final.
        const mayPass = error instanceof GitError ? !isRefusal(error) : isOutage(error);
        if (mayPass) log.warn({ attempt: attemptNumber, error: describeError(error) }, "Trying again");
        return mayPass;
      },
    });
}
