import * as z from "zod";
import { gunzip } from "../logs/archives/gzip.ts";
import { meterArchive } from "../logs/archives/meter.ts";
import { readTar } from "../logs/archives/tar.ts";
import { type RawFile, ReadError } from "../logs/file.ts";
import { decodeText } from "../text/decode.ts";
import { bytesOf, type Download, download, type SourceOptions } from "./download.ts";
import { GITHUB_API_HOST } from "./hosts.ts";
import type { GistTarget } from "./link.ts";

const fileSchema = z.object({
  content: z.string().nullish(),
  encoding: z.string().nullish(),
  truncated: z.boolean().nullish(),
  size: z.number().nullish(),
  raw_url: z.string().nullish(),
});
const listingSchema = z.object({
  files: z.record(z.string(), fileSchema.nullable()),
  truncated: z.boolean().nullish(),
});

type GistFile = z.infer<typeof fileSchema>;
type Listing = z.infer<typeof listingSchema>;

/**
 * Yields a gist's files. GitHub's API comes first, as the documented route. Whatever it does not give whole, for a rate
 * limit or a file's size, is taken from the gist's archive, which needs no API call.
 */
export async function* openGist(gist: GistTarget, options: SourceOptions): AsyncIterable<RawFile> {
  const listing = await orError(fetchListing(gist, options));
  if (listing instanceof ReadError) {
    const archive = await orError(fetchArchive(gist, options));
    // The API's answer is the one to trust: it tells a deleted gist from a passing fault.
    if (archive instanceof ReadError) throw listing;
    yield* filesOf(archive, options);
    return;
  }

  const whole = new Set<string>();
  const partial = new Map<string, Download>();
  for (const [name, file] of Object.entries(listing.files)) {
    if (!file) continue;
    // What is kept in case the archive fails too must not outgrow one download.
    const keptBytes = [...partial.values()].reduce((sum, { size }) => sum + size, 0);
    const mayFetch = keptBytes < options.limits.downloadBytes;
    const content = await fetchContent(mayFetch ? file : { ...file, raw_url: null }, options);
    if (content.cut) partial.set(name, content);
    else {
      whole.add(name);
      yield { name, bytes: bytesOf(content) };
    }
  }
  if (partial.size === 0 && !listing.truncated) return;

  let failure: ReadError | null = null;
  try {
    for await (const file of filesOf(await fetchArchive(gist, options), options)) {
      if (whole.has(file.name)) continue;
      partial.delete(file.name);
      yield file;
    }
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    failure = error;
  }
  for (const [name, content] of partial) yield { name, bytes: bytesOf(content) };
  if (failure && listing.truncated) {
    throw new ReadError("GitHub lists only its first 300 files", { transient: failure.transient });
  }
}

async function fetchListing({ id, revision, isEnterprise }: GistTarget, options: SourceOptions): Promise<Listing> {
  const api = isEnterprise ? options.enterprise?.apiUrl : `https://${GITHUB_API_HOST}`;
  const { chunks, cut } = await download(`${api}/gists/${id}${revision ? `/${revision}` : ""}`, options);
  if (cut) throw cut;
  try {
    return listingSchema.parse(JSON.parse(decodeText(Buffer.concat(chunks))));
  } catch {
    throw new ReadError("GitHub's answer was not a gist", { transient: true });
  }
}

/** As much of one file as the listing or its raw URL gives. */
async function fetchContent(file: GistFile, options: SourceOptions): Promise<Download> {
  const inline = Buffer.from(file.content ?? "", file.encoding === "base64" ? "base64" : "utf8");
  const listed: Download = { chunks: [inline], size: inline.length, cut: null };
  // JSON cannot carry a gzip file or a UTF-16 log unchanged.
  const isGarbled = inline.length !== (file.size ?? inline.length) && (inline.includes("\uFFFD") || inline.includes(0));
  if (!file.truncated && typeof file.content === "string" && !isGarbled) return listed;

  const partOnly = new ReadError("GitHub gave only part of this gist file");
  const raw = file.raw_url ? await orError(download(file.raw_url, options)) : partOnly;
  if (raw instanceof ReadError) return { ...listed, cut: raw };
  const cut = raw.cut ?? (raw.size < (file.size ?? 0) ? partOnly : null);
  return { ...(cut && raw.size < listed.size ? listed : raw), cut };
}

async function fetchArchive({ id, revision, isEnterprise }: GistTarget, options: SourceOptions): Promise<Download> {
  if (isEnterprise) throw new ReadError("only github.com serves a gist as an archive");
  return download(`https://codeload.github.com/gist/${id}/tar.gz/${revision ?? "HEAD"}`, options);
}

async function* filesOf(archive: Download, { budget }: SourceOptions): AsyncIterable<RawFile> {
  for await (const { name, bytes } of readTar(meterArchive(gunzip(bytesOf(archive)), budget))) {
    // The archive puts everything in a folder named for the gist and its commit.
    yield { name: name.slice(name.indexOf("/") + 1), bytes };
  }
}

async function orError<T>(attempt: Promise<T>): Promise<T | ReadError> {
  try {
    return await attempt;
  } catch (error) {
    if (error instanceof ReadError) return error;
    throw error;
  }
}
