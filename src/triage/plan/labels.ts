import parseVersion from "semver/functions/parse.js";
import { toolThatRan } from "../../catalog/records/evidence.ts";
import type { Settings } from "../../config/settings.ts";
import { type Product, productVersion, providerOfProduct, providerProduct } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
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
  const home = projects.repositoryProduct(repository.name);
  const provider = blamedProvider(findings);
  const service = main && projects.crashService(main.crash);
  const upstream = main?.upstream ? main.product : null;
  const isWellKnown = (product: Product): boolean => projects.isWellKnown(product) ?? false;
  const isMissingStack = stacklessCrash?.kind === "no-stack";
  const labels = [
    (main || isMissingStack) && fill(templates.crash, {}, true),
    provider &&
      provider !== providerOfProduct(home) &&
      fill(templates.provider, { provider }, isWellKnown(providerProduct(provider))),
    !projects.isNeighbour(repository.name) && versionLabel(findings, templates.version, home),
    service && fill(templates.service, { service }, false),
    upstream && fill(templates.upstream, { component: providerOfProduct(upstream) ?? upstream }, isWellKnown(upstream)),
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
  const template = setting === "auto" ? projects.versionTemplate(product) : setting;
  if (!template) return null;
  const values = { major: `${major}`, minor: `${minor}`, patch: `${patch}` };
  if (template.includes("{patch}")) return fill(template, values, { release: `${major}.${minor}.${patch}` });
  const hasMinor = template.includes("{minor}");
  const isKnown = projects.hasReleaseLine(product, version, hasMinor);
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
