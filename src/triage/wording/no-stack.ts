import parseVersion from "semver/functions/parse.js";
import type { Facts } from "../../model/facts.ts";
import { joined } from "../../text/markdown.ts";
import { awaitsLog, type Findings } from "../plan/findings.ts";
import { ownerName } from "./crash.ts";
import { providerName, toolCommand, toolName } from "./names.ts";

function pluginName({ stacklessCrash }: Findings): string {
  return stacklessCrash?.sign?.provider ? `The ${providerName(stacklessCrash.sign.provider)}` : "A plugin";
}

export function killedLines(findings: Findings): [headline: string, hint: string] {
  return [
    `${pluginName(findings)} was killed from outside, most often for lack of memory.`,
    "Give the machine or container more memory, or lower `-parallelism`.",
  ];
}

export function noStackHeadline(findings: Findings): string {
  const { main, stacklessCrash, gaps } = findings;
  const lack = gaps.some(({ kind }) => kind !== "minor")
    ? "what was read has no stack trace"
    : "the report has no stack trace";
  if (main) return `${joined(" in ", ["A crash", ownerName(main)])}, but ${lack}.`;
  if (stacklessCrash?.sign?.kind === "plugin-died") return `${pluginName(findings)} stopped responding, but ${lack}.`;
  return `${toolName(findings.evidence.facts.tool?.name)} reported a crash, but ${lack}.`;
}

/** Asks for exactly what is missing, which depends on the version. Null while a log that may hold it is unread. */
export function stackRequest(findings: Findings): string | null {
  if (awaitsLog(findings)) return null;
  const { facts } = findings.evidence;
  const isPlugin =
    findings.stacklessCrash?.sign?.kind === "plugin-died" || findings.main?.crash.component === "provider";
  const lacksVersion = facts.tool !== null && facts.tool.version === null;
  return joined(" ", [
    `Please ${whatToSend(facts, isPlugin)}${lacksVersion ? `, with the output of \`${toolCommand(facts.tool?.name)} version\`` : ""}.`,
    isPlugin && !findings.main && "If there is none, the plugin was probably killed for lack of memory.",
  ]);
}

function whatToSend({ tool, signs }: Facts, isPlugin: boolean): string {
  const version = parseVersion(tool?.version);
  if (version?.major === 0 && version.minor < 15) return "attach `crash.log` from the directory where you ran it";
  if (version && version.compareMain("1.1.0") < 0 && !isPlugin) {
    return "attach `crash.*.log` from the directory where you ran it";
  }
  if (isPlugin) {
    return "paste the output from `Stack trace from the … plugin` on, or attach the log of a run with `TF_LOG=debug`";
  }
  if (!signs.some(({ kind }) => kind === "banner"))
    return "paste the lines from `goroutine … [running]` to the end of the output";
  return `paste the terminal output below the crash banner${version || tool?.name === "opentofu" ? "" : ", or attach `crash.log` if one was written"}`;
}
