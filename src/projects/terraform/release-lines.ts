// Lines that are known to exist. Later ones are learnt from a repository's own labels and releases.
import type { ToolName } from "../../model/facts.ts";
import { type Product, providerOfProduct } from "../../model/product.ts";
import { isTool } from "./products.ts";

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

export function hasReleaseLine(
  product: Product,
  { major, minor }: { major: number; minor: number },
  namesMinor: boolean,
): true | null {
  if (!isTool(product)) {
    return (!namesMinor && major <= (LAST_PROVIDER_MAJOR.get(providerOfProduct(product) ?? "") ?? -1)) || null;
  }
  const minors = TOOL_LINES[product][major];
  return (minors !== undefined && minor >= minors[0] && minor <= minors[1]) || null;
}
