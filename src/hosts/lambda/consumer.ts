import { ChangeMessageVisibilityCommand } from "@aws-sdk/client-sqs";
import { describeError } from "../../jobs/log.ts";
import { jobSchema } from "../../queue/job.ts";
import type { JobRunner } from "../../queue/queue.ts";
import { decode } from "../../queue/saved-job.ts";
import type { Sqs, SqsQueue } from "../../queue/sqs.ts";
import {
  type BatchResponse,
  batchResponse,
  type Context,
  type Runtime,
  type SqsRecord,
  sqsEventSchema,
} from "./runtime.ts";

/** The pause after each failed attempt. The queue's `maxReceiveCount` is one more than there are pauses. */
export const RETRY_SECONDS = [5, 30, 120, 600, 1800];
/** How long a message stays hidden after Lambda would have stopped its worker. */
const LEASE_MARGIN_SECONDS = 30;

export interface ConsumerOptions extends Pick<Runtime, "log"> {
  sqs: Sqs;
  jobsUrl: string;
  queue: SqsQueue;
  run: JobRunner;
}

export type SqsHandler = (event: unknown, context: Context) => Promise<BatchResponse>;

/** Runs a batch of the FIFO queue in order. A failed job keeps back the rest of its own group, and nothing else. */
export function createConsumer({ sqs, jobsUrl, queue, run, log }: ConsumerOptions): SqsHandler {
  /** Sets when SQS delivers a message again. If this fails, the queue's longer visibility timeout applies. */
  async function hide({ receiptHandle, messageId }: SqsRecord, seconds: number): Promise<void> {
    const change = { QueueUrl: jobsUrl, ReceiptHandle: receiptHandle, VisibilityTimeout: seconds };
    try {
      await sqs.send(new ChangeMessageVisibilityCommand(change));
    } catch (error) {
      log.warn({ messageId, error: describeError(error) }, "Could not set when a message comes back");
    }
  }

  /** Returns null if the message is dealt with, and otherwise the seconds until it should come back. */
  async function attempt({ body, messageId, attributes }: SqsRecord): Promise<number | null> {
    const job = decode(jobSchema, Buffer.from(body));
    try {
      // It is retried like any failure: during an upgrade it may be a new kind of job, which the next worker knows.
      if (!job) throw new Error("The message is not a job that this version knows");
      const outcome = await run(job);
      if (outcome.status === "wait") await queue.postpone(job, messageId, outcome.delayMs);
      return null;
    } catch (error) {
      const fields = {
        job: job?.id,
        messageId,
        attempt: attributes.ApproximateReceiveCount,
        error: describeError(error),
      };
      const seconds = RETRY_SECONDS[fields.attempt - 1];
      if (seconds === undefined) log.error(fields, "A job became a dead letter");
      else log.warn({ ...fields, delayMs: seconds * 1000 }, "A job will be retried");
      return seconds ?? 0;
    }
  }

  return async (event, context) => {
    const { Records } = sqsEventSchema.parse(event);
    // The visibility timeout is long, to allow for throttling. Shortening it brings a dead worker's jobs back sooner.
    const leaseSeconds = Math.ceil(context.getRemainingTimeInMillis() / 1000) + LEASE_MARGIN_SECONDS;
    await Promise.all(Records.map((record) => hide(record, leaseSeconds)));

    const pauses = new Map<string | undefined, number>();
    const failed: { record: SqsRecord; seconds: number }[] = [];
    for (const record of Records) {
      const group = record.attributes.MessageGroupId;
      const seconds = pauses.get(group) ?? (await attempt(record));
      if (seconds === null) continue;
      pauses.set(group, seconds);
      failed.push({ record, seconds });
    }
    await Promise.all(failed.map(({ record, seconds }) => hide(record, seconds)));
    return batchResponse(failed.map(({ record }) => record));
  };
}
