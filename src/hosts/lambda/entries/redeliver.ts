import { SSMClient } from "@aws-sdk/client-ssm";
import { createRedeliverHandler } from "../redeliver.ts";
import { clientOptions, live } from "./live.ts";

export const handler = createRedeliverHandler({ ...live, ssm: new SSMClient(clientOptions) });
