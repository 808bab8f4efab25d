import { pino } from "pino";
import { Probot } from "probot";
import { readWebhookSecret } from "../../config/credentials.ts";
import { InquestOctokit } from "../../tracker/github/probot-octokit.ts";
import type { Secrets } from "./secrets.ts";

/** When a handler fails or a signature is wrong, Probot logs the whole payload. The functions log for themselves. */
const COMMON = { Octokit: InquestOctokit, log: pino({ level: "silent" }) };

/** A Probot that acts as the app. It receives no webhooks. */
export function actingProbot(secrets: Secrets, apiUrl: string): Probot {
  const credentials = { appId: secrets.required("app-id"), privateKey: secrets.required("private-key") };
  return new Probot({ ...COMMON, ...credentials, baseUrl: apiUrl });
}

/** A Probot that only receives webhooks, so that the one public function never holds the app's key. */
export function receivingProbot(secrets: Secrets): Probot {
  const secret = readWebhookSecret({ WEBHOOK_SECRET: secrets.required("webhook-secret") });
  // Probot insists on credentials. This token is never sent, since the app makes no request.
  return new Probot({ ...COMMON, githubToken: "none", secret });
}
