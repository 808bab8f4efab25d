import * as z from "zod";
import { readAppId, readPrivateKey, readWebhookSecret } from "../../../config/credentials.ts";
import { type Environment, readHost } from "../../../config/host.ts";
import { createLog } from "../../../jobs/log.ts";
import type { SecretName } from "../secrets.ts";

/** Null for a secret that is not set, and must not be left over from an earlier deploy. */
export type SecretValues = Record<SecretName, string | null>;

// arn:aws:sns:us-east-1:123456789012:on-call
const TOPIC_ARN = /^arn:aws[a-z-]*:sns:[a-z\d-]+:\d{12}:[\w-]+$/;

/** The settings that only serverless.yml reads, which CloudFormation would reject some minutes into a deploy. */
const STACK_SETTINGS = {
  INQUEST_WORKERS: { schema: z.coerce.number().int().min(2).max(1000), wanted: "a whole number from 2 to 1000" },
  INQUEST_ALARM_EMAIL: { schema: z.email(), wanted: "one email address" },
  INQUEST_ALARM_TOPIC: { schema: z.string().regex(TOPIC_ARN), wanted: "the ARN of an SNS topic" },
};

/** Checks every setting that a function will read, and returns the secrets. It throws one sentence on a mistake. */
export function readDeploySettings(env: Environment): SecretValues {
  for (const [name, { schema, wanted }] of Object.entries(STACK_SETTINGS)) {
    if (env[name] && !schema.safeParse(env[name]).success) {
      throw new Error(`${name} is "${env[name]}": set it to ${wanted}, or unset it.`);
    }
  }
  createLog(env);
  return {
    "app-id": String(readAppId(env)),
    "private-key": readPrivateKey(env),
    "webhook-secret": readWebhookSecret(env),
    "gist-token": readHost(env).gistToken,
  };
}
