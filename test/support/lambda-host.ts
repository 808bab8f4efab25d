// The real Lambda handlers in one process, on a model of SQS. This plays the part of Lambda's event source mappings.

import type { SqsHandler } from "../../src/hosts/lambda/consumer.ts";
import { createReviveHandler } from "../../src/hosts/lambda/revive.ts";
import { createScheduleHandler } from "../../src/hosts/lambda/schedule.ts";
import { createTimerHandler } from "../../src/hosts/lambda/timer.ts";
import { createWebhookHandler } from "../../src/hosts/lambda/webhook.ts";
import { createWorkerHandler } from "../../src/hosts/lambda/worker.ts";
import type { Log } from "../../src/jobs/log.ts";
import type { Job } from "../../src/queue/job.ts";
import type { Store } from "../../src/store/store.ts";
import { contextWith, sqsEvent, succeeded, urlEvent } from "./lambda-events.ts";
import { SECRETS_PATH, ssmWith } from "./lambda-secrets.ts";
import { type QueueId, queueVariables, SERVICE, SqsModel } from "./sqs-model.ts";

export interface LambdaHostOptions {
  store: Store;
  credentials: { appId: number; privateKey: string; secret: string };
  now: () => number;
  log: Log;
  workers?: number;
  env?: Record<string, string>;
}

export function createLambdaHost({ store, credentials, now, log, workers = 4, env = {} }: LambdaHostOptions) {
  const sqs = new SqsModel(now);
  const ssm = ssmWith({
    "app-id": String(credentials.appId),
    "private-key": credentials.privateKey,
    "webhook-secret": credentials.secret,
    "gist-token": env.INQUEST_GIST_TOKEN,
  });

  function coldStart() {
    const life = new AbortController();
    // An instance that was killed can still be resumed by the test's mocks, but no longer reaches the queues.
    const send = async (command: never) => {
      life.signal.throwIfAborted();
      return sqs.client.send(command);
    };
    const runtimeOf = (name: string) => ({
      sqs: { send } as typeof sqs.client,
      ssm,
      store,
      now,
      log,
      env: { ...env, INQUEST_SECRETS_PATH: SECRETS_PATH, ...queueVariables(name, sqs.urls) },
    });
    const source = (name: string, create: (runtime: ReturnType<typeof runtimeOf>) => SqsHandler, size?: number) => {
      const { arn, batchSize, maximumConcurrency } = SERVICE.functions[name].events[0].sqs;
      return {
        queue: arn["Fn::GetAtt"][0] as QueueId,
        batchSize: batchSize as number,
        context: contextWith(SERVICE.functions[name].timeout),
        idle: Array.from({ length: size ?? maximumConcurrency }, () => create(runtimeOf(name))),
      };
    };
    return {
      life,
      webhook: createWebhookHandler(runtimeOf("webhook")),
      schedule: createScheduleHandler(runtimeOf("schedule")),
      revive: createReviveHandler(runtimeOf("revive")),
      sources: [source("timer", createTimerHandler), source("worker", createWorkerHandler, workers)],
    };
  }

  let instances = coldStart();
  const running = new Set<Promise<void>>();
  let wake: (() => void)[] = [];

  function changed() {
    const waiting = wake;
    wake = [];
    for (const resolve of waiting) resolve();
  }

  function startWhatIsDue() {
    const { life, sources } = instances;
    for (const { queue, batchSize, context, idle } of life.signal.aborted ? [] : sources) {
      while (idle.length > 0) {
        const messages = sqs.receive(queue, batchSize);
        if (messages.length === 0) break;
        const handler = idle.shift() as SqsHandler;
        const invocation: Promise<void> = handler(sqsEvent(messages), context)
          .then((response) => {
            if (life.signal.aborted) return;
            for (const { ReceiptHandle } of succeeded(messages, response)) sqs.delete(queue, ReceiptHandle);
          })
          .catch((error) => log.error({ error: String(error) }, "An invocation failed"))
          .finally(() => {
            idle.push(handler);
            running.delete(invocation);
            changed();
          });
        running.add(invocation);
      }
    }
  }

  /** Abandons what is running, as if its process had been killed. Its messages come back when their time is up. */
  async function stop() {
    instances.life.abort();
    running.clear();
    changed();
  }

  return {
    /** For looking into the queues, and for `sqs.fault`. */
    sqs,
    stop,
    async deliver(signed: { headers: Record<string, string>; body: string }) {
      const { statusCode } = await instances.webhook(urlEvent(signed));
      changed();
      return statusCode;
    },
    /** Runs handlers until nothing is running, and nothing is due at `now()`. */
    async drain() {
      for (startWhatIsDue(); running.size > 0; startWhatIsDue())
        await new Promise<void>((resolve) => wake.push(resolve));
    },
    tick: () => instances.schedule(),
    nextDueAt: () => sqs.nextVisibleAt("JobsQueue", "DelaysQueue"),
    deadLetters: async () => sqs.bodies("DeadLettersQueue").map((body) => JSON.parse(body) as Job),
    async reviveDeadLetters() {
      await instances.revive({}, contextWith(SERVICE.functions.revive.timeout));
    },
    async restart() {
      const stopping = stop();
      instances = coldStart();
      await stopping;
    },
  };
}

export type LambdaHost = ReturnType<typeof createLambdaHost>;
