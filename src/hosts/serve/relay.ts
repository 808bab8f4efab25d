// Webhooks by way of a smee channel, for a machine with no public URL. The client loads only when it is used.
import { saveEnvFile } from "../../config/env-file.ts";
import type { Environment } from "../../config/host.ts";
import type { Log } from "../../jobs/log.ts";

const DEFAULT_SMEE_URL = "https://smee.io";
const CONNECT_MS = 15_000;

/** Makes a channel, and saves it in `.env`, since the app's webhook URL must outlast this process. */
export async function createChannel(env: Environment): Promise<string> {
  const server = env.INQUEST_SMEE_URL || DEFAULT_SMEE_URL;
  const { SmeeClient } = await import("smee-client");
  let channel: string;
  try {
    channel = new URL(await SmeeClient.createChannel({ newChannelUrl: new URL("/new", server).href }), server).href;
  } catch {
    throw new Error(`${server} gave no channel: check the network, or set WEBHOOK_PROXY_URL to one that you have.`);
  }
  saveEnvFile(".env", { WEBHOOK_PROXY_URL: channel });
  return channel;
}

/** Posts each of a channel's webhooks to `target`, and connects again whenever the channel drops. */
export async function startRelay(channel: string, target: string, log: Log): Promise<{ stop(): Promise<void> }> {
  const { SmeeClient } = await import("smee-client");
  // The client's own messages name the channel, and whoever knows that can read the webhooks.
  const logger = { info: (): void => {}, error: (): void => log.warn({}, "The webhook relay failed") };
  let client: InstanceType<typeof SmeeClient> | undefined;
  try {
    client = new SmeeClient({ source: channel, target, logger, maxConnectionTimeout: CONNECT_MS });
    await client.start();
    return client;
  } catch {
    await client?.stop();
    throw new Error("The channel in WEBHOOK_PROXY_URL cannot be reached: check it and the network, or unset it.");
  }
}
