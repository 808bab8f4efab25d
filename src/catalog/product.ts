import { isBuiltIntoCore } from "../analysis/terraform/ownership.ts";
import type { Crash, ToolName } from "../model/facts.ts";

/** Something with versions of its own. Versions of two products say nothing about each other. */
export type Product = ToolName | `provider/${string}`;

const PROVIDER_REPOSITORY_PREFIX = "terraform-provider-";
const PROVIDER_PREFIX = "provider/";

/** The product whose release would fix the crash, if that is known. */
export function productOfCrash(crash: Crash, tool: ToolName | null): Product | null {
  if (crash.component === null) return null;
  if (crash.component !== "provider" || isBuiltIntoCore(crash)) return tool;
  return crash.provider ? `provider/${crash.provider}` : null;
}

/** The product that a repository releases, as far as its name tells. */
export function productOfRepository(name: string): Product | null {
  const lower = name.toLowerCase();
  if (lower === "terraform" || lower === "opentofu") return lower;
  if (!lower.startsWith(PROVIDER_REPOSITORY_PREFIX)) return null;
  return `provider/${lower.slice(PROVIDER_REPOSITORY_PREFIX.length)}`;
}

// terraform-plugin-sdk, terragrunt, tflint
const NEIGHBOUR = /^(?:terra|tofu|opentofu|tf|packer|pulumi|atlantis)/i;

/** Whether a repository is of Terraform's world and has versions of its own, but is neither core nor a provider. */
export function isNeighbouringProject(name: string): boolean {
  return productOfRepository(name) === null && NEIGHBOUR.test(name);
}

export function providerOf(product: Product | null): string | null {
  return product?.startsWith(PROVIDER_PREFIX) ? product.slice(PROVIDER_PREFIX.length) : null;
}
