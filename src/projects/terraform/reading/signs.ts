import type { Line } from "../../../logs/lines/line.ts";
import type { LoggedError, Sign } from "../../../model/facts.ts";
import { parsePlugin } from "../binaries.ts";

// Sample: !!!!!!!!!!!!!!!!!!!!!!!!!!! TERRAFORM CRASH !!!!!!!!!!!!!!!!!!!!!!!!!!!!
const BANNER = /!!! (?:TERRAFORM|OPENTOFU) CRASH !!!|^(?:Terraform|OpenTofu) crashed! This is always/;
export const KILLED_STATUSES = ["signal: killed", "exit status 137"];
// Sample: provider: plugin process exited: path=…/terraform-provider-aws_v4.8.0_x5 pid=311 error="signal: killed"
const PLUGIN_KILLED = new RegExp(`plugin process exited.{0,1000}error="?(?:${KILLED_STATUSES.join("|")})`);
// Sample: Stack trace from the terraform-provider-aws_v5.0.0_x5 plugin:
const PLUGIN_CRASHED = /trace from the \S{1,160} plugin:|The \S{1,160} plugin crashed!/;
// Sample: the file name in either of those
const PLUGIN_NAME = /terraform-provi(?:der|sioner)-[\w.+-]{1,120}(?![\w.+-]*[\\/])/;
// Sample: rpc error: code = Unavailable desc = transport is closing
const PLUGIN_GONE =
  /^Plugin did not respond|plugin crashed!|(?:^|: |= )(?:transport is closing|connection is shut down|plugin exited before we could connect)\.?$/;
// Sample: unexpected EOF, which a network can cause too
const MAYBE_PLUGIN_GONE =
  /^Request cancelled$|(?:^|: )unexpected EOF$|code = (?:Canceled desc = context canceled|Unavailable desc = (?:connection error|error reading from server))/;

export function signIn({ text, number }: Line): Sign | null {
  if (BANNER.test(text)) return { kind: "banner", provider: null, line: number };
  const kind = PLUGIN_KILLED.test(text) ? "plugin-killed" : PLUGIN_CRASHED.test(text) && "plugin-died";
  if (!kind) return null;
  const plugin = parsePlugin(PLUGIN_NAME.exec(text)?.[0] ?? "");
  return { kind, provider: plugin?.kind === "provider" ? plugin.name : null, line: number };
}

export function signOfError({ summary, provider, line }: LoggedError): Sign | null {
  return PLUGIN_GONE.test(summary) ? { kind: "plugin-died", provider, line } : null;
}

/** Whether an error is what core says when a plugin dies, and not a fault of its own. */
export function isSymptom(summary: string): boolean {
  return PLUGIN_GONE.test(summary) || MAYBE_PLUGIN_GONE.test(summary);
}
