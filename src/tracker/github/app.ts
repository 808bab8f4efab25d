import { pino } from "pino";
import { Probot } from "probot";
import { ProbotInstallations } from "./installations.ts";
import { InquestOctokit } from "./probot-octokit.ts";

/** GitHub through the app's credentials, for a command that takes no webhooks. */
export function createInstallations(
  credentials: { appId: number; privateKey: string },
  baseUrl: string,
): ProbotInstallations {
  const probot = new Probot({ ...credentials, baseUrl, Octokit: InquestOctokit, log: pino({ level: "silent" }) });
  return new ProbotInstallations((installation) => probot.auth(installation));
}
