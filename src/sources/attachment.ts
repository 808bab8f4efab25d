import { mayBeLog } from "./file-names.ts";
import { type Address, decodeSegment, type ParsedLink } from "./link.ts";

// Sample: user-attachments/files/10000001/crash.log   octo/widget/files/455217/crash.txt
const ATTACHMENT_PATH = /^(?:user-attachments|[^/]+\/[^/]+)\/files\/(?<id>\d+)\/(?<file>[^/]+)$/;

/** Reads a link to a file that was dropped into an issue, in the present form or the one with a repository. */
export function parseAttachmentLink({ host, segments }: Address): ParsedLink | null {
  const path = segments.join("/");
  const { id, file } = (host === "github.com" && ATTACHMENT_PATH.exec(path)?.groups) || {};
  if (!id || !file) return null;
  const name = decodeSegment(file);
  if (!mayBeLog(name)) return null;
  return { key: `attachment:${id}/${name}`, name, target: { kind: "file", url: `https://github.com/${path}` } };
}
