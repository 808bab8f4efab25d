import { SQSClient } from "@aws-sdk/client-sqs";
import { SSMClient } from "@aws-sdk/client-ssm";
import { openStore } from "../../../store/open.ts";
import { stackVariable } from "../environment.ts";
import { createWorkerHandler } from "../worker.ts";
import { clientOptions, live } from "./live.ts";

export const handler = createWorkerHandler({
  ...live,
  sqs: new SQSClient(clientOptions),
  ssm: new SSMClient(clientOptions),
  store: await openStore(stackVariable(live.env, "INQUEST_STORE")),
});
