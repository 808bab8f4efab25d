import { createHash } from "node:crypto";
import { SendMessageCommand, type SQSClient } from "@aws-sdk/client-sqs";
import * as z from "zod";
import { type Job, jobGroup } from "./job.ts";
import type { Queue } from "./queue.ts";
import { decode } from "./saved-job.ts";

export type Sqs = Pick<SQSClient, "send">;

export interface SqsQueueOptions {
  sqs: Sqs;
  /** The FIFO queue that workers read. */
  jobsUrl: string;
  /** The standard queue where jobs wait until they are due. Null for a sender that never delays one. */
  delaysUrl: string | null;
  now: () => number;
}

/** The most that SQS delays a message. A longer wait is several of these. */
const LONGEST_DELAY_SECONDS = 900;

/** A message for the FIFO queue, and when to send it. The job stays text, so forwarding works across versions. */
const letterSchema = z.object({
  body: z.string().min(1),
  group: z.string().regex(/^[!-~]{1,128}$/),
  /** Differs each time that the same job is sent on purpose. It is hashed into SQS's deduplication id. */
  identity: z.string(),
  dueAt: z.number(),
});

type Letter = z.infer<typeof letterSchema>;

/**
 * The queue on AWS. A FIFO queue cannot delay one message, and hiding one there would block its issue and use up its
 * attempts. So a job that must wait goes to a second queue, whose consumer calls `forward`.
 */
export class SqsQueue implements Queue {
  readonly #options: SqsQueueOptions;

  constructor(options: SqsQueueOptions) {
    this.#options = options;
  }

  enqueue(job: Job, delayMs = 0): Promise<void> {
    return this.#sendJob(job, job.id, delayMs);
  }

  /**
   * Sends the job of a received message again, as a new message with all its attempts left. Under the job's own id,
   * SQS would accept it and drop it as a duplicate for five minutes.
   */
  postpone(job: Job, messageId: string, delayMs: number): Promise<void> {
    return this.#sendJob(job, `${job.id} after ${messageId}`, delayMs);
  }

  /** Moves a message of the delay queue on: to the workers if it is due, and otherwise round again. */
  forward(body: string, messageId: string): Promise<void> {
    const letter = decode(letterSchema, Buffer.from(body));
    // A malformed message goes to the workers too. They reject it, so it ends in the dead-letter queue.
    return this.#send(letter ?? { body, group: messageId, identity: messageId, dueAt: 0 });
  }

  /** Gives a dead letter, as it is, a fresh set of attempts. */
  revive(body: string, group: string, messageId: string): Promise<void> {
    return this.#send({ body, group, identity: `revived ${messageId}`, dueAt: 0 });
  }

  #sendJob(job: Job, identity: string, delayMs: number): Promise<void> {
    const dueAt = delayMs > 0 ? this.#options.now() + delayMs : 0;
    return this.#send({ body: JSON.stringify(job), group: jobGroup(job), identity, dueAt });
  }

  async #send(letter: Letter): Promise<void> {
    const { sqs, jobsUrl, delaysUrl, now } = this.#options;
    const waitSeconds = Math.ceil((letter.dueAt - now()) / 1000);
    if (waitSeconds <= 0) {
      // A hash, since SQS takes at most 128 ASCII characters.
      const MessageDeduplicationId = createHash("sha256").update(letter.identity).digest("hex");
      const message = { MessageBody: letter.body, MessageGroupId: letter.group, MessageDeduplicationId };
      await sqs.send(new SendMessageCommand({ QueueUrl: jobsUrl, ...message }));
      return;
    }
    if (!delaysUrl) throw new Error("This function has no delay queue, so it cannot put a job off.");
    const DelaySeconds = Math.min(waitSeconds, LONGEST_DELAY_SECONDS);
    await sqs.send(new SendMessageCommand({ QueueUrl: delaysUrl, MessageBody: JSON.stringify(letter), DelaySeconds }));
  }
}
