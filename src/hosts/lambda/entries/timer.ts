import { SQSClient } from "@aws-sdk/client-sqs";
import { createTimerHandler } from "../timer.ts";
import { clientOptions, live } from "./live.ts";

export const handler = createTimerHandler({ ...live, sqs: new SQSClient(clientOptions) });
