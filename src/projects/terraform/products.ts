import { go } from "../../languages/go/index.ts";
import { languageOf } from "../../languages/index.ts";
import type { Codebase } from "../../model/codebase.ts";
import type { Crash, Facts, ToolName } from "../../model/facts.ts";
import { type Product, providerProduct } from "../../model/product.ts";
import { isBuiltIntoCore } from "./ownership.ts";

const PROVIDER_REPOSITORY_PREFIX = "terraform-provider-";
// Sample: terraform-plugin-sdk, terragrunt, tflint
const NEIGHBOUR = /^(?:terra|tofu|opentofu|tf|packer|pulumi|atlantis)/i;

export function isTool(product: Product): product is ToolName {
  return product === "terraform" || product === "opentofu";
}

export function crashProduct(crash: Crash, tool: ToolName | null): Product | null {
  if (crash.component === null) return null;
  if (crash.component !== "provider" || isBuiltIntoCore(crash)) return tool;
  return crash.provider && providerProduct(crash.provider);
}

export function repositoryProduct(name: string): Product | null {
  const lower = name.toLowerCase();
  if (isTool(lower)) return lower;
  const isProvider = lower.startsWith(PROVIDER_REPOSITORY_PREFIX);
  return isProvider ? providerProduct(lower.slice(PROVIDER_REPOSITORY_PREFIX.length)) : null;
}

export function isNeighbour(name: string): true | null {
  return (repositoryProduct(name) === null && NEIGHBOUR.test(name)) || null;
}

/** Terraform is written in Go. Any other trace in its output is a provisioner's script's, or part of an API's answer. */
export function isPassedOn(crash: Crash, { tool }: Facts, codebase: Codebase): boolean {
  if (crash.language === go.name) return false;
  if (repositoryProduct(codebase.name)) return true;
  return (
    Boolean(tool?.name) &&
    !crash.frames.some((frame) => languageOf(crash).describeFrame(frame, codebase).origin === "own")
  );
}
