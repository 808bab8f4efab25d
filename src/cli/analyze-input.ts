import { createReadStream } from "node:fs";
import { analyzeFile } from "../analysis/analyze.ts";
import { mergeFacts, withContext } from "../analysis/merge.ts";
import type { Limits } from "../config/limits.ts";
import { Budget } from "../logs/budget.ts";
import { isUnread, type RawFile, ReadError, type Unread } from "../logs/file.ts";
import { redact } from "../logs/secrets/scanner.ts";
import type { Crash, Facts } from "../model/facts.ts";
import { fingerprintCrash } from "../signatures/fingerprint.ts";
import { findLinks, type LogLink, parseLink } from "../sources/links.ts";

export interface ReadingHost {
  limits: Limits;
  hosts: readonly string[];
  gistToken: string | null;
}

/** The object that `inquest analyze --json` prints for one input. */
export interface Analysis extends Omit<Facts, "crashes" | "trust"> {
  source: string;
  crashes: (Omit<Crash, "message"> & { message: string | null; signature: string | null })[];
  links: string[];
  unread: { source: string; reason: string }[];
}

export interface AnalyzedInput {
  analysis: Analysis;
  facts: Facts;
  /** The start of the input, as much as an issue's body can hold. */
  text: string;
  /** Whether the input itself could not be opened, which is different from its holding nothing that can be read. */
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

/** Analyses a file, a URL, standard input (`-`) or bytes at hand, and with `follow` the logs that it links. */
export async function analyzeInput(
  input: string | RawFile,
  follow: boolean,
  host: ReadingHost,
): Promise<AnalyzedInput> {
  const source = typeof input === "string" ? input : input.name;
  const reading = new Reading(host);
  await reading.readInput(input);
  const isMissing = reading.all.length === 0 && reading.unread.length > 0 && !reading.hasBytes;
  const links = [...reading.links.values()];
  if (follow) await reading.follow(links, source);

  const merged = mergeFacts(reading.all);
  const facts = { ...merged, crashes: merged.crashes.map((crash) => withContext(crash, merged)) };
  const { trust: _trust, ...shown } = facts;
  const analysis: Analysis = {
    source,
    ...shown,
    crashes: facts.crashes.map((crash) => ({
      ...crash,
      message: crash.message || null,
      signature: fingerprintCrash(crash, facts.tool?.name ?? null)?.signature ?? null,
    })),
    links: links.map((link) => redact(link.url)),
    unread: reading.unread.map(({ source, reason }) => ({ source, reason })),
  };
  return { analysis, facts, text: reading.text, isMissing };
}

/** Gathers the facts of one input and its links, under one budget. */
class Reading {
  readonly all: Facts[] = [];
  readonly unread: Unread[] = [];
  readonly links = new Map<string, LogLink>();
  text = "";
  hasBytes = false;
  readonly #host: ReadingHost;
  readonly #budget: Budget;

  constructor(host: ReadingHost) {
    this.#host = host;
    this.#budget = new Budget(host.limits, () => performance.now());
  }

  async readInput(input: string | RawFile): Promise<void> {
    const onText = (text: string): void => this.#noteText(text);
    if (typeof input !== "string") return this.#readFile(input, onText);
    if (!WEB_ADDRESS.test(input)) return this.#readFile({ name: input, bytes: localBytes(input) }, onText);
    const link = parseLink(input, this.#host.hosts);
    if (link) return this.#readLink(link, onText);
    this.unread.push({
      source: input,
      reason: "it is not a gist, an attachment or a file on a listed host",
      transient: false,
    });
  }

  async follow(links: readonly LogLink[], source: string): Promise<void> {
    const most = this.#host.limits.links;
    for (const link of links.slice(0, most)) await this.#readLink(link);
    if (links.length > most)
      this.unread.push({ source, reason: `stopped at the limit of ${most} links`, transient: false });
  }

  async #readLink(link: LogLink, onText?: (text: string) => void): Promise<void> {
    const { openLink } = await import("../sources/open.ts");
    for await (const file of openLink(link, { ...this.#host, budget: this.#budget })) {
      if (isUnread(file)) this.unread.push(file);
      else await this.#readFile(file, onText);
    }
  }

  async #readFile({ name, bytes }: RawFile, onText?: (text: string) => void): Promise<void> {
    for await (const item of analyzeFile({ name, bytes: this.#watch(bytes) }, { budget: this.#budget, onText })) {
      if (isUnread(item)) this.unread.push(item);
      else this.all.push(item.facts);
    }
  }

  async *#watch(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of bytes) {
      this.hasBytes = true;
      yield chunk;
    }
  }

  #noteText(text: string): void {
    if (this.text.length < TEXT_LENGTH) this.text += text.slice(0, TEXT_LENGTH - this.text.length);
    for (const link of findLinks(text, this.#host.hosts)) {
      if (this.links.size < MOST_LINKS && !this.links.has(link.key)) this.links.set(link.key, link);
    }
  }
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
