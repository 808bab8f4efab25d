import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { CloudFormationClient } from "@aws-sdk/client-cloudformation";
import { SSMClient } from "@aws-sdk/client-ssm";
import { loadEnvFile } from "../../../config/env-file.ts";
import { deploy } from "../deploy/deploy.ts";

const SERVERLESS = "node_modules/serverless/bin/serverless.js";

try {
  const options = { stage: { type: "string", default: "prod" }, region: { type: "string" } } as const;
  const { stage, region } = parseArgs({ options }).values;
  // The same choice as `serverless` makes. What is already in the environment wins.
  const settingsFile = [`.env.${stage}`, ".env"].find((file) => existsSync(file));
  if (settingsFile) loadEnvFile(settingsFile, process.env);

  const { webhookUrl, store } = await deploy({
    stage,
    env: process.env,
    ssm: new SSMClient({ region }),
    cloudFormation: new CloudFormationClient({ region }),
    serverless: (args) => spawnSync(process.execPath, [SERVERLESS, ...args], { stdio: "inherit" }).status,
    note: console.error,
  });
  console.log(`\nWebhook URL: ${webhookUrl}\nStore:       ${store}\n\nSet that URL on the GitHub App's settings page.`);
} catch (error) {
  console.error(`Deploy failed: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
