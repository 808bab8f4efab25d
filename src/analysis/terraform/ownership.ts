import type { Crash, Frame, ToolName } from "../../model/facts.ts";
import { baseName, isStandardLibrary, moduleOfFile, splitSymbol } from "../go/symbols.ts";
import { BUILT_IN_PROVIDER, CORE, SERVICE_PACKAGE } from "./frames.ts";
import { repositoryOfProvider } from "./known-providers.ts";

export { isWellKnownProvider } from "./known-providers.ts";

export interface SourceLocation {
  repository: string;
  ref: string;
  path: string;
  line: number;
}

const TOOL_REPOSITORIES = { terraform: "hashicorp/terraform", opentofu: "opentofu/opentofu" } as const;
/** The organisation that held providers until 2020. Each has moved on, to a place that its import path does not give. */
const FORMER_OWNER = "terraform-providers/";

// Sample: github.com/hashicorp/hcl/v2/hclsyntax
const GITHUB_IMPORT = /^github\.com\/(?<repository>[\w.-]+\/[\w.-]+)(?:\/v\d+(?=\/|$))?(?:\/(?<directory>.+))?$/;
// Sample: v1.4.1-0.20200414143053-d3edf31b6320
const PSEUDO_VERSION = /\d{14}-(?<commit>[\da-f]{12})/;
// Sample: 3.68.0 or 1.6.0-rc1, but not 1.4.2-dev, which has no tag
const RELEASED_VERSION = /^\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)[\w.]*)?$/;
// Sample: github.com/hashicorp/terraform/plugin.(*ResourceProviderServer).Apply
const PROVIDER_SERVER = /\(\*ResourceProviderServer\)/;

/** Whether the provider that crashed was part of core's binary, as before 0.10. Its version is then core's. */
export function isBuiltIntoCore({ component, frames }: Crash): boolean {
  if (component !== "provider") return false;
  if (frames.some((frame) => BUILT_IN_PROVIDER.test(frame.function))) return true;
  // With only the SDK's frames to go by: a provider of its own would have had to vendor them, or fetch them as a module.
  const isCoresCheckout = ({ function: name, file }: Frame): boolean =>
    CORE.test(name) && file !== null && !file.includes("/vendor/") && !moduleOfFile(file);
  const shown = frames.filter((frame) => !isStandardLibrary(frame.function));
  return shown.some((frame) => PROVIDER_SERVER.test(frame.function)) && shown.every(isCoresCheckout);
}

/** The repository, as `owner/name`, that the crashing component lives in today. Null if unsure. */
export function homeRepository(crash: Crash, tool: ToolName | null): string | null {
  if (crash.component === "core") return coreRepository(crash, tool);
  if (crash.component !== "provider" || !crash.provider) return null;
  const suffix = `/terraform-provider-${crash.provider}`;
  const imported = crash.frames.map((frame) => importedFrom(frame)?.repository).find((name) => name?.endsWith(suffix));
  const known = repositoryOfProvider(crash.provider);
  // Providers that left HashiCorp kept their import paths for a long time. Any other owner is a fork or a namesake.
  if (!imported || imported.startsWith(FORMER_OWNER)) return known;
  return imported.startsWith("hashicorp/") ? (known ?? imported) : imported;
}

/** The culprit's line on GitHub, in the code that the reporter ran. Null when a link could point at the wrong line. */
export function sourceLocation(crash: Crash, tool: ToolName | null): SourceLocation | null {
  const { culprit, version } = crash;
  const imported = culprit && importedFrom(culprit);
  if (!imported || !culprit.file || !culprit.line || !culprit.file.endsWith(".go")) return null;
  const { line, file } = culprit;
  const path = [imported.directory, baseName(file)].filter(Boolean).join("/");

  const module = moduleOfFile(file);
  if (module) {
    const ref = PSEUDO_VERSION.exec(module.version)?.groups?.commit ?? module.version.replace("+incompatible", "");
    // A module below a repository's root has tags of its own, and a `replace` can swap in a fork.
    const isAsImported =
      module.path === path && file.replaceAll("!", "").toLowerCase().includes(imported.repository.toLowerCase());
    return isAsImported ? { repository: imported.repository, ref, path, line } : null;
  }

  if (!version || !RELEASED_VERSION.test(version)) return null;
  const isCores = crash.component === "core" || isBuiltIntoCore(crash);
  const repository = isCores ? coreRepository(crash, tool) : homeRepository(crash, tool);
  if (!repository) return null;
  const ref = `v${version}`;
  if (file.includes("/vendor/")) return { repository, ref, path: file.slice(file.indexOf("/vendor/") + 1), line };
  return baseName(imported.repository) === baseName(repository) ? { repository, ref, path, line } : null;
}

/** The part of a large provider that crashed, such as `ec2`. */
export function serviceOf({ component, culprit, frames }: Crash): string | null {
  if (component !== "provider") return null;
  const services = [culprit, ...frames].map((frame) => frame && SERVICE_PACKAGE.exec(frame.function)?.groups?.service);
  return services.find(Boolean) ?? null;
}

function coreRepository({ frames }: Crash, tool: ToolName | null): string | null {
  const imported = frames.filter((frame) => CORE.test(frame.function)).map((frame) => importedFrom(frame)?.repository);
  return Object.values(TOOL_REPOSITORIES).find((name) => imported.includes(name)) ?? (tool && TOOL_REPOSITORIES[tool]);
}

function importedFrom(frame: Frame): { repository: string; directory: string | undefined } | null {
  const { repository, directory } = GITHUB_IMPORT.exec(splitSymbol(frame.function).importPath)?.groups ?? {};
  return repository ? { repository, directory } : null;
}
