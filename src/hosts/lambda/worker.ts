import { readHost } from "../../config/host.ts";
import { createWorker } from "../../jobs/worker.ts";
import { type Sqs, SqsQueue } from "../../queue/sqs.ts";
import type { Store } from "../../store/store.ts";
import { createConsumer, type SqsHandler } from "./consumer.ts";
import { stackVariable } from "./environment.ts";
import { actingProbot } from "./probot.ts";
import type { Runtime } from "./runtime.ts";
import { type Ssm, withSecrets } from "./secrets.ts";

/** Runs the jobs of the FIFO queue. Its tokens and indexes stay cached for as long as Lambda keeps the instance. */
export function createWorkerHandler(runtime: Runtime & { sqs: Sqs; ssm: Ssm; store: Store }): SqsHandler {
  const { sqs, store, env, now, log } = runtime;
  const settings = readHost(env);
  const jobsUrl = stackVariable(env, "INQUEST_JOBS_QUEUE");
  const queue = new SqsQueue({ sqs, jobsUrl, delaysUrl: stackVariable(env, "INQUEST_DELAYS_QUEUE"), now });
  const loadRunner = withSecrets(runtime, ["app-id", "private-key", "gist-token"], (secrets) => {
    const host = { ...settings, gistToken: secrets.optional("gist-token") ?? null };
    return createWorker({ probot: actingProbot(secrets, host.apiUrl), store, queue, host, log, now });
  });
  return createConsumer({ sqs, jobsUrl, queue, log, run: async (job) => (await loadRunner())(job) });
}
