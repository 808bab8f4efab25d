import { CAPS } from "../../../model/caps.ts";
import type { Facts, ToolName } from "../../../model/facts.ts";
import { providerOfType } from "../addresses.ts";
import { isWellKnownProvider } from "../known-providers.ts";
import { TRUST } from "./trust.ts";

interface VersionEvidence {
  version: string | null;
  trust: number;
}

/** What a text, or several, say about the tool and providers. Better evidence wins, and of equals the first. */
export class VersionFindings {
  readonly resourceTypes = new Set<string>();
  #toolName: { name: ToolName; trust: number } | null = null;
  readonly #toolVersions = new Map<ToolName, VersionEvidence>();
  #eitherToolVersion: VersionEvidence | undefined;
  readonly #providers = new Map<string, VersionEvidence>();
  readonly #hints = new Map<string | null, VersionEvidence>();

  tool(name: ToolName, version: string | null, trust: number): void {
    if (trust > (this.#toolName?.trust ?? 0)) this.#toolName = { name, trust };
    if (version) this.#toolVersions.set(name, better(this.#toolVersions.get(name), { version, trust }));
  }

  /** A version in JSON, where OpenTofu too calls it `terraform_version`. */
  eitherToolVersion(version: string | null, trust: number): void {
    this.#eitherToolVersion ??= { version, trust };
  }

  provider(name: string, version: string | null, trust: number): void {
    const known = this.#providers.get(name);
    // The provider named "terraform" is part of core.
    if (name === "terraform" || (!known && this.#providers.size >= CAPS.providers)) return;
    this.#providers.set(name, better(known, { version, trust }));
  }

  /** A version that counts only if something else shows the provider in use. With no name, it must be the only one. */
  providerVersion(name: string | null, version: string | null, trust: number): void {
    if (this.#hints.size < CAPS.providers) this.#hints.set(name, better(this.#hints.get(name), { version, trust }));
  }

  resourceType(type: string): void {
    if (this.resourceTypes.size < CAPS.resourceTypes) this.resourceTypes.add(type);
    const provider = providerOfType(type);
    if (provider) this.provider(provider, null, TRUST.implied);
  }

  /** Takes in another text's facts, each with the trust that it had there. */
  restate({ tool, providers, trust }: Facts): void {
    const providerTrust = new Map(Object.entries(trust?.providers ?? {}));
    if (tool?.name) {
      this.tool(tool.name, null, trust?.toolName ?? TRUST.prose);
      this.tool(tool.name, tool.version, trust?.toolVersion ?? TRUST.prose);
    }
    for (const { name, version } of providers) this.provider(name, version, providerTrust.get(name) ?? TRUST.prose);
  }

  /** Whether the tool's own output, and not just the reporter, shows that it ran. */
  get hasToolLog(): boolean {
    return (this.#toolName?.trust ?? 0) >= TRUST.logHeader;
  }

  conclude(): Pick<Facts, "tool" | "providers" | "trust"> {
    const name = this.#toolName?.name;
    const version = name && (this.#toolVersions.get(name) ?? this.#eitherToolVersion);
    const inUse = [...this.#providers].filter(([provider, evidence]) => !this.#isOnlyAPrefix(provider, evidence));
    const providers = inUse.map(([provider, evidence]): [string, VersionEvidence] => {
      const hint = this.#hints.get(provider) ?? (inUse.length === 1 ? this.#hints.get(null) : undefined);
      return [provider, hint ? better(evidence, hint) : evidence];
    });
    return {
      tool: name ? { name, version: version?.version ?? null } : null,
      providers: providers.map(([provider, evidence]) => ({ name: provider, version: evidence.version })),
      trust: {
        toolName: this.#toolName?.trust ?? 0,
        toolVersion: version?.trust ?? 0,
        providers: Object.fromEntries(providers.map(([provider, evidence]) => [provider, evidence.trust])),
      },
    };
  }

  /** `google_project` does not show that `google` is in use when `google-beta` is there to serve it. */
  #isOnlyAPrefix(name: string, { trust }: VersionEvidence): boolean {
    if (trust !== TRUST.implied) return false;
    const serves = (other: string): boolean =>
      isWellKnownProvider(name) ? other.startsWith(`${name}-`) : other.includes(name) || name.startsWith(other);
    return [...this.#providers].some(([other, evidence]) => evidence.trust > TRUST.implied && serves(other));
  }
}

export function mergeVersions(all: readonly Facts[]): Partial<Facts> {
  const versions = new VersionFindings();
  for (const facts of all) versions.restate(facts);
  return versions.conclude();
}

function better(known: VersionEvidence | undefined, evidence: VersionEvidence): VersionEvidence {
  if (!known) return evidence;
  if ((known.version === null) !== (evidence.version === null)) return known.version === null ? evidence : known;
  return evidence.trust > known.trust ? evidence : known;
}

/** Reads any spelling of either tool's name, such as `TF` or `tofu`. */
export function toolNamed(word: string): ToolName {
  return word.toLowerCase().includes("tofu") ? "opentofu" : "terraform";
}
