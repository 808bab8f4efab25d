import type { Line } from "../../../logs/lines/line.ts";
import type { Facts, ToolName } from "../../../model/facts.ts";
import { TRUST } from "./trust.ts";
import { toolNamed, type VersionFindings } from "./version-findings.ts";
import { normalizeVersion, VERSION } from "./version-number.ts";

const COMMANDS =
  "apply|console|destroy|fmt|force-unlock|get|graph|import|init|login|output|plan|providers|push|query|refresh|remote|show|state|taint|test|untaint|validate|workspace";

// Sample: Terraform version: 0.13.0 beta1
const LOG_HEADER = new RegExp(`^(?<tool>Terraform|OpenTofu) version: (?<version>${VERSION})`);
// Sample: Go runtime version: go1.19.3
const GO_VERSION = /^Go runtime version: go(?<version>\d[\w.]{1,12})/;
// Sample: on linux_amd64
const PLATFORM =
  /(?<![a-z])(?<platform>(?:linux|darwin|windows|freebsd|openbsd|solaris)_(?:amd64|arm64|arm|386|ppc64le|s390x))(?![a-z\d])/;
// Sample: CLI args: []string{"/usr/local/bin/terraform", "-chdir=a", "apply"}
const LOGGED_COMMAND = new RegExp(
  String.raw`^CLI (?:command )?args: \[\]string\{(?:"[^"]{0,400}", ){0,3}?"(?<command>${COMMANDS})"`,
);
// Sample: $ terraform plan -out=tfplan
const TYPED_COMMAND = new RegExp(
  String.raw`(?:^|[$%>❯+] |[\x60"']|^(?:\d\.|[*-]) (?:[Rr]un )?)(?:[A-Z_]{1,40}=\S{1,200} ){0,5}(?<tool>terraform|tofu)(?:\.exe)? (?:-chdir=\S{1,200} )?(?<command>${COMMANDS})(?![\w-])`,
);

/** Fewer records than this are an excerpt, which the reporter has already picked out for the reader. */
const LEAST_DEBUG_LINES = 15;

/** One run of the tool, as far as its log header or the command line before it shows. */
export interface Run {
  tool: ToolName | null;
  version: string | null;
  goVersion: string | null;
  command: string | null;
}

/** Follows how the tool was run. A file may hold many runs: the one that counts is the first to crash, else the first. */
export class RunReader {
  /** Replaced and never changed, so that a caller can keep it. */
  current: Run = { tool: null, version: null, goVersion: null, command: null };
  #crashed: Run | null = null;
  #first: Run | null = null;
  #platform: string | null = null;
  #debugLines = 0;
  readonly #versions: VersionFindings;

  constructor(versions: VersionFindings) {
    this.#versions = versions;
  }

  read({ text, level, logger }: Line): void {
    this.#platform ??= PLATFORM.exec(text)?.groups?.platform ?? null;
    if (level === null) this.#readTyped(text);
    else this.#debugLines++;
    // Built-in plugins are the same binary, and repeat the header with their own arguments.
    if (level !== null && logger === null) this.#readHeader(text);
  }

  noteCrash(run: Run): void {
    this.#crashed ??= run;
  }

  /** Notes the run's version, and returns the rest of what is known of it. */
  finish(): Pick<Facts, "goVersion" | "platform" | "command" | "debugLog"> {
    const { tool, version, goVersion } = this.#crashed?.tool ? this.#crashed : (this.#first ?? this.current);
    // Of several commands, the first is usually `init` and the last is the one that went wrong.
    const command = this.#crashed?.command ?? this.current.command;
    if (tool) this.#versions.tool(tool, version, TRUST.logHeader);
    const debugLog = this.#debugLines >= LEAST_DEBUG_LINES;
    return { goVersion, platform: this.#platform, command, debugLog };
  }

  #readTyped(text: string): void {
    const { tool, command } = TYPED_COMMAND.exec(text)?.groups ?? {};
    if (!tool || !command || this.current.tool) return;
    this.#versions.tool(toolNamed(tool), null, TRUST.implied);
    this.current = { ...this.current, command };
  }

  #readHeader(text: string): void {
    const { tool, version } = LOG_HEADER.exec(text)?.groups ?? {};
    if (tool && this.current.tool) this.#first ??= this.current;
    if (tool) this.current = { ...this.current, tool: toolNamed(tool), version: normalizeVersion(version) };
    const goVersion = GO_VERSION.exec(text)?.groups?.version;
    if (goVersion) this.current = { ...this.current, goVersion };
    const command = LOGGED_COMMAND.exec(text)?.groups?.command;
    if (command) this.current = { ...this.current, command };
  }
}
