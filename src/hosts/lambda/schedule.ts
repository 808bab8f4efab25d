import { NO_INSTALLATION } from "../../queue/job.ts";
import { type Sqs, SqsQueue } from "../../queue/sqs.ts";
import { stackVariable } from "./environment.ts";
import type { Runtime } from "./runtime.ts";

/** Has a worker queue each repository's periodic jobs, so that this function needs neither the store nor a secret. */
export function createScheduleHandler({ sqs, env, now }: Runtime & { sqs: Sqs }): () => Promise<void> {
  const queue = new SqsQueue({ sqs, jobsUrl: stackVariable(env, "INQUEST_JOBS_QUEUE"), delaysUrl: null, now });
  return () => queue.enqueue({ id: `tick-${now()}`, installation: NO_INSTALLATION, repository: null, kind: "tick" });
}
