import { createServer } from "node:http";
import type { Probot } from "probot";
import { Counter, Gauge, Registry } from "prom-client";
import type { Log } from "../../jobs/log.ts";
import type { Backlog } from "../../queue/stored.ts";
import { hasCode } from "../../store/file-system.ts";
import { type Address, listen } from "./address.ts";

/** What Prometheus can scrape. It names no repository and no issue. */
export class Metrics {
  readonly #backlog: () => Promise<Backlog>;
  readonly #registry = new Registry();
  readonly #jobs = new Counter({
    name: "inquest_jobs_total",
    help: "Runs of jobs, by kind and outcome.",
    // Prometheus keeps the label `job` for itself.
    labelNames: ["kind", "outcome"],
    registers: [this.#registry],
  });
  readonly #depth = this.#gauge("inquest_queue_depth", "Jobs that are running, waiting or set for later.");
  readonly #age = this.#gauge("inquest_queue_age_seconds", "How long the oldest waiting job has waited.");
  readonly #rateLimit = this.#gauge("inquest_rate_limit_remaining", "Requests left, as GitHub last said.", [
    "installation",
    "resource",
  ]);

  constructor(backlog: () => Promise<Backlog>) {
    this.#backlog = backlog;
  }

  /** A log that also counts the one line that each job writes. */
  countJobs(log: Log): Log {
    const counting = (level: keyof Log) => (fields: object, message: string) => {
      if ("job" in fields && "outcome" in fields)
        this.#jobs.inc({ kind: `${fields.job}`, outcome: `${fields.outcome}` });
      log[level](fields, message);
    };
    return { info: counting("info"), warn: counting("warn"), error: counting("error") };
  }

  /** A Probot whose installations' clients report the rate limit in each answer. */
  watchRateLimit(probot: Pick<Probot, "auth">): Pick<Probot, "auth"> {
    return {
      auth: async (installation) => {
        const octokit = await probot.auth(installation);
        if (installation === undefined) return octokit;
        const note = (headers: Record<string, unknown> = {}): void => {
          const remaining = Number(headers["x-ratelimit-remaining"]);
          const resource = String(headers["x-ratelimit-resource"] ?? "core");
          if (Number.isFinite(remaining)) this.#rateLimit.set({ installation, resource }, remaining);
        };
        octokit.hook.after("request", ({ headers }) => note(headers));
        octokit.hook.error("request", (error) => {
          if ("response" in error) note(error.response?.headers);
          throw error;
        });
        return octokit;
      },
    };
  }

  async listen(address: Address): Promise<{ stop(): void }> {
    const server = createServer((request, response) => {
      if (request.url?.split("?")[0] !== "/metrics") return void response.writeHead(404).end();
      this.#scrape().then(
        (text) => response.writeHead(200, { "content-type": this.#registry.contentType }).end(text),
        () => response.writeHead(500).end(),
      );
    });
    await listen(server, address).catch((error: unknown) => {
      throw hasCode(error, "EADDRINUSE")
        ? new Error("That port is in use: set INQUEST_METRICS_PORT to a free one.")
        : error;
    });
    return { stop: () => server.close().closeAllConnections() };
  }

  async #scrape(): Promise<string> {
    const { depth, ageMs } = await this.#backlog();
    this.#depth.set(depth);
    this.#age.set(ageMs / 1000);
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.#registry] });
  }
}
