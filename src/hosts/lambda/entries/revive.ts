import { SQSClient } from "@aws-sdk/client-sqs";
import { createReviveHandler } from "../revive.ts";
import { clientOptions, live } from "./live.ts";

export const handler = createReviveHandler({ ...live, sqs: new SQSClient(clientOptions) });
