import type { Triggers } from "../../logs/lines/select.ts";
import { NeedleFinder } from "../../logs/needles.ts";

// Each reader must find its first line here, whatever prefixes and colour codes are around it, and asks for the rest.
// A needle has seven characters or more. It is the part of its phrase that starts least like the words of a trace.
const NEEDLES = [
  // Go's panics, and "panic in function implementation:"
  ...["panic: ", "PANIC: ", "fatal error: ", "entation:", "[running", "SIGSEGV", "SIGABRT"],
  // The banner, "Stack trace from the terraform-…", and a plugin's death
  ...["CRASH !!", "from the terraform-", "signal: killed"],
  // Errors: printed, listed, logged, and as JSON's "severity" and "@level"
  ...["Error: ", "occurred:", "[ERROR] vertex", 'y": "error', 'l":"error'],
  // The log header, "Terraform v1.5.7", and the first record of `-json`
  ...["rsion: 0.", "rsion: 1.", "rsion: go", "CLI args: ", "orm v0.", "orm v1.", "Tofu v1.", 'e":"version"'],
  // "terraform-provider-", "internal-plugin", and what `init` says it has "Installed"
  ...["orm-provider-", "rnal-plugin", "talled ", "Downloading plugin"],
  // "Refreshing state", "Creating...", "Reading...", "Modifying..." and "Destroying..."
  ...["hing state", "ating...", "ading...", "ying..."],
  // The resource that a provider is "serving", which a trace says once for each walk
  "] serving ",
];

// Sample: the `orm-provider-aws_v5.0.0_x5: ` of a plugin's prefix, with enough after it to tell that from a path
const PLUGIN_MENTION = /orm-provider-[\w.+-]{1,120}.{0,2}/;
// Sample: the `] serving module.a.aws_vpc.` of provider["registry.terraform.io/hashicorp/aws"] serving module.a.aws_vpc.main
const TYPE_MENTION = /\] serving (?:module\.[\w-]{1,100}\.){0,10}(?:data\.)?[\w-]{1,140}\./;

// Sample: any line of an issue that names the tool, a provider, a resource or a version, or is part of a debug log
const ANY_MENTION =
  /terraform|tofu|provider|resource|version|error|panic|goroutine|crash|plugin|implementation:|\d\.\d+\.\d|<!--|-->|\[(?:trace|debug|info|warn)|"@level|data "|ephemeral "|_\w{1,60}\.[\w-]{1,80}[ :[]|_a[mr][dm]64|sig[a-z]{3,4}: /gi;

export const TRIGGERS: Triggers = {
  head: ANY_MENTION,

  body: new NeedleFinder(NEEDLES),
  mention: new RegExp(`${PLUGIN_MENTION.source}|${TYPE_MENTION.source}`, "y"),
  needsLinesBefore: (line) => line.includes("[running") || line.includes("implementation:"),
};
