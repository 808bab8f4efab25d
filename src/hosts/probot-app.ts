import type { Probot } from "probot";
import { jobsForEvent } from "../jobs/events.ts";
import type { Queue } from "../queue/queue.ts";

/** The Probot app. It turns events into jobs, and a webhook is answered as soon as they are saved. */
export function createApp(queue: Queue, now: () => number = Date.now): (probot: Probot) => void {
  return (probot) => {
    probot.onAny(async ({ id, name, payload }) => {
      const jobs = jobsForEvent(id, name, payload, new Date(now()).toISOString());
      await Promise.all(jobs.map((job) => queue.enqueue(job)));
    });
  };
}
