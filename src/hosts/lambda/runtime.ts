import * as z from "zod";
import type { Environment } from "../../config/host.ts";
import type { Log } from "../../jobs/log.ts";

/** What every handler is given. */
export interface Runtime {
  env: Environment;
  now: () => number;
  log: Log;
}

/** The part of Lambda's context that the handlers use. */
export interface Context {
  getRemainingTimeInMillis(): number;
}

const sqsRecordSchema = z.object({
  messageId: z.string(),
  receiptHandle: z.string(),
  body: z.string(),
  attributes: z.object({ ApproximateReceiveCount: z.coerce.number(), MessageGroupId: z.string().optional() }),
});

export const sqsEventSchema = z.object({ Records: z.array(sqsRecordSchema) });

export type SqsRecord = z.infer<typeof sqsRecordSchema>;

/** Lambda deletes every message of the batch but those named here. */
export interface BatchResponse {
  batchItemFailures: { itemIdentifier: string }[];
}

export function batchResponse(failed: SqsRecord[]): BatchResponse {
  return { batchItemFailures: failed.map(({ messageId }) => ({ itemIdentifier: messageId })) };
}
