import nock from "nock";
import { OFFLINE } from "./offline-aws.ts";

// No test may reach past this machine, or find real AWS credentials.
nock.disableNetConnect();
nock.enableNetConnect(/^(127\.0\.0\.1|localhost)(:\d+)?$/);
Object.assign(process.env, OFFLINE);
// Nor may its requests to loopback take this machine's proxy.
for (const name of Object.keys(process.env)) if (name.toLowerCase().endsWith("_proxy")) delete process.env[name];
