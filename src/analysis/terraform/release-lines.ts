// Lines that are known to exist. Later ones are learnt from a repository's own labels and releases.
import type { ToolName } from "../../model/facts.ts";

/** The first and last minor version of each major one. */
const TOOL_LINES: Record<ToolName, Record<number, readonly [first: number, last: number]>> = {
  terraform: { 0: [1, 15], 1: [0, 15] },
  opentofu: { 1: [6, 11] },
};

const LAST_PROVIDER_MAJOR = new Map([
  ["aws", 6],
  ["azurerm", 4],
  ["google", 7],
]);

export function isKnownToolLine(tool: ToolName, major: number, minor: number): boolean {
  const minors = TOOL_LINES[tool][major];
  return minors !== undefined && minor >= minors[0] && minor <= minors[1];
}

export function isKnownProviderMajor(provider: string, major: number): boolean {
  return major <= (LAST_PROVIDER_MAJOR.get(provider) ?? -1);
}
