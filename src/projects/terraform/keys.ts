// How code has moved over the years, so that a crash is still recognised after the move.

import { localName, packageName } from "../../languages/go/index.ts";
import type { ClassifiedFrame, MessageKind, Ruling, Stack } from "../../languages/stack.ts";
import { cycleIn } from "../../languages/stack.ts";
import type { Crash, Frame } from "../../model/facts.ts";
import { baseName } from "../../text/paths.ts";
import { BUILT_IN_PROVIDER, CORE, PROVIDER_MODULE, SERVICE_PACKAGE } from "./frames.ts";

/** Packages, by their last path element, and the name that they are compared under. */
const RENAMED_PACKAGES: ReadonlyMap<string, string> = new Map([
  // OpenTofu's names for core's main package and for the built-in provider.
  ["tofu", "terraform"],
  ["opentf", "terraform"],
  ["tf", "terraform"],
  // The plugin client has a copy for each protocol version.
  ["plugin6", "plugin"],
  // Most functions moved from core to cty in 0.13.
  ["stdlib", "funcs"],
]);

/** AWS services whose resources were never named after them, as `aws_instance` is not. */
const UNPREFIXED_SERVICES: ReadonlySet<string> = new Set(["ec2", "elbv2"]);

/** A message of this many words is particular enough to name a bug within one file. */
const TELLING_WORDS = 5;
// Sample: the `Aws` of resourceAwsInstanceRead, or the `AzureRm` of flattenAzureRmCosmosDBAccount
const FORMER_NAME_PREFIX = /(?<=[a-z])(?:Aws|AWS|Arm|AzureR[Mm])(?=[A-Z])/;
// Sample: all but `bastion_host` in resource_arm_bastion_host.go and in bastion_host_resource.go
const FILE_NOISE = /^(?:resource|data_source)_(?:aws_|arm_)?|(?:_resource|_data_source)?\.go$/g;
// Sample: the `resource` of resourceClusterRead
const RESOURCE_KIND = /^(?:resource|datasource)/;
// Sample: Invalid address to set: []string{"tags", "0"}, which names an attribute in the provider's code
const BAD_ADDRESS = /^Invalid address to set: \[\]string\{"(?<attribute>\w+)/;

/** A function's name, less all that changes between builds, releases and forks of the same code. */
export function stableName(frame: Frame): string {
  const provider = providerOwning(frame);
  const service = SERVICE_PACKAGE.exec(frame.function)?.groups?.service;
  // A provider's packages are rearranged often, but its services may each have a function of the same name.
  if (provider) return `${[provider, service].filter(Boolean).join("/")}.${localName(frame)}`;
  const name = packageName(frame);
  const renamed = (CORE.test(frame.function) || name === "stdlib") && RENAMED_PACKAGES.get(name);
  return `${renamed || name}.${localName(frame)}`;
}

export function messageKind({ message, component }: Crash, { firstClause }: MessageKind): string | null {
  const attribute = BAD_ADDRESS.exec(message)?.groups?.attribute;
  if (attribute) return `address ${attribute}`;
  return component === null ? null : (firstClause ?? null);
}

/** The ways to say where one of Terraform's components crashed, the most lasting first. People quote these keys. */
export function componentPlaces({ crash, message, frames, blame }: Stack): Ruling | null {
  if (crash.component === null || !blame) return null;
  if (message.fault === "recursion") return cycleIn(frames.map(({ name }) => name));
  const { site, culprit, path, isComplete } = blame;
  if (!isComplete) return { reason: "the stack ends among helpers, before it shows who misused them" };
  const { calledFunction } = crash;
  const { name, frame } = culprit;
  // With nothing but helpers above the plumbing, all of them together stand in for the culprit.
  const above = culprit === site ? path.slice(1) : [site, ...path.slice(1, -1).slice(-1)];
  const route = above.map((each) => each.name).join(" ");
  const byRoute = (places: (string | null)[]): Ruling => ({
    places: places.flatMap((place) => (place ? `${route} < ${place}` : [])),
    isFinal: true,
  });

  if (culprit.isNameless) {
    const file = frame.file && baseName(frame.file);
    const byFunction = calledFunction ? `function ${calledFunction}` : route && file && `${name} ${file}`;
    return byRoute([byFunction, file && `${name} ${file}:${frame.line}`]);
  }
  // A fault in the plumbing that calls functions shows only which function was called.
  if (path.length === 0 && calledFunction) return { places: [`${name} function ${calledFunction}`], isFinal: true };
  return byRoute(culpritNames(crash, culprit, culprit === site && message.kind.split(" ").length >= TELLING_WORDS));
}

/** The names that a culprit has had. A leading space stands where a plugin would have its name. */
function culpritNames(crash: Crash, { frame, name }: ClassifiedFrame, hasTellingMessage: boolean): string[] {
  // Every provider's `main` package has the same name, and many were copied from the same tutorial.
  if (frame.function.startsWith("main.") && crash.provider) return [`${crash.provider} ${name}`];
  const provider = providerOwning(frame);
  if (!provider || !frame.file) return [` ${name}`];
  const file = baseName(frame.file);
  const names = [` ${name}`, nameAcrossSplit(provider, frame, file)];
  // This one survives a renaming of the function, as when a provider moves to the plugin framework.
  return hasTellingMessage ? [...names, `${name.split(".", 1)[0]} ${file}`] : names;
}

/**
 * A provider's function by its name and file, spelled the same before and after the provider was split into services:
 * `aws.resourceAwsEksClusterRead` in `resource_aws_eks_cluster.go`, and `eks.resourceClusterRead` in `cluster.go`.
 */
function nameAcrossSplit(provider: string, frame: Frame, fileName: string): string {
  const service = SERVICE_PACKAGE.exec(frame.function)?.groups?.service ?? "";
  const prefix = provider === "aws" && !UNPREFIXED_SERVICES.has(service) ? service : "";
  const name = localName(frame).replace(FORMER_NAME_PREFIX, "").toLowerCase();
  const file = fileName.replace(FILE_NOISE, "").replaceAll("_", "");
  return `${provider} ${name.replace(RESOURCE_KIND, (kind) => kind + prefix)} ${prefix}${file}`;
}

/** The provider whose own code a frame is. A beta provider is generated from the same source as its sibling. */
function providerOwning({ function: name }: Frame): string | null {
  const provider = (BUILT_IN_PROVIDER.exec(name) ?? PROVIDER_MODULE.exec(name))?.groups?.name;
  return provider?.replace("-beta", "") ?? null;
}
