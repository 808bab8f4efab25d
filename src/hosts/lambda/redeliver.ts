import { readHost } from "../../config/host.ts";
import { describeError } from "../../jobs/log.ts";
import { RateLimitError } from "../../tracker/errors.ts";
import { GitHubClient, REQUEST_TIMEOUT_MS } from "../../tracker/github/client.ts";
import { findFailures, listAttempts } from "./deliveries.ts";
import { actingProbot } from "./probot.ts";
import type { Context, Runtime } from "./runtime.ts";
import { type Ssm, withSecrets } from "./secrets.ts";

export interface Redelivery {
  listed: number;
  redelivered: number;
  /** Failed webhooks that a later run will ask for. */
  waiting: number;
  abandoned: number;
}

/** Asks GitHub again for the webhooks that never arrived, since it resends none by itself. */
export function createRedeliverHandler(
  runtime: Runtime & { ssm: Ssm },
): (event: unknown, context: Context) => Promise<Redelivery> {
  const { env, now, log } = runtime;
  const { apiUrl } = readHost({ GHE_HOST: env.GHE_HOST, GHE_PROTOCOL: env.GHE_PROTOCOL });
  const connect = withSecrets(runtime, ["app-id", "private-key"], async (secrets) => {
    return new GitHubClient((await actingProbot(secrets, apiUrl).auth()).request, { now });
  });

  return async (_event, context) => {
    const started = now();
    const github = await connect();
    const attempts = await listAttempts(github, started);
    const { due, waiting, abandoned } = findFailures(attempts, started);

    let redelivered = 0;
    for (const { id, guid, event, status_code } of due) {
      if (context.getRemainingTimeInMillis() < REQUEST_TIMEOUT_MS) break;
      const fields = { delivery: guid, webhook: event, status: status_code };
      try {
        await github.send({ method: "POST", url: `/app/hook/deliveries/${id}/attempts` });
        redelivered++;
        log.info({ ...fields, outcome: "redelivered" }, "Asked for a webhook again");
      } catch (error) {
        log.warn({ ...fields, outcome: "failed", error: describeError(error) }, "Could not ask for a webhook again");
        if (error instanceof RateLimitError) break;
      }
    }
    const summary = { listed: attempts.length, redelivered, waiting: waiting + due.length - redelivered, abandoned };
    log[abandoned > 0 ? "warn" : "info"]({ ...summary, totalMs: now() - started }, "Checked deliveries");
    return summary;
  };
}
