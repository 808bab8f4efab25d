import { createHmac } from "node:crypto";
import { expect, jest, test } from "@jest/globals";
import { createWebhookHandler } from "../../src/hosts/lambda/webhook.ts";
import { FakeGitHub } from "../support/fake-github.ts";
import { urlEvent } from "../support/lambda-events.ts";
import { ssmWith } from "../support/lambda-secrets.ts";
import { sqsWorld } from "../support/sqs-jobs.ts";

const BODY = "naïve ☃ words that only the payload holds";
const github = new FakeGitHub();
const repo = github.addRepository("example/widget");
const opened = repo.openIssue({ body: BODY });
const signed = github.sign(opened);

function setUp(secrets: { "webhook-secret"?: string } = { "webhook-secret": github.app.webhookSecret }) {
  const world = sqsWorld();
  const ssm = ssmWith(secrets);
  const reads = jest.spyOn(ssm, "send");
  const handler = createWebhookHandler({ ...world.runtimeOf("webhook"), ssm });
  const answer = async (event: unknown) => (await handler(event)).statusCode;
  const jobs = () => world.model.bodies("JobsQueue").map((body) => JSON.parse(body));
  return { ...world, secrets, reads, answer, jobs };
}

function withHeader(name: string, value?: string) {
  const { [name]: _old, ...headers } = signed.headers;
  return urlEvent({ ...signed, headers: value === undefined ? headers : { ...headers, [name]: value } });
}

function signedBody(body: string) {
  const digest = createHmac("sha256", github.app.webhookSecret).update(body).digest("hex");
  return { ...withHeader("x-hub-signature-256", `sha256=${digest}`), body };
}

test.each([false, true])("queues a webhook's job once (isBase64Encoded: %s)", async (isBase64Encoded) => {
  const { answer, jobs, lines } = setUp();
  expect(await answer(urlEvent(signed, isBase64Encoded))).toBe(202);
  expect(await answer(urlEvent(signed, isBase64Encoded))).toBe(202);
  expect(jobs()).toMatchObject([{ id: opened.id, kind: "triage", issue: 1, cause: "opened" }]);
  expect(lines[0]).toMatchObject({ delivery: opened.id, repository: "example/widget", issue: 1, outcome: "accepted" });
});

test.each([
  ["another secret", 401, urlEvent(github.sign(opened, "another"))],
  ["a changed body", 401, urlEvent({ ...signed, body: `${signed.body} ` })],
  ["no signature", 401, withHeader("x-hub-signature-256")],
  ["a signature that is not hex", 401, withHeader("x-hub-signature-256", "sha256=no")],
  ["no body", 401, { ...urlEvent(signed), body: undefined }],
  ["no event name", 400, withHeader("x-github-event")],
  ["a delivery id that is not one", 400, withHeader("x-github-delivery", BODY)],
  ["a signed body that is not JSON", 400, signedBody(BODY)],
  ["a signed null", 400, signedBody("null")],
  ["GET", 405, { ...urlEvent(signed), requestContext: { http: { method: "GET" } } }],
  ["an event that is no request", 400, {}],
  ["a signed payload that lacks its issue", 500, signedBody(JSON.stringify({ action: "opened", body: BODY }))],
  ["a ping", 202, urlEvent(github.sign({ ...opened, name: "ping", payload: { zen: BODY } }))],
])("answers %s with %i, and neither queues nor quotes it", async (_name, status, event) => {
  const { answer, jobs, lines } = setUp();
  expect(await answer(event)).toBe(status);
  expect(jobs()).toEqual([]);
  expect(lines).toHaveLength(1);
  expect(JSON.stringify(lines)).not.toContain("payload holds");
});

test.each([undefined, "", " ", "development"])("accepts nothing while the secret is %j", async (secret) => {
  const { answer, jobs, lines } = setUp({ "webhook-secret": secret });
  expect(await answer(urlEvent(github.sign(opened, "development")))).toBe(500);
  expect(jobs()).toEqual([]);
  expect(lines[0]?.error).toMatch(/webhook.secret/i);
});

test("answers 500 when the job cannot be queued, so that it is delivered again", async () => {
  const { answer, jobs, lines, model } = setUp();
  model.fault = () => {
    throw new Error("SQS is down");
  };
  expect(await answer(urlEvent(signed))).toBe(500);
  expect(lines).toMatchObject([{ level: "error", outcome: "failed", error: "SQS is down", issue: 1 }]);
  expect(JSON.stringify(lines)).not.toContain("payload holds");
  model.fault = null;
  expect(await answer(urlEvent(signed))).toBe(202);
  expect(jobs()).toHaveLength(1);
});

test("keeps the secret for five minutes, and a failed read not at all", async () => {
  const { answer, reads, secrets, clock } = setUp();
  reads.mockImplementationOnce(() => Promise.reject(new Error("Rate exceeded")));
  expect(await answer(urlEvent(signed))).toBe(500);
  expect(await answer(urlEvent(signed))).toBe(202);

  secrets["webhook-secret"] = "rotated";
  clock.time += 299_000;
  expect(await answer(urlEvent(signed))).toBe(202);
  expect(reads).toHaveBeenCalledTimes(2);
  clock.time += 1000;
  expect(await answer(urlEvent(signed))).toBe(401);
  expect(await answer(urlEvent(github.sign(opened, "rotated")))).toBe(202);
});

test("does not start without its queue", () => {
  const runtime = { ...sqsWorld().runtimeOf("webhook"), env: {}, ssm: ssmWith({}) };
  expect(() => createWebhookHandler(runtime)).toThrow("INQUEST_JOBS_QUEUE is not set");
});
