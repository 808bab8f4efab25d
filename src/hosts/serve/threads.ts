// `inquest serve` has two threads. One only answers webhooks and keeps the queue, so that however long a job holds the
// processor on the other, GitHub gets its answer at once.
import type { MessagePort, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { readAppId, readPrivateKey, readWebhookSecret } from "../../config/credentials.ts";
import { type Environment, readHost } from "../../config/host.ts";
import type { JobRunner, Queue } from "../../queue/queue.ts";
import type { Backlog } from "../../queue/stored.ts";
import { InquestOctokit } from "../../tracker/github/probot-octokit.ts";
import type { Address } from "./address.ts";

export const WEBHOOK_PATH = "/api/github/webhooks";

export interface WebhookSide extends Queue {
  /** Takes the port and the store. */
  open(options: { store: string; address: Address; mustRegister: boolean }): Promise<void>;
  /** Resolves with the new app's credentials. Its webhooks go to `channel`, if there is one. */
  register(channel: string | null): Promise<Environment>;
  /** Answers webhooks and runs the queue. */
  start(): Promise<void>;
  backlog(): Promise<Backlog>;
  stop(): Promise<void>;
}

export interface JobSide {
  run: JobRunner;
}

/** Offers `own` to the other thread, and returns what that one offers. */
export function link<Other extends object, Own extends object>(
  port: MessagePort | Worker,
  own: Own,
): BirpcReturn<Other, Own> {
  return createBirpc<Other, Own>(own, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on("message", listener),
    // A job takes as long as its own limits allow.
    timeout: -1,
  });
}

export function probotOptions(env: Environment): {
  appId: number;
  privateKey: string;
  secret: string;
  baseUrl: string;
  Octokit: typeof InquestOctokit;
} {
  const credentials = { appId: readAppId(env), privateKey: readPrivateKey(env), secret: readWebhookSecret(env) };
  return { ...credentials, baseUrl: readHost(env).apiUrl, Octokit: InquestOctokit };
}
