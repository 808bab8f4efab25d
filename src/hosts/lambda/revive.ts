import { DeleteMessageCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { type Sqs, SqsQueue } from "../../queue/sqs.ts";
import { stackVariable } from "./environment.ts";
import type { Context, Runtime } from "./runtime.ts";

/** The function stops when less than this is left of its time, which is enough to move one batch. */
const BATCH_MS = 20_000;

export interface Revival {
  revived: number;
  /** False if time ran out: invoke the function again. */
  isComplete: boolean;
}

/** Moves every dead letter back to the workers. It has no trigger: the operator invokes it. */
export function createReviveHandler(
  runtime: Runtime & { sqs: Sqs },
): (event: unknown, context: Context) => Promise<Revival> {
  const { sqs, env, now, log } = runtime;
  const QueueUrl = stackVariable(env, "INQUEST_DEAD_LETTERS_QUEUE");
  const queue = new SqsQueue({ sqs, jobsUrl: stackVariable(env, "INQUEST_JOBS_QUEUE"), delaysUrl: null, now });

  async function reviveBatch(): Promise<number> {
    const { Messages = [] } = await sqs.send(
      new ReceiveMessageCommand({
        QueueUrl,
        MaxNumberOfMessages: 10,
        // Without a wait, SQS may answer that a queue is empty when it is not.
        WaitTimeSeconds: 1,
        MessageSystemAttributeNames: ["MessageGroupId"],
      }),
    );
    for (const { Body = "", MessageId = "", ReceiptHandle, Attributes } of Messages) {
      await queue.revive(Body, Attributes?.MessageGroupId ?? MessageId, MessageId);
      await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    }
    return Messages.length;
  }

  return async (_event, context) => {
    const revival = { revived: 0, isComplete: false };
    while (!revival.isComplete && context.getRemainingTimeInMillis() > BATCH_MS) {
      const count = await reviveBatch();
      revival.revived += count;
      revival.isComplete = count === 0;
    }
    log.info(revival, "Revived dead letters");
    return revival;
  };
}
