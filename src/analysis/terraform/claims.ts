import { CAPS } from "../../model/caps.ts";
import type { Facts, ToolName } from "../../model/facts.ts";
import { providerOfType } from "./addresses.ts";
import { isWellKnownProvider } from "./known-providers.ts";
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
  readonly #providers = new Map<string, VersionEvidence>();
  readonly #hints = new Map<string | null, VersionEvidence>();

  tool(name: ToolName, version: string | null, trust: number): void {
    if (trust > (this.#toolName?.trust ?? 0)) this.#toolName = { name, trust };
    if (version) this.#toolVersions.set(name, better(this.#toolVersions.get(name), { version, trust }));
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

  /** Takes over the claims that earlier facts were made from. */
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
    const version = name && this.#toolVersions.get(name);
    const inUse = [...this.#providers].filter(([provider, claim]) => !this.#isOnlyAPrefix(provider, claim));
    const providers = inUse.map(([provider, claim]): [string, VersionEvidence] => {
      const hint = this.#hints.get(provider) ?? (inUse.length === 1 ? this.#hints.get(null) : undefined);
      return [provider, hint ? better(claim, hint) : claim];
    });
    return {
      tool: name ? { name, version: version?.version ?? null } : null,
      providers: providers.map(([provider, claim]) => ({ name: provider, version: claim.version })),
      trust: {
        toolName: this.#toolName?.trust ?? 0,
        toolVersion: version?.trust ?? 0,
        providers: Object.fromEntries(providers.map(([provider, claim]) => [provider, claim.trust])),
      },
    };
  }

  /** `google_project` does not show that `google` is in use when `google-beta` is there to serve it. */
  #isOnlyAPrefix(name: string, { trust }: VersionEvidence): boolean {
    if (trust !== TRUST.implied) return false;
    const serves = (other: string): boolean =>
      isWellKnownProvider(name) ? other.startsWith(`${name}-`) : other.includes(name) || name.startsWith(other);
    return [...this.#providers].some(([other, claim]) => claim.trust > TRUST.implied && serves(other));
  }
}

function better(known: VersionEvidence | undefined, claim: VersionEvidence): VersionEvidence {
  if (!known) return claim;
  if ((known.version === null) !== (claim.version === null)) return known.version === null ? claim : known;
  return claim.trust > known.trust ? claim : known;
}

/** Reads any spelling of either tool's name, such as `TF` or `tofu`. */
export function toolNamed(word: string): ToolName {
  return word.toLowerCase().includes("tofu") ? "opentofu" : "terraform";
}
