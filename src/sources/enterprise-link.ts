import { parseAttachmentLink } from "./attachment.ts";
import { parseGistLink } from "./gist-link.ts";
import type { Enterprise } from "./hosts.ts";
import type { Address, ParsedLink } from "./link.ts";
import { parseRepositoryFileLink } from "./repository-file.ts";

/**
 * Reads a link to the operator's own GitHub. Its paths are those of github.com, with `gist` and `raw` either as a
 * subdomain or as the first folder. Nothing of such a link may be asked of github.com: a secret gist's id is its key.
 */
export function parseEnterpriseLink(address: Address, { webUrl }: Enterprise): ParsedLink | null {
  const { host, protocol } = new URL(webUrl);
  const subdomain = address.host === host ? [] : [address.host.slice(0, -host.length - 1)];
  const parts = [...subdomain, ...address.segments];
  const isRaw = parts[0] === "raw";
  const segments = parts.slice(isRaw ? 1 : 0);
  const twin = { ...address, host: isRaw ? "raw.githubusercontent.com" : "github.com", segments };
  const parsed =
    segments[0] === "gist"
      ? parseGistLink({ host: "gist.github.com", segments: segments.slice(1) })
      : (parseAttachmentLink(twin) ?? parseRepositoryFileLink(twin));
  if (!parsed) return null;

  const key = `${host}:${parsed.key}`;
  if (parsed.target.kind === "gist") return { ...parsed, key, target: { ...parsed.target, isEnterprise: true } };
  // The server redirects OWNER/NAME/raw/… to wherever it keeps raw files.
  const path = address.segments.map((segment, index) =>
    !isRaw && index === 2 && segment === "blob" ? "raw" : segment,
  );
  return { ...parsed, key, target: { kind: "file", url: `${protocol}//${address.host}/${path.join("/")}` } };
}
