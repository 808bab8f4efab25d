// `inquest serve` has two threads. One only answers webhooks and keeps the queue, so that however long a job holds the
// processor on the other, GitHub gets its answer at once.
import type { MessagePort, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { readAppId, readPrivateKey, readWebhookSecret } from "../../config/credentials.ts";
import { type Environment, readHost } from "../../config/host.ts";
import type { JobRunner, Queue } from "../../queue/queue.ts";
import { InquestOctokit } from "../../tracker/github/probot-octokit.ts";

export interface WebhookSide extends Queue {
  start(options: { store: string; port: number }): Promise<void>;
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
