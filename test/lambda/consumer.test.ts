import { ChangeMessageVisibilityCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import { expect, test } from "@jest/globals";
import { createConsumer, RETRY_SECONDS } from "../../src/hosts/lambda/consumer.ts";
import { createReviveHandler } from "../../src/hosts/lambda/revive.ts";
import { createTimerHandler } from "../../src/hosts/lambda/timer.ts";
import type { JobRunner } from "../../src/queue/queue.ts";
import { contextWith, sqsEvent, succeeded } from "../support/lambda-events.ts";
import { sqsWorld, triageJob } from "../support/sqs-jobs.ts";
import { queueSettings } from "../support/sqs-model.ts";

const DONE = { status: "done" } as const;

function setUp(runner: JobRunner) {
  const world = sqsWorld();
  const { model, queue, log, clock } = world;
  const started = clock.time;
  const runs: [id: string, atSeconds: number][] = [];
  const run: JobRunner = (job) => {
    runs.push([job.id, (clock.time - started) / 1000]);
    return runner(job);
  };
  const handlers = {
    JobsQueue: createConsumer({ sqs: model.client, jobsUrl: model.urls.JobsQueue, queue, run, log }),
    DelaysQueue: createTimerHandler(world.runtimeOf("timer")),
  };

  async function poll(from: keyof typeof handlers, most = 1) {
    const messages = model.receive(from, most);
    const response = await handlers[from](sqsEvent(messages), contextWith(300));
    for (const { ReceiptHandle } of succeeded(messages, response)) model.delete(from, ReceiptHandle);
    return response.batchItemFailures.length;
  }

  async function runToEnd() {
    for (let due: number | null = clock.time; due !== null; due = model.nextVisibleAt("JobsQueue", "DelaysQueue")) {
      clock.time = Math.max(clock.time, due);
      await poll("DelaysQueue");
      await poll("JobsQueue");
    }
  }
  return { ...world, runs, poll, runToEnd, revive: createReviveHandler(world.runtimeOf("revive")) };
}

function failing(type: new (input: never) => object) {
  return (command: object) => {
    if (command instanceof type) throw new Error("SQS is down");
  };
}

test("the queue allows one more attempt than there are pauses", () => {
  expect(queueSettings("JobsQueue").redrive.maxReceiveCount).toBe(RETRY_SECONDS.length + 1);
});

test("a job that always fails backs off, holds up no other issue, becomes a dead letter and can run again", async () => {
  let isBroken = true;
  const { queue, model, runs, lines, runToEnd, revive } = setUp(async ({ id }) => {
    if (id === "bad" && isBroken) throw new Error("broken");
    return DONE;
  });
  await queue.enqueue(triageJob("bad"));
  await queue.enqueue(triageJob("other", 2));
  await runToEnd();
  expect(runs).toEqual([["bad", 0], ["other", 0], ...[5, 35, 155, 755, 2555].map((at) => ["bad", at])]);
  expect(model.bodies("DeadLettersQueue")).toEqual([JSON.stringify(triageJob("bad"))]);
  expect(lines.at(-1)).toMatchObject({ level: "error", job: "bad", attempt: 6, error: "broken" });

  isBroken = false;
  expect(await revive({}, contextWith(100))).toEqual({ revived: 1, isComplete: true });
  await runToEnd();
  expect(runs).toHaveLength(8);
  expect(model.bodies("DeadLettersQueue")).toEqual([]);
});

test.each(["{not json", '{"kind":"unknown"}'])(
  "the message %s becomes a dead letter, and is never run",
  async (body) => {
    const { model, runs, runToEnd } = setUp(async () => DONE);
    await model.client.send(new SendMessageCommand({ QueueUrl: model.urls.DelaysQueue, MessageBody: body }));
    await runToEnd();
    expect(model.bodies("DeadLettersQueue")).toEqual([body]);
    expect(runs).toEqual([]);
  },
);

test("waiting is not failing, however often", async () => {
  let waits = 20;
  const { queue, model, runs, runToEnd } = setUp(async () =>
    waits-- > 0 ? { status: "wait", delayMs: 60_000 } : DONE,
  );
  await queue.enqueue(triageJob("a"));
  await runToEnd();
  expect(runs).toEqual(Array.from({ length: 21 }, (_, index) => ["a", index * 60]));
  expect(model.bodies("DeadLettersQueue")).toEqual([]);
});

test("a failure in a batch keeps back the rest of its group, and no other", async () => {
  let failures = 1;
  const { queue, runs, poll, runToEnd } = setUp(async ({ id }) => {
    if (id === "b" && failures-- > 0) throw new Error("once");
    return DONE;
  });
  for (const job of [triageJob("a"), triageJob("b"), triageJob("c"), triageJob("x", 2)]) await queue.enqueue(job);
  expect(await poll("JobsQueue", 10)).toBe(2);
  await runToEnd();
  expect(runs.map((run) => run.join("@"))).toEqual(["a@0", "b@0", "x@0", "b@5", "c@5"]);
});

test("the job of a worker that dies comes back soon after Lambda's timeout", async () => {
  let whileRunning: number | null = null;
  const { queue, model, now, poll } = setUp(async () => {
    whileRunning = model.nextVisibleAt("JobsQueue");
    return DONE;
  });
  await queue.enqueue(triageJob("a"));
  await poll("JobsQueue");
  expect(whileRunning).toBe(now() + 330_000);
});

test("a job is not lost when it cannot be put off, or forwarded", async () => {
  let waits = 2;
  const { queue, model, clock, runs, poll, runToEnd } = setUp(async () =>
    waits-- > 0 ? { status: "wait", delayMs: 1000 } : DONE,
  );
  await queue.enqueue(triageJob("a"));
  model.fault = failing(SendMessageCommand);
  expect(await poll("JobsQueue")).toBe(1);
  model.fault = null;
  clock.time += 5000;
  expect(await poll("JobsQueue")).toBe(0);
  model.fault = failing(SendMessageCommand);
  clock.time += 1000;
  expect(await poll("DelaysQueue")).toBe(1);
  model.fault = null;
  await runToEnd();
  expect(runs).toHaveLength(3);
});

test("a job runs though its message's visibility cannot be changed", async () => {
  const { queue, model, runs, runToEnd } = setUp(async () => DONE);
  await queue.enqueue(triageJob("a"));
  model.fault = failing(ChangeMessageVisibilityCommand);
  await runToEnd();
  expect(runs).toEqual([["a", 0]]);
});

test("reviving moves every batch, stops when time is short, and deletes nothing that it could not send", async () => {
  const { queue, model, clock, runToEnd, revive } = setUp(() => Promise.reject(new Error("broken")));
  for (let issue = 1; issue <= 25; issue++) await queue.enqueue(triageJob(`job-${issue}`, issue));
  await runToEnd();
  expect(await revive({}, contextWith(5))).toEqual({ revived: 0, isComplete: false });
  model.fault = failing(SendMessageCommand);
  await expect(revive({}, contextWith(100))).rejects.toThrow("SQS is down");
  model.fault = null;
  clock.time += queueSettings("DeadLettersQueue").visibilitySeconds * 1000;
  expect(await revive({}, contextWith(100))).toEqual({ revived: 25, isComplete: true });
  expect(model.bodies("JobsQueue")).toHaveLength(25);
});
