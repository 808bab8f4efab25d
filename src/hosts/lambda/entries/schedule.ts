import { SQSClient } from "@aws-sdk/client-sqs";
import { createScheduleHandler } from "../schedule.ts";
import { clientOptions, live } from "./live.ts";

export const handler = createScheduleHandler({ ...live, sqs: new SQSClient(clientOptions) });
