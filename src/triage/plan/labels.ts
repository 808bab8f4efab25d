import parseVersion from "semver/functions/parse.js";
import { isWellKnownProvider, serviceOf } from "../../analysis/terraform/ownership.ts";
import { isKnownProviderMajor, isKnownToolLine } from "../../analysis/terraform/release-lines.ts";
import { isNeighbouringProject, type Product, productOfRepository, providerOf } from "../../catalog/product.ts";
import { toolThatRan } from "../../catalog/records/evidence.ts";
import type { Settings } from "../../config/settings.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import { productVersion } from "../match/known-bug.ts";
import { awaitsLog, type Findings, isFault } from "./findings.ts";

export interface WantedLabel {
  name: string;
  /**
   * Whether it may be created if it is missing. Log text must not mint labels, so a version has to be one that was
   * released: `release` is how such a version starts.
   */
  create: boolean | { release: string };
}

const LONGEST_LABEL = 50;

// provider/{provider}
const PLACEHOLDER = /\{(?<name>[a-z]+)\}/g;

/** The labels that describe the author's own report. */
export function labelsFor(
  findings: Findings,
  templates: Settings["labels"],
  repository: RepositoryName,
): WantedLabel[] {
  const { main, stacklessCrash, known, rules } = findings;
  if (!isFault(findings)) return [];
  const home = productOfRepository(repository.name);
  const provider = blamedProvider(findings);
  const service = main && serviceOf(main.crash);
  const upstream = main?.upstream ? (providerOf(main.product) ?? main.product) : null;
  const isMissingStack = stacklessCrash?.kind === "no-stack";
  const labels = [
    (main || isMissingStack) && fill(templates.crash, {}, true),
    provider && provider !== providerOf(home) && fill(templates.provider, { provider }, isWellKnownProvider(provider)),
    !isNeighbouringProject(repository.name) && versionLabel(findings, templates.version, home),
    service && fill(templates.service, { service }, false),
    upstream &&
      fill(templates.upstream, { component: upstream }, upstream === main?.product || isWellKnownProvider(upstream)),
    (known?.issue || known?.proof.kind === "rule") && fill(templates.knownBug, {}, true),
    known?.status === "regression" && fill(templates.regression, {}, true),
    isMissingStack && !known && !awaitsLog(findings) && fill(templates.needsLogs, {}, true),
    ...rules.flatMap((rule) => rule.labels.map((name) => ({ name, create: true }))),
  ].flatMap((label) => (label && label.name.length <= LONGEST_LABEL ? label : []));
  return [...new Map(labels.map((label) => [label.name.toLowerCase(), label])).values()];
}

/** The provider that crashed or that the error names, not every one in use. */
function blamedProvider({ main, stacklessCrash, evidence }: Findings): string | null {
  if (main?.fingerprint) return main.crash.provider;
  const named = evidence.facts.errors.find(({ provider }) => provider)?.provider;
  return main?.crash.provider ?? stacklessCrash?.sign?.provider ?? named ?? null;
}

function versionLabel({ main, evidence }: Findings, setting: string | false, home: Product | null): WantedLabel | null {
  const tool = (main && toolThatRan(main)) ?? evidence.facts.tool;
  const product = home ?? tool?.name ?? null;
  const crashed = main && main.product === product ? main.crash.version : null;
  const version = parseVersion(crashed ?? productVersion(product, { ...evidence.facts, tool }));
  if (!version || !product || !setting) return null;
  const { major, minor, patch } = version;
  const usual = providerOf(product) ? "v{major}.x" : "v{major}.{minor}";
  const template = setting === "auto" ? usual : setting;
  const values = { major: `${major}`, minor: `${minor}`, patch: `${patch}` };
  if (template.includes("{patch}")) return fill(template, values, { release: `${major}.${minor}.${patch}` });
  const hasMinor = template.includes("{minor}");
  const isKnown =
    product === "terraform" || product === "opentofu"
      ? isKnownToolLine(product, major, minor)
      : !hasMinor && isKnownProviderMajor(providerOf(product) ?? "", major);
  return fill(template, values, isKnown || { release: hasMinor ? `${major}.${minor}` : `${major}` });
}

function fill(
  template: string | false,
  values: Record<string, string>,
  create: WantedLabel["create"],
): WantedLabel | null {
  if (!template) return null;
  const name = template.replace(PLACEHOLDER, (placeholder, key: string) => values[key] ?? placeholder);
  return { name, create: name === template || create };
}
