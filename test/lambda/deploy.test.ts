import { CloudFormationClient } from "@aws-sdk/client-cloudformation";
import { SSMClient } from "@aws-sdk/client-ssm";
import { afterEach, expect, test } from "@jest/globals";
import nock from "nock";
import { deploy } from "../../src/hosts/lambda/deploy/deploy.ts";
import { FakeGitHub } from "../support/fake-github.ts";
import { describeStacksAnswer } from "../support/lambda-package.ts";
import { SERVICE } from "../support/sqs-model.ts";

const { privateKey } = new FakeGitHub().app;
const SETTINGS = { APP_ID: "42", PRIVATE_KEY: privateKey, WEBHOOK_SECRET: "hush" };

afterEach(() => nock.cleanAll());

function setUp({ env = {}, stage = "prod", exitStatus = 0, isDenied = false } = {}) {
  const steps: unknown[] = [];
  nock("https://ssm.test")
    .persist()
    .post("/")
    .reply(function (_path, body) {
      if (isDenied) return [400, { __type: "AccessDeniedException", message: "Not authorized" }];
      steps.push([this.req.headers["x-amz-target"], JSON.parse(String(body))]);
      return [200, {}];
    });
  nock("https://cloudformation.test")
    .post("/", ({ StackName }) => StackName === `${SERVICE.service}-${stage}`)
    .reply(200, describeStacksAnswer());
  const deploying = deploy({
    stage,
    env: { ...SETTINGS, ...env },
    ssm: new SSMClient({ region: "eu-west-1", endpoint: "https://ssm.test" }),
    cloudFormation: new CloudFormationClient({ endpoint: "https://cloudformation.test" }),
    serverless(args) {
      steps.push(args.join(" "));
      return exitStatus;
    },
    note: () => {},
  });
  return { steps, deploying };
}

function put(name: string, Value: string) {
  return ["AmazonSSM.PutParameter", { Name: `/inquest/${name}`, Value, Type: "SecureString", Overwrite: true }];
}

test("stores the secrets, then deploys to the same region, then gives the webhook's URL", async () => {
  const { steps, deploying } = setUp({ stage: "staging", env: { INQUEST_GIST_TOKEN: "for-gists" } });
  expect(await deploying).toEqual({ webhookUrl: "the WebhookUrl", store: "the Store" });
  expect(steps).toEqual([
    put("staging/app-id", "42"),
    put("staging/private-key", privateKey),
    put("staging/webhook-secret", "hush"),
    put("staging/gist-token", "for-gists"),
    "deploy --stage staging --region eu-west-1",
  ]);
});

test("removes a gist token that is no longer set", async () => {
  const { steps, deploying } = setUp();
  await deploying;
  expect(steps).toContainEqual(["AmazonSSM.DeleteParameters", { Names: ["/inquest/prod/gist-token"] }]);
});

test.each([
  ["APP_ID", ""],
  ["PRIVATE_KEY", "not a key"],
  ["WEBHOOK_SECRET", ""],
  ["WEBHOOK_SECRET", "development"],
  ["INQUEST_MAX_LINKS", "many"],
  ["INQUEST_WORKERS", "1"],
  ["INQUEST_ALARM_EMAIL", "nobody"],
  ["INQUEST_ALARM_TOPIC", "on-call"],
  ["LOG_LEVEL", "loud"],
])("names %s=%j, and changes nothing", async (name, value) => {
  const { steps, deploying } = setUp({ env: { [name]: value } });
  await expect(deploying).rejects.toThrow(name);
  expect(steps).toEqual([]);
});

test.each([
  [{ stage: "a/b" }, "The stage is"],
  [{ isDenied: true }, "nothing was deployed: Not authorized"],
])("deploys nothing with %j", async (options, message) => {
  const { steps, deploying } = setUp(options);
  await expect(deploying).rejects.toThrow(message);
  expect(steps).toEqual([]);
});

test("fails when serverless does", async () => {
  await expect(setUp({ exitStatus: 1 }).deploying).rejects.toThrow("serverless deploy failed");
});
