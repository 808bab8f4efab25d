import { createLog } from "../../../jobs/log.ts";
import type { Runtime } from "../runtime.ts";

/** The real environment, clock and log. */
export const live: Runtime = { env: process.env, now: Date.now, log: createLog(process.env) };

/** The SDK waits for ever by default, and a stalled call must leave time for another within GitHub's 10 seconds. */
export const clientOptions = {
  requestHandler: { connectionTimeout: 1500, requestTimeout: 3000, throwOnRequestTimeout: true },
  // Otherwise the SQS client goes by the queue's URL, and ignores AWS_ENDPOINT_URL.
  useQueueUrlAsEndpoint: false,
};
