import { describeError } from "../../jobs/log.ts";
import { type Sqs, SqsQueue } from "../../queue/sqs.ts";
import { stackVariable } from "./environment.ts";
import { type BatchResponse, batchResponse, type Runtime, type SqsRecord, sqsEventSchema } from "./runtime.ts";

/** Reads the delay queue, and hands the jobs that are due to the workers. */
export function createTimerHandler(runtime: Runtime & { sqs: Sqs }): (event: unknown) => Promise<BatchResponse> {
  const { sqs, env, now, log } = runtime;
  const jobsUrl = stackVariable(env, "INQUEST_JOBS_QUEUE");
  const queue = new SqsQueue({ sqs, jobsUrl, delaysUrl: stackVariable(env, "INQUEST_DELAYS_QUEUE"), now });

  return async (event) => {
    const failed: SqsRecord[] = [];
    const forward = (record: SqsRecord): Promise<void> =>
      queue.forward(record.body, record.messageId).catch((error: unknown) => {
        log.warn({ messageId: record.messageId, error: describeError(error) }, "Could not forward a delayed job");
        failed.push(record);
      });
    await Promise.all(sqsEventSchema.parse(event).Records.map(forward));
    return batchResponse(failed);
  };
}
