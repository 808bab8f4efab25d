import { afterEach, expect, test } from "@jest/globals";
import { createRedeliverHandler } from "../../src/hosts/lambda/redeliver.ts";
import { FakeGitHub } from "../support/fake-github.ts";
import { contextWith } from "../support/lambda-events.ts";
import { ssmWith } from "../support/lambda-secrets.ts";
import { sqsWorld } from "../support/sqs-jobs.ts";

const MINUTE = 60_000;
let unmount: () => void;

afterEach(() => unmount());

function setUp() {
  const world = sqsWorld();
  const github = new FakeGitHub({ now: world.now });
  unmount = github.intercept();
  const repo = github.addRepository("example/widget");
  const ssm = ssmWith({ "app-id": String(github.app.id), "private-key": github.app.privateKey });
  const handler = createRedeliverHandler({ ...world.runtimeOf("redeliver"), ssm });

  /** Opens an issue whose webhook gets this status. Later attempts succeed. */
  async function open(status: number) {
    const webhook = repo.openIssue();
    github.receiver = async () => status;
    await github.deliver(webhook);
    github.receiver = async () => 202;
    return webhook.id;
  }

  function runAfter(minutes: number, remainingSeconds = 300) {
    world.clock.time += minutes * MINUTE;
    return handler({}, contextWith(remainingSeconds));
  }

  const redelivered = () =>
    github.deliveries.filter(({ isRedelivery }) => isRedelivery).map(({ webhook }) => webhook.id);
  return { ...world, github, open, runAfter, redelivered };
}

test("asks once, by its exact 64-bit id, for each webhook that never arrived, on every page", async () => {
  const { open, runAfter, redelivered } = setUp();
  const failed = [await open(0), await open(500)];
  for (let count = 0; count < 230; count++) await open(202);
  failed.push(await open(401));

  expect(await runAfter(15)).toEqual({ listed: 233, redelivered: 3, waiting: 0, abandoned: 0 });
  expect(await runAfter(15)).toMatchObject({ redelivered: 0 });
  expect(redelivered().sort()).toEqual(failed.sort());
});

test("tries a webhook that can never arrive seven more times, over more than two days", async () => {
  const { github, open, runAfter, redelivered, lines } = setUp();
  await open(413);
  github.receiver = async () => 413;
  for (let hour = 0; hour < 7 * 24; hour++) await runAfter(60);

  const times = github.deliveries.map(({ deliveredAt }) => Date.parse(deliveredAt));
  expect(redelivered()).toHaveLength(7);
  expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(48 * 60 * MINUTE);
  expect(lines).toContainEqual(expect.objectContaining({ level: "warn", abandoned: 1 }));
});

test("leaves what has only just failed, or has no time left, to the next run", async () => {
  const { open, runAfter } = setUp();
  await open(500);
  expect(await runAfter(0)).toMatchObject({ redelivered: 0, waiting: 1 });
  expect(await runAfter(15, 10)).toMatchObject({ redelivered: 0, waiting: 1 });
  expect(await runAfter(15)).toMatchObject({ redelivered: 1, waiting: 0 });
});

test.each([
  ["goes on after a refusal", 422, 2],
  ["stops at a rate limit", 429, 0],
])("%s", async (_name, status, expected) => {
  const { github, open, runAfter } = setUp();
  for (let count = 0; count < 3; count++) await open(500);
  let faults = 1;
  github.fault = ({ method }) => (method === "POST" && faults-- > 0 ? { status } : undefined);
  expect(await runAfter(15)).toMatchObject({ redelivered: expected, waiting: 3 - expected });
});

test("fails, for the alarm, when the deliveries cannot be listed", async () => {
  const { github, runAfter } = setUp();
  github.fault = () => ({ status: 401, message: "Bad credentials" });
  await expect(runAfter(15)).rejects.toThrow("401");
});
