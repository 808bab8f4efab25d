import { go, importedFrom, moduleOfFile } from "../../languages/go/index.ts";
import type { Crash, Frame, ToolName } from "../../model/facts.ts";
import type { SourceLocation } from "../../model/product.ts";
import { RELEASED_VERSION } from "../../model/product.ts";
import { baseName } from "../../text/paths.ts";
import { BUILT_IN_PROVIDER, CORE, SERVICE_PACKAGE } from "./frames.ts";
import { repositoryOfProvider } from "./known-providers.ts";

const TOOL_REPOSITORIES = { terraform: "hashicorp/terraform", opentofu: "opentofu/opentofu" } as const;
/** The organisation that held providers until 2020. Each has moved on, to a place that its import path does not give. */
const FORMER_OWNER = "terraform-providers/";

// Sample: github.com/hashicorp/terraform/plugin.(*ResourceProviderServer).Apply
const PROVIDER_SERVER = /\(\*ResourceProviderServer\)/;

/** Whether the provider that crashed was part of core's binary, as before 0.10. Its version is then core's. */
export function isBuiltIntoCore({ component, frames }: Crash): boolean {
  if (component !== "provider") return false;
  if (frames.some((frame) => BUILT_IN_PROVIDER.test(frame.function))) return true;
  // With only the SDK's frames to go by: a provider of its own would have had to vendor them, or fetch them as a module.
  const isCoresCheckout = ({ function: name, file }: Frame): boolean =>
    CORE.test(name) && file !== null && !file.includes("/vendor/") && !moduleOfFile(file);
  const shown = frames.filter((frame) => !go.describeFrame(frame, null).isBuiltIn);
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

/** By name alone, so that a fork is at home too. Google's beta provider shares the tracker of the other. */
export function upstreamRepository(crash: Crash, tool: ToolName | null, name: string): string | null {
  const home = homeRepository(crash, tool);
  const isHere = [name, `${name}-beta`].some((own) => baseName(home ?? "").toLowerCase() === own.toLowerCase());
  return isHere ? null : home;
}

/** The culprit's line at the tag of the release that crashed. A frame in a module says where it is by itself. */
export function sourceLocation(crash: Crash, tool: ToolName | null): SourceLocation | null {
  const { culprit, version } = crash;
  const imported = culprit && importedFrom(culprit);
  if (!culprit?.file || !culprit.line || !imported?.path || moduleOfFile(culprit.file)) return null;
  if (!version || !RELEASED_VERSION.test(version)) return null;
  const isCores = crash.component === "core" || isBuiltIntoCore(crash);
  const repository = isCores ? coreRepository(crash, tool) : homeRepository(crash, tool);
  if (!repository) return null;
  const { line, file } = culprit;
  const ref = `v${version}`;
  if (file.includes("/vendor/")) return { repository, ref, path: file.slice(file.indexOf("/vendor/") + 1), line };
  return baseName(imported.repository) === baseName(repository) ? { repository, ref, path: imported.path, line } : null;
}

/** The part of a large provider that crashed, such as `ec2`. */
export function serviceOf({ component, culprit, frames }: Crash): string | null {
  if (component !== "provider") return null;
  const services = [culprit, ...frames].map((frame) => frame && SERVICE_PACKAGE.exec(frame.function)?.groups?.service);
  return services.find(Boolean) ?? null;
}

function coreRepository({ frames }: Crash, tool: ToolName | null): string | null {
  const imported = frames.filter((frame) => CORE.test(frame.function)).map((frame) => importedFrom(frame)?.repository);
  return (
    Object.values(TOOL_REPOSITORIES).find((name) => imported.includes(name)) ??
    (tool && TOOL_REPOSITORIES[tool]) ??
    null
  );
}
