import { createReadStream } from "node:fs";
import type { Host } from "../../config/host.ts";
import { Budget } from "../../logs/budget.ts";
import { type RawFile, ReadError, type Unread } from "../../logs/file.ts";
import type { Facts } from "../../model/facts.ts";
import { findLinks, type LogLink, parseLink } from "../../sources/links.ts";
import { readSource } from "./read-source.ts";

export type ReadingHost = Pick<Host, "limits" | "hosts" | "gistToken" | "enterprise">;

export interface GatheredInput {
  /** Of each file that was read. */
  facts: Facts[];
  unread: Pick<Unread, "source" | "reason">[];
  links: LogLink[];
  /** The start of the input, as much as an issue's body can hold. */
  text: string;
  /** Whether the input itself could not be opened. */
  isMissing: boolean;
}

const TEXT_LENGTH = 256 * 1024;
const MOST_LINKS = 1000;
const CHUNK_BYTES = 1024 * 1024;

// Sample: https://gist.github.com/octo/4242
const WEB_ADDRESS = /^https?:\/\//i;

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission was denied",
};

/** Reads a file, a URL, standard input (`-`) or bytes at hand, and with `follow` the logs that it links. */
export async function gatherInput(input: string | RawFile, follow: boolean, host: ReadingHost): Promise<GatheredInput> {
  const name = typeof input === "string" ? input : input.name;
  const source = typeof input === "string" ? openInput(input, host) : input;
  if (!source) {
    const reason = "it is not a gist, an attachment or a file on a listed host";
    return { facts: [], unread: [{ source: name, reason }], links: [], text: "", isMissing: true };
  }

  const found = new Map<string, LogLink>();
  let text = "";
  const onText = (run: string): void => {
    text += run.slice(0, TEXT_LENGTH - text.length);
    for (const link of findLinks(run, host.hosts, host.enterprise)) {
      if (found.size < MOST_LINKS && !found.has(link.key)) found.set(link.key, link);
    }
  };
  const options = { ...host, budget: new Budget(host.limits, () => performance.now()) };
  const own = await readSource(source, { ...options, onText });
  const links = [...found.values()];
  const contents = [own];
  const most = host.limits.links;
  for (const link of follow ? links.slice(0, most) : []) contents.push(await readSource(link, options));
  const pastLimit =
    follow && links.length > most ? [{ source: name, reason: `stopped at the limit of ${most} links` }] : [];
  return {
    facts: contents.flatMap(({ files }) => files.map(({ facts }) => facts)),
    unread: [...contents.flatMap(({ unread }) => unread), ...pastLimit],
    links,
    text,
    isMissing: own.files.length === 0 && own.unread.length > 0 && !own.hadBytes,
  };
}

function openInput(input: string, { hosts, enterprise }: ReadingHost): LogLink | RawFile | null {
  return WEB_ADDRESS.test(input) ? parseLink(input, hosts, enterprise) : { name: input, bytes: localBytes(input) };
}

async function* localBytes(path: string): AsyncIterable<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    const code = typeof error === "object" && error !== null && "code" in error ? String(error.code) : null;
    if (code === null) throw error;
    throw new ReadError(FILE_PROBLEMS[code] ?? `the system refused (${code})`);
  }
}
