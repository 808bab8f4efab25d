import { go } from "../../../languages/go/index.ts";
import type { PrintedCrash } from "../../../languages/language.ts";
import type { Line } from "../../../logs/lines/line.ts";
import type { Component, Crash, Facts } from "../../../model/facts.ts";
import { ADDRESS, providerOfType } from "../addresses.ts";
import { type Plugin, parsePlugin } from "../binaries.ts";
import { isBuiltIntoCore } from "../ownership.ts";
import { ownerOf, type Surroundings, toolInFrames } from "./attribution.ts";
import type { RunReader } from "./run.ts";
import { TRUST } from "./trust.ts";
import type { VersionFindings } from "./version-findings.ts";

// Sample: Stack trace from the terraform-provider-aws_v5.0.0_x5 plugin:
const STACK_TRACE_FROM = /from the (?<binary>terraform-\S{1,160})(?: plugin:|$)/;
// Sample: starting plugin: path=/usr/local/bin/terraform args="[/usr/local/bin/terraform internal-plugin provisioner file]"
const BUILT_IN_STARTED = /internal-plugin\W{1,4}(?<kind>provider|provisioner)\b/;
// Sample: root: eval: *terraform.EvalConfigProvider, err: unexpected EOF
const CALL_FAILED = /err: .{0,400}unexpected EOF$/;
// Sample: [walkRefresh] Exiting eval tree: provider.nomad
const EXITING_VERTEX = new RegExp(
  String.raw`Exiting eval tree: (?:(?:module\.[\w-]+\.)*provider\.(?<provider>[a-z\d-]+)|${ADDRESS})`,
);

// Sample: Apply complete! Resources: 0 added, 0 changed, 0 destroyed.
export const PROGRESS =
  /^(?:(?:Apply|Destroy) complete!|Plan: \d|(?:Changes to )?Outputs:|No changes\.|(?:Releas|Acquir)ing state lock|[\w-]+ = |\S+: (?:Refreshing|Creat|Read|Modif|Destr|Still )\w*(?: state| complete|\.\.\.| \w+\.\.\.))/;

const MOST_LINES_TO_PANIC = 8;
const MOST_LINES_TO_VERTEX = 300;

/** Works out whose each panic in a text is, and at which version, from its frames and the lines around it. */
export class CrashOwners {
  readonly #versions: VersionFindings;
  readonly #run: RunReader;
  #announced: { plugin: Plugin | null; line: number } | null = null;
  #lastBuiltIn: Component | null = null;
  /** A built-in provider's crash whose frames do not name it. The vertex that fails next does. */
  #unnamed: { crash: Crash; hasFailed: boolean } | null = null;

  constructor(versions: VersionFindings, run: RunReader) {
    this.#versions = versions;
    this.#run = run;
  }

  get wantsNextLine(): boolean {
    return this.#unnamed !== null;
  }

  read(line: Line): void {
    const binary = STACK_TRACE_FROM.exec(line.text)?.groups?.binary;
    if (binary) this.#announced = { plugin: parsePlugin(binary), line: line.number };
    const kind = BUILT_IN_STARTED.exec(line.text)?.groups?.kind;
    if (kind === "provider" || kind === "provisioner") this.#lastBuiltIn = kind;
    this.#nameProvider(line);
  }

  crashStartsAt(line: number): (crash: Crash, printed: PrintedCrash) => void {
    const announced = this.#announced;
    const surroundings = {
      announced: announced && line - announced.line <= MOST_LINES_TO_PANIC ? announced.plugin : null,
      lastBuiltIn: this.#lastBuiltIn,
      run: this.#run.current,
      isToolLog: this.#run.current.tool !== null || this.#versions.hasToolLog,
    };
    return (crash, printed) => {
      if (crash.language === go.name) this.#attribute(crash, printed, surroundings);
    };
  }

  #attribute(crash: Crash, panic: PrintedCrash, surroundings: Surroundings): void {
    const owner = ownerOf(panic, surroundings);
    const isCoresBinary = owner.component === "core" || isBuiltInPlugin(panic);
    Object.assign(crash, owner, isCoresBinary && { version: surroundings.run.version });
    this.#run.noteCrash(surroundings.run);

    const tool = crash.component === "core" || isBuiltIntoCore(crash) ? toolInFrames(panic) : null;
    if (tool) this.#versions.tool(tool, null, TRUST.crash);
    const ownVersion = isBuiltInPlugin(panic) ? null : crash.version;
    if (crash.provider) this.#versions.provider(crash.provider, ownVersion, TRUST.crash);
    else if (crash.component === "provider" && panic.logger !== null) this.#unnamed = { crash, hasFailed: false };
  }

  #nameProvider({ text, number }: Line): void {
    if (!this.#unnamed) return;
    const { crash, hasFailed } = this.#unnamed;
    const { provider, type } = (hasFailed && EXITING_VERTEX.exec(text)?.groups) || {};
    crash.provider = provider ?? (type ? providerOfType(type) : null);
    this.#unnamed.hasFailed ||= CALL_FAILED.test(text);
    if (crash.provider || number - crash.line > MOST_LINES_TO_VERTEX) this.#unnamed = null;
  }
}

/** Core runs a built-in plugin by starting its own binary again. */
function isBuiltInPlugin({ logger }: PrintedCrash): boolean {
  return logger !== null && parsePlugin(logger) === null;
}

export function completeCrash(crash: Crash, facts: Facts): Crash | null {
  if (crash.component === null) return null;
  const provider = crash.provider ?? (crash.component === "provider" ? providerThatDied(facts) : null);
  return { ...crash, provider, version: crash.version ?? statedVersion(crash, provider, facts).version ?? null };
}

export function isVersionTyped(crash: Crash, facts: Facts): boolean | null {
  if (crash.component === null) return null;
  const { version, trust = TRUST.prose } = statedVersion(crash, crash.provider, facts);
  return version === crash.version && trust < TRUST.output;
}

/** The version that a text gives for the program that crashed, and how far its source is trusted. */
function statedVersion(
  crash: Crash,
  provider: string | null,
  { tool, providers, trust }: Facts,
): { version: string | null | undefined; trust: number | undefined } {
  return crash.component === "core" || isBuiltIntoCore(crash)
    ? { version: tool?.version, trust: trust?.toolVersion }
    : { version: providers.find(({ name }) => name === provider)?.version, trust: trust?.providers[provider ?? ""] };
}

function providerThatDied({ signs, errors, providers }: Facts): string | null {
  const blamed = [...signs, ...errors.filter((error) => error.symptom)].flatMap(({ provider }) => provider ?? []);
  const [only = null, ...others] = new Set(blamed.length > 0 ? blamed : providers.map(({ name }) => name));
  return others.length === 0 ? only : null;
}
