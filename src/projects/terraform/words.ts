import { go } from "../../languages/go/index.ts";
import type { Crash, Facts, Sign, ToolName } from "../../model/facts.ts";
import { code, joined, word } from "../../text/markdown.ts";
import { isWellKnownProvider } from "./known-providers.ts";
import { isTool } from "./products.ts";

const PROVIDER_NAMES = new Map([
  ["aws", "AWS"],
  ["azurerm", "AzureRM"],
  ["google", "Google"],
]);
const MOST_PROVIDERS_SHOWN = 4;

export function crashOwner({ component, provider }: Crash, tool: ToolName | null): string | null {
  if (component === "provider") return provider ? `the ${providerName(provider)}` : "a provider";
  if (component === "provisioner") return "a provisioner";
  return component === "core" ? `${toolName(tool)} core` : null;
}

export function setup(facts: Pick<Facts, "tool" | "providers">, foremost: string | null): string[] | null {
  const { tool } = facts;
  const providers = facts.providers.toSorted((a, b) => Number(b.name === foremost) - Number(a.name === foremost));
  const hidden = providers.length - MOST_PROVIDERS_SHOWN;
  const parts = [
    joined(" ", [tool?.name && toolName(tool.name), tool?.version && word(tool.version)]),
    ...providers
      .slice(0, MOST_PROVIDERS_SHOWN)
      .map(({ name, version }) => `${providerWord(name)} ${version ? word(version) : "provider"}`),
    hidden > 0 ? `${hidden} more` : "",
  ].filter(Boolean);
  return parts.length > 0 ? parts : null;
}

export function describeSign({ kind, provider }: Sign, { tool }: Facts): { clause: string; hint?: string } | null {
  const plugin = provider ? `The ${providerName(provider)}` : "A plugin";
  switch (kind) {
    case "banner":
      return { clause: `${toolName(tool?.name)} reported a crash` };
    case "plugin-died":
      return { clause: `${plugin} stopped responding` };
    case "plugin-killed":
      return {
        clause: `${plugin} was killed from outside, most often for lack of memory`,
        hint: "Give the machine or container more memory, or lower `-parallelism`.",
      };
    default:
      return null;
  }
}

/** Asks for exactly what is missing, which depends on the version. */
export function stackRequest(report: { crash: Crash | null; sign: Sign | null; facts: Facts }): string | null {
  const { crash, sign, facts } = report;
  const { tool } = facts;
  const isPlugin = sign?.kind === "plugin-died" || crash?.component === "provider";
  if ((!tool && !sign && !isPlugin) || (crash && crash.language !== go.name)) return null;
  const andVersion = tool && !tool.version ? `, with the output of \`${toolCommand(tool.name)} version\`` : "";
  return joined(" ", [
    `Please ${whatToSend(facts, isPlugin)}${andVersion}.`,
    isPlugin && !crash && "If there is none, the plugin was probably killed for lack of memory.",
  ]);
}

function whatToSend({ tool, signs }: Facts, isPlugin: boolean): string {
  const [major, minor = 0] = tool?.version?.split(".", 2).map(Number) ?? [];
  if (major === 0 && minor < 15) return "attach `crash.log` from the directory where you ran it";
  if (isPlugin) {
    return "paste the output from `Stack trace from the … plugin` on, or attach the log of a run with `TF_LOG=debug`";
  }
  if (major === 0 || (major === 1 && minor === 0)) return "attach `crash.*.log` from the directory where you ran it";
  if (!signs.some(({ kind }) => kind === "banner")) return go.stackRequest;
  const mayHaveFile = major === undefined && tool?.name !== "opentofu";
  return `paste the terminal output below the crash banner${mayHaveFile ? ", or attach `crash.log` if one was written" : ""}`;
}

export function toolName(tool: ToolName | null | undefined): string {
  if (tool && !isTool(tool)) return code(tool, 60);
  return tool === "opentofu" ? "OpenTofu" : "Terraform";
}

export function toolCommand(tool: ToolName | null): string {
  return tool === "opentofu" ? "tofu" : "terraform";
}

export function providerName(provider: string): string {
  return `${PROVIDER_NAMES.get(provider) ?? providerWord(provider)} provider`;
}

function providerWord(provider: string): string {
  return isWellKnownProvider(provider) ? provider : code(provider, 60);
}
