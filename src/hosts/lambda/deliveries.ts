import { group } from "d3-array";
import { JSONParse } from "json-with-bigint";
import * as z from "zod";
import { DAY_MS, MINUTE_MS } from "../../model/durations.ts";
import type { GitHubClient } from "../../tracker/github/client.ts";

/** GitHub redelivers nothing older. */
const KEPT_MS = 3 * DAY_MS;
/** The least pause after each failed attempt. Together they outlast a weekend's outage, and then the tries end. */
const PAUSES_MS = [1, 15, 60, 180, 480, 960, 1920].map((minutes) => minutes * MINUTE_MS);

const attemptSchema = z.object({
  /** 64 bits, which `JSON.parse` would round to some other delivery's id. */
  id: z.union([z.bigint(), z.int()]).transform(String),
  guid: z.string(),
  delivered_at: z.iso.datetime({ offset: true }).transform((time) => Date.parse(time)),
  redelivery: z.boolean(),
  status_code: z.number(),
  event: z.string(),
});

/** One try of GitHub's to deliver a webhook. All tries of one webhook share its `guid`. */
export type Attempt = z.infer<typeof attemptSchema>;

/** Lists the app's delivery attempts of the last three days. */
export async function listAttempts(github: GitHubClient, now: number): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (let url: string | null = "/app/hook/deliveries?per_page=100"; url; ) {
    const answer = await github.send({ url });
    const page = z.array(attemptSchema).parse(JSONParse(answer.text));
    const recent = page.filter(({ delivered_at }) => now - delivered_at < KEPT_MS);
    attempts.push(...recent);
    // The list is newest first.
    url = recent.length === page.length ? answer.nextPage : null;
  }
  return attempts;
}

export interface Failures {
  /** The first attempt of each webhook that should be sent again now, oldest first. */
  due: Attempt[];
  /** How many webhooks are between two tries. */
  waiting: number;
  /** How many have had all their tries. */
  abandoned: number;
}

/** Finds the webhooks that never arrived. GitHub's list is the only state: it shows how often each was tried. */
export function findFailures(attempts: Attempt[], now: number): Failures {
  const byGuid = group(attempts, ({ guid }) => guid);
  const failures: Failures = { due: [], waiting: 0, abandoned: 0 };
  for (const tries of byGuid.values()) {
    if (tries.some(({ status_code }) => status_code >= 200 && status_code < 300)) continue;
    // Once the first attempt is too old to be listed, the attempts are undercounted and the retries would never end.
    const first = tries.find(({ redelivery }) => !redelivery);
    const pauseMs = PAUSES_MS[tries.length - 1];
    if (!first || pauseMs === undefined) failures.abandoned++;
    else if (tries.some(({ delivered_at }) => now - delivered_at < pauseMs)) failures.waiting++;
    else failures.due.push(first);
  }
  failures.due.sort((a, b) => a.delivered_at - b.delivered_at);
  return failures;
}
