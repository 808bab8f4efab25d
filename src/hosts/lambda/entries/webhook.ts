import { SQSClient } from "@aws-sdk/client-sqs";
import { SSMClient } from "@aws-sdk/client-ssm";
import { createWebhookHandler } from "../webhook.ts";
import { clientOptions, live } from "./live.ts";

export const handler = createWebhookHandler({
  ...live,
  sqs: new SQSClient(clientOptions),
  ssm: new SSMClient(clientOptions),
});
