// The library: the analysis, and the Probot app. Like the command line, it only ever grows.
import { Readable } from "node:stream";
import { type Environment, readHost } from "./config/host.ts";
import { type Analysis, analyzeInput } from "./contract/analysis.ts";

export { type Bot, type BotOptions, startBot } from "./hosts/bot.ts";
export type { Component, Crash, Facts, Frame, LoggedError, Secret, ToolName } from "./model/facts.ts";
export { InquestOctokit } from "./tracker/github/probot-octokit.ts";
export type { Analysis };

export interface AnalyzeOptions {
  /** Also read the logs that the input links to. */
  follow?: boolean;
  /** Where the host's `INQUEST_*` settings come from. The default is `process.env`. */
  env?: Environment;
}

/** Analyses a file or a URL, and gives the object that `inquest analyze --json` prints. What it cannot read is in `unread`. */
export async function analyze(
  input: string,
  { follow = false, env = process.env }: AnalyzeOptions = {},
): Promise<Analysis> {
  return (await analyzeInput(input, follow, readHost(env))).analysis;
}

/** The same for a log, an archive or an issue's text that is already in memory. */
export async function analyzeContent(
  content: string | Uint8Array,
  { follow = false, env = process.env }: AnalyzeOptions = {},
): Promise<Analysis> {
  const file = { name: "content", bytes: Readable.from([Buffer.from(content)]) };
  return (await analyzeInput(file, follow, readHost(env))).analysis;
}
