import { Probot } from "probot";
import { readHost } from "../../src/config/host.ts";
import { createApp } from "../../src/hosts/probot-app.ts";
import { createWorker, startPeriodicJobs } from "../../src/jobs/worker.ts";
import { listDeadLetters, reviveDeadLetters } from "../../src/queue/dead-letters.ts";
import { StoredQueue } from "../../src/queue/stored.ts";
import { InquestOctokit } from "../../src/tracker/github/probot-octokit.ts";

/** What `inquest serve` runs, without the socket, on a clock that the test moves. Jobs run only during `drain`. */
export async function createServeHost({ store, credentials, now, log, workers = 4, env = {} }) {
  const boot = async () => {
    const probot = new Probot({ ...credentials, Octokit: InquestOctokit, log });
    const queue = new StoredQueue({ store, now, log, concurrency: workers });
    await probot.load(createApp(queue, now));
    return { probot, queue, worker: createWorker({ probot, store, queue, host: readHost(env), log, now }) };
  };
  let running = await boot();
  /** Queues the periodic jobs once, with no timer. */
  const tick = async () => (await startPeriodicJobs({ store, queue: running.queue, log, now }))();
  return {
    async deliver({ headers, body }) {
      const { "x-github-delivery": id, "x-github-event": name, "x-hub-signature-256": signature } = headers;
      return running.probot.webhooks.verifyAndReceive({ id, name, signature, payload: body }).then(
        () => 200,
        (error) => error.errors[0].status ?? 500,
      );
    },
    async drain() {
      const { queue, worker } = running;
      await queue.start(worker);
      await queue.idle();
      await queue.stop();
    },
    nextDueAt: () => running.queue.nextDueAt(),
    deadLetters: async () => (await listDeadLetters(store)).map(({ job }) => job),
    reviveDeadLetters: () => reviveDeadLetters(store),
    async restart({ periodic = true } = {}) {
      running = await boot();
      if (periodic) await tick();
    },
    tick,
    stop: () => running.queue.stop(),
  };
}
