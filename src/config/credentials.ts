import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { getPrivateKey } from "@probot/get-private-key";
import { decodeText } from "../text/decode.ts";
import type { Environment } from "./host.ts";

/** What Probot uses when no secret is set. Anybody can sign with it. */
const PROBOT_DEFAULT_SECRET = "development";

export function hasCredentials(env: Environment): boolean {
  return Boolean(env.APP_ID || env.PRIVATE_KEY || env.PRIVATE_KEY_PATH);
}

export function readAppId(env: Environment): number {
  const id = Number(env.APP_ID);
  if (Number.isSafeInteger(id) && id > 0) return id;
  throw new Error(
    `APP_ID is ${env.APP_ID ? "not a number" : "not set"}: copy the App ID from the app's settings page.`,
  );
}

export function readPrivateKey(env: Environment): string {
  const remedy = "generate a private key on the app's settings page, and set PRIVATE_KEY_PATH to its file";
  if (!env.PRIVATE_KEY && !env.PRIVATE_KEY_PATH) throw new Error(`No private key is set: ${remedy}.`);
  try {
    const PRIVATE_KEY = env.PRIVATE_KEY || decodeText(readFileSync(env.PRIVATE_KEY_PATH ?? ""));
    const key = getPrivateKey({ env: { PRIVATE_KEY } }) ?? "";
    if (createPrivateKey(key).asymmetricKeyType === "rsa") return key;
  } catch {
    // Every way in which a key can be wrong has the same remedy.
  }
  const subject = env.PRIVATE_KEY
    ? "PRIVATE_KEY is not"
    : `PRIVATE_KEY_PATH (${env.PRIVATE_KEY_PATH}) does not lead to`;
  throw new Error(`${subject} an RSA private key: ${remedy}.`);
}

export function readWebhookSecret(env: Environment): string {
  const secret = env.WEBHOOK_SECRET ?? "";
  if (secret.trim() && secret !== PROBOT_DEFAULT_SECRET) return secret;
  const fault = secret.trim() ? `is "${PROBOT_DEFAULT_SECRET}"` : "is not set";
  throw new Error(`WEBHOOK_SECRET ${fault}, so anybody could forge a webhook: set it to the app's own webhook secret.`);
}
