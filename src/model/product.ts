import type { Facts } from "./facts.ts";

/**
 * Something with versions of its own: a tool by its name, or a plugin as `provider/aws`. Versions of two products say
 * nothing about each other.
 */
export type Product = string;

/** Whatever an ordinary repository releases. */
export const OWN_PROJECT: Product = "project";

const PROVIDER_PREFIX = "provider/";

export function providerProduct(provider: string): Product {
  return PROVIDER_PREFIX + provider;
}

/** The provider's name, if the product is one. */
export function providerOfProduct(product: Product | null): string | null {
  return product?.startsWith(PROVIDER_PREFIX) ? product.slice(PROVIDER_PREFIX.length) : null;
}

/** The version of a product that these facts show to have run. */
export function productVersion(product: Product | null, facts: Facts): string | null {
  if (product === OWN_PROJECT) return facts.projectVersion ?? null;
  const provider = providerOfProduct(product);
  if (provider) return facts.providers.find(({ name }) => name === provider)?.version ?? null;
  return product !== null && facts.tool?.name === product ? facts.tool.version : null;
}

/** A line of a product's source on GitHub. */
export interface SourceLocation {
  repository: string;
  ref: string;
  path: string;
  line: number;
}

// Sample: 3.68.0 or 1.6.0-rc1, but not 1.4.2-dev, which has no tag
export const RELEASED_VERSION = /^\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)[\w.]*)?$/;
