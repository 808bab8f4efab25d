import { baseName, splitSymbol } from "../analysis/go/symbols.ts";
import { BUILT_IN_PROVIDER, CORE, PROVIDER_MODULE, SERVICE_PACKAGE } from "../analysis/terraform/frames.ts";
import {
  FILE_NOISE,
  FORMER_NAME_PREFIX,
  RENAMED_PACKAGES,
  UNPREFIXED_SERVICES,
} from "../analysis/terraform/renames.ts";
import type { Frame } from "../model/facts.ts";

/** What a closure in a package-level variable is called, once its number is gone. */
const NAMELESS = "init.func";

// Sample: the `.func1.2` or `.gowrap1` after a function's name
const CLOSURE_NUMBERS = /(?:\.(?:func|gowrap|deferwrap)?\d+)+(?=[.-]|$)/g;
// Sample: the `1` of main-range1, or the `-fm` of a method value
const COMPILER_SUFFIX = /(?<=-range)\d+|-fm$/g;
// Sample: the marks in (*terraformResourceImpl[...]).Read
const RECEIVER_MARKS = /[()*]|\[[^\]]*\]/g;
// Sample: glob..func70, which Go 1.21 renamed to init.func72, or the bare func·001 of Go 1.4
const PACKAGE_LEVEL = /^(?:glob\.\.func|func·\d+)$/;
// Sample: the /v2 of github.com/hashicorp/hcl/v2, or the .v2 of gopkg.in/yaml.v2
const MAJOR_VERSION = /[/.]v\d+$/;
// Sample: the `resource` of resourceClusterRead
const RESOURCE_KIND = /^(?:resource|datasource)/;

/** A function's name, less all that changes between builds, releases and forks of the same code. */
export function stableName(frame: Frame): string {
  const { importPath } = splitSymbol(frame.function);
  const provider = providerOwningFrame(frame);
  const service = SERVICE_PACKAGE.exec(frame.function)?.groups?.service;
  // A provider's packages are rearranged often, but its services may each have a function of the same name.
  if (provider) return `${[provider, service].filter(Boolean).join("/")}.${localName(frame)}`;
  const name = baseName(importPath.replace(MAJOR_VERSION, ""));
  const renamed = CORE.test(frame.function) || name === "stdlib" ? RENAMED_PACKAGES.get(name) : undefined;
  return `${renamed ?? name}.${localName(frame)}`;
}

/** Whether a frame is a closure that only a number tells from its neighbours. */
export function isNameless(frame: Frame): boolean {
  return localName(frame) === NAMELESS;
}

/**
 * A provider's function by its name and file, spelled the same before and after the provider was split into services:
 * `aws.resourceAwsEksClusterRead` in `resource_aws_eks_cluster.go`, and `eks.resourceClusterRead` in `cluster.go`.
 */
export function nameAcrossSplit(frame: Frame): string | null {
  const provider = providerOwningFrame(frame);
  if (!provider || !frame.file) return null;
  const service = SERVICE_PACKAGE.exec(frame.function)?.groups?.service ?? "";
  const prefix = provider === "aws" && !UNPREFIXED_SERVICES.has(service) ? service : "";
  const name = localName(frame).replace(FORMER_NAME_PREFIX, "").toLowerCase();
  const file = baseName(frame.file).replace(FILE_NOISE, "").replaceAll("_", "");
  return `${provider} ${name.replace(RESOURCE_KIND, (kind) => kind + prefix)} ${prefix}${file}`;
}

/** The provider whose own code a frame is. A beta provider is generated from the same source as its sibling. */
export function providerOwningFrame({ function: name }: Frame): string | null {
  const provider = (BUILT_IN_PROVIDER.exec(name) ?? PROVIDER_MODULE.exec(name))?.groups?.name;
  return provider?.replace("-beta", "") ?? null;
}

function localName(frame: Frame): string {
  const name = splitSymbol(frame.function)
    .local.replace(RECEIVER_MARKS, "")
    .replace(CLOSURE_NUMBERS, ".func")
    .replace(COMPILER_SUFFIX, "");
  return PACKAGE_LEVEL.test(name) ? NAMELESS : name;
}
