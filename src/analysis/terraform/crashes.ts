import type { Line } from "../../logs/lines/line.ts";
import { CAPS } from "../../model/caps.ts";
import type { Component, Crash } from "../../model/facts.ts";
import { crashIdentity } from "../distinct-crashes.ts";
import { type Panic, PanicReader } from "../go/panics.ts";
import { belowOriginalPanic } from "../go/stack.ts";
import { withoutVendorPrefix } from "../go/symbols.ts";
import { ADDRESS, providerOfType } from "./addresses.ts";
import { ownerOf, type Surroundings, toolInFrames } from "./attribution.ts";
import { type Plugin, parsePlugin } from "./binaries.ts";
import type { VersionFindings } from "./claims.ts";
import { blame } from "./culprit.ts";
import { isBuiltIntoCore } from "./ownership.ts";
import type { RunReader } from "./run.ts";
import { TRUST } from "./trust.ts";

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
const PROGRESS =
  /^(?:(?:Apply|Destroy) complete!|Plan: \d|(?:Changes to )?Outputs:|No changes\.|(?:Releas|Acquir)ing state lock|[\w-]+ = |\S+: (?:Refreshing|Creat|Read|Modif|Destr|Still )\w*(?: state| complete|\.\.\.| \w+\.\.\.))/;

const MOST_LINES_TO_PANIC = 8;
const MOST_LINES_TO_VERTEX = 300;

/** Turns the panics in a text into crashes: whose each is, at which version, and which frame is to blame. */
export class CrashReader {
  readonly #panics = new PanicReader<Surroundings>({
    ordinaryOutput: PROGRESS,
    contextAt: (line) => this.#surroundingsAt(line),
    onPanic: (panic, surroundings) => this.#add(panic, surroundings),
  });
  readonly #crashes = new Map<string, Crash>();
  readonly #quoted = new Set<Crash>();
  readonly #claims: VersionFindings;
  readonly #run: RunReader;
  #announced: { plugin: Plugin | null; line: number } | null = null;
  #lastBuiltIn: Component | null = null;
  /** A built-in provider's crash whose frames do not name it. The vertex that fails next does. */
  #unnamed: { crash: Crash; hasFailed: boolean } | null = null;

  constructor(claims: VersionFindings, run: RunReader) {
    this.#claims = claims;
    this.#run = run;
  }

  get wantsNextLine(): boolean {
    return this.#panics.wantsNextLine || this.#unnamed !== null;
  }

  read(line: Line): void {
    const binary = STACK_TRACE_FROM.exec(line.text)?.groups?.binary;
    if (binary) this.#announced = { plugin: parsePlugin(binary), line: line.number };
    const kind = BUILT_IN_STARTED.exec(line.text)?.groups?.kind;
    if (kind === "provider" || kind === "provisioner") this.#lastBuiltIn = kind;
    this.#panics.read(line);
    this.#nameProvider(line);
  }

  finish(): Crash[] {
    this.#panics.finish();
    const crashes = [...this.#crashes.values()].sort((a, b) => a.line - b.line);
    // A title or a sentence retells the crash that is printed in full elsewhere, often in other words.
    const printed = crashes.filter((crash) => !this.#quoted.has(crash));
    return printed.length > 0 ? printed : crashes;
  }

  #surroundingsAt(line: number): Surroundings {
    const announced = this.#announced;
    return {
      announced: announced && line - announced.line <= MOST_LINES_TO_PANIC ? announced.plugin : null,
      lastBuiltIn: this.#lastBuiltIn,
      run: this.#run.current,
      isToolLog: this.#run.current.tool !== null || this.#claims.hasToolLog,
    };
  }

  #add(panic: Panic, surroundings: Surroundings): void {
    const crash = toCrash(panic, surroundings);
    if (crash.message === "" && !crash.site) return;
    this.#run.noteCrash(surroundings.run);
    const identity = crashIdentity(crash);
    // Crashes with no stack must not use up the room of those that have one.
    const room = crash.site ? 3 * CAPS.crashes : CAPS.crashes;
    if (this.#crashes.has(identity) || this.#crashes.size >= room) return;
    this.#crashes.set(identity, crash);
    if (panic.isQuoted && panic.frames.length === 0) this.#quoted.add(crash);

    const tool = crash.component === "core" || isBuiltIntoCore(crash) ? toolInFrames(panic) : null;
    if (tool) this.#claims.tool(tool, null, TRUST.crash);
    const ownVersion = isBuiltInPlugin(panic) ? null : crash.version;
    if (crash.provider) this.#claims.provider(crash.provider, ownVersion, TRUST.crash);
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
function isBuiltInPlugin({ logger }: Panic): boolean {
  return logger !== null && parsePlugin(logger) === null;
}

function toCrash(panic: Panic, surroundings: Surroundings): Crash {
  const { message, line, calledFunction } = panic;
  const owner = ownerOf(panic, surroundings);
  const frames = belowOriginalPanic(panic.frames)
    .slice(0, CAPS.frames)
    .map((frame) => ({ ...frame, function: withoutVendorPrefix(frame.function) }));
  const { site = null, culprit = null } = blame(message, frames) ?? {};
  const isCoresBinary = owner.component === "core" || isBuiltInPlugin(panic);
  const version = isCoresBinary ? surroundings.run.version : owner.version;
  return { message, ...owner, version, site, culprit, frames, ...(calledFunction ? { calledFunction } : {}), line };
}
