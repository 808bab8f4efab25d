import { isWellKnownProvider } from "../../analysis/terraform/ownership.ts";
import { type Product, providerOf } from "../../catalog/product.ts";
import type { Source } from "../../catalog/records/evidence.ts";
import type { Facts, Frame, ToolName } from "../../model/facts.ts";
import { code, joined, link, word } from "../../text/markdown.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";

/** Where the comment will stand. */
export interface CommentPlace {
  repository: RepositoryName;
  issue: number;
  webUrl: string;
}

const TOOL_NAMES: Record<ToolName, string> = { terraform: "Terraform", opentofu: "OpenTofu" };
const PROVIDER_NAMES = new Map([
  ["aws", "AWS"],
  ["azurerm", "AzureRM"],
  ["google", "Google"],
]);
const MOST_PROVIDERS_SHOWN = 4;

export function toolName(tool: ToolName | null | undefined): string {
  return TOOL_NAMES[tool ?? "terraform"];
}

export function toolCommand(tool: ToolName | null | undefined): string {
  return tool === "opentofu" ? "tofu" : "terraform";
}

export function providerName(provider: string): string {
  return `${PROVIDER_NAMES.get(provider) ?? providerWord(provider)} provider`;
}

function providerWord(provider: string): string {
  return isWellKnownProvider(provider) ? provider : code(provider, 60);
}

export function productName(product: Product): string {
  if (product === "terraform" || product === "opentofu") return toolName(product);
  return providerName(providerOf(product) ?? product);
}

export function versionName(version: string): string {
  return word(`v${version}`);
}

/** `ec2.readBlockDevices` */
export function shortFunction(name: string): string {
  const [beforeTypes = ""] = name.split("[");
  return name.slice(beforeTypes.lastIndexOf("/") + 1);
}

/** `instance.go:1901` */
export function shortPlace({ file, line }: Frame): string {
  return joined(":", [file?.replaceAll("\\", "/").split("/").at(-1), file && line !== null && `${line}`]);
}

/** `Terraform 1.1.2 · aws 3.68.0 · windows_amd64`, with the provider that matters first. */
export function setup(facts: Pick<Facts, "tool" | "providers" | "platform">, foremost: string | null): string {
  const { tool, platform } = facts;
  const providers = facts.providers.toSorted((a, b) => Number(b.name === foremost) - Number(a.name === foremost));
  const hidden = providers.length - MOST_PROVIDERS_SHOWN;
  return joined(" · ", [
    joined(" ", [tool?.name && toolName(tool.name), tool?.version && word(tool.version)]),
    ...providers
      .slice(0, MOST_PROVIDERS_SHOWN)
      .map(({ name, version }) => joined(" ", [providerWord(name), version ? word(version) : "provider"])),
    hidden > 0 && `${hidden} more`,
    platform && word(platform),
  ]);
}

function issueUrl({ webUrl, repository }: CommentPlace, issue: number): string {
  return `${webUrl}/${repository.owner}/${repository.name}/issues/${issue}`;
}

/** A link that leaves no trace on the other issue, for a match that may be wrong. */
export function quietLink(place: CommentPlace, issue: number): string {
  return link(`#${issue}`, issueUrl(place, issue).replace("https://github.com/", "https://redirect.github.com/"));
}

/** A file as a link, or the post that a text was pasted in. Authors are named as code, which notifies nobody. */
export function sourceName({ file, post, own }: Source, place: CommentPlace): string {
  const by = own ? "" : ` by ${code(post.author, 60)}`;
  if (file) return `${link(code(file.name, 80), file.log.url)}${by}`;
  if (post.comment === null) return "the issue's text";
  return `${link("a comment", `${issueUrl(place, place.issue)}#issuecomment-${post.comment}`)}${by}`;
}
