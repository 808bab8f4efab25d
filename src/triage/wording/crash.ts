import { sourceLocation } from "../../analysis/terraform/ownership.ts";
import { type FoundCrash, toolThatRan } from "../../catalog/records/evidence.ts";
import type { Crash, Frame } from "../../model/facts.ts";
import { code, count, fence, joined, link, word } from "../../text/markdown.ts";
import type { MatchedCrash } from "../match/match.ts";
import { knownSentence } from "./known-bug.ts";
import { type CommentPlace, providerName, setup, shortFunction, shortPlace, sourceName, toolName } from "./names.ts";

const EXCERPT_FRAMES = 4;
const FULL_FRAMES = 50;
const WIDEST_FUNCTION = 70;

/** A log chooses the path in its frames, so it could aim the source link at any repository. */
const TRUSTED_OWNERS = ["hashicorp", "opentofu", "terraform-providers", "zclconf"];

/** `the AWS provider`, `Terraform`, or null for a crash in something else. */
export function ownerName(found: FoundCrash): string | null {
  const { component, provider } = found.crash;
  if (component === "provider") return provider ? `the ${providerName(provider)}` : "a provider";
  if (component === "provisioner") return "a provisioner";
  return component === "core" ? `${toolName(toolThatRan(found)?.name)} core` : null;
}

/** ``in the AWS provider, at `ec2.readBlockDevices` `` */
export function whereItCrashed(found: MatchedCrash): string {
  const owner = ownerName(found);
  const { culprit } = found.crash;
  return joined(", ", [owner && `in ${owner}`, culprit && `at ${code(shortFunction(culprit.function), 100)}`]);
}

// concurrent map writes
const FATAL_MESSAGE = /^(?:concurrent map |stack overflow$|(?:runtime: )?out of memory|all goroutines are asleep)/;

/** The message as Go prints it. */
function panicLine({ message }: Crash): string {
  if (!message) return "panic (its message is not in the report)";
  return `${FATAL_MESSAGE.test(message) ? "fatal error" : "panic"}: ${message}`;
}

/** The message, the frame that failed, the culprit and its caller. */
export function excerpt({ crash }: MatchedCrash): string {
  const indexOf = (frame: Frame | null): number =>
    crash.frames.findIndex((other) => other.function === frame?.function && other.line === frame.line);
  const site = Math.max(indexOf(crash.site), 0);
  const frames = crash.frames.slice(site, Math.max(indexOf(crash.culprit), site) + 2);
  const rows = frames.length > EXCERPT_FRAMES ? [...frames.slice(0, 1), null, ...frames.slice(-2)] : frames;
  return fence([panicLine(crash), ...frameRows(rows)], 300);
}

export function stackRows(frames: Frame[]): string[] {
  const hidden = frames.length - FULL_FRAMES;
  return [...frameRows(frames.slice(0, FULL_FRAMES)), ...(hidden > 0 ? [`… ${count(hidden, "more frame")}`] : [])];
}

function frameRows(frames: (Frame | null)[]): string[] {
  const names = frames.map((frame) => (frame ? shortFunction(frame.function) : "…"));
  const width = Math.min(Math.max(0, ...names.map((name) => name.length)), WIDEST_FUNCTION);
  return frames.map((frame, index) => `${names[index]?.padEnd(width)}  ${frame ? shortPlace(frame) : ""}`);
}

/** `Terraform 1.1.2 · aws 3.68.0 · windows_amd64 · from crash.log, line 14,328 · source at v3.68.0` */
export function provenance(found: MatchedCrash, place: CommentPlace): string {
  const { crash, source, personFacts, product } = found;
  const tool = toolThatRan(found);
  const listed = personFacts.providers.find(({ name }) => name === crash.provider);
  const version = product === `provider/${crash.provider}` ? crash.version : (listed?.version ?? null);
  const providers = crash.provider ? [{ name: crash.provider, version }] : [];
  return joined(" · ", [
    setup({ tool, providers, platform: source.facts.platform ?? personFacts.platform }, null),
    `from ${sourceName(source, place)}${source.file ? `, line ${crash.line.toLocaleString("en-US")}` : ""}`,
    sourceLink(found, place),
  ]);
}

function sourceLink(found: MatchedCrash, { repository, webUrl }: CommentPlace): string | null {
  const location = sourceLocation(found.crash, toolThatRan(found)?.name ?? null);
  const owner = location?.repository.split("/")[0]?.toLowerCase() ?? "";
  const isOwn = owner === repository.owner.toLowerCase();
  if (!location || !(isOwn || TRUSTED_OWNERS.includes(owner))) return null;
  const path = `${location.repository}/blob/${location.ref}/${location.path}`;
  // A browser would resolve these, and leave the trusted repository.
  if (path.includes("..") || path.includes("%")) return null;
  return link(`source at ${word(location.ref)}`, `${isOwn ? webUrl : "https://github.com"}/${path}#L${location.line}`);
}

export function upstreamNote(found: MatchedCrash): string | null {
  return found.upstream && `The code that crashed is maintained in ${code(found.upstream)}, not in this repository.`;
}

/** One attributed line, for a crash that is not the one that the headline is about. */
export function otherCrashLine(found: MatchedCrash, place: CommentPlace): string {
  const { crash, source, known, fingerprint } = found;
  const verdict = known ? knownSentence(known, "crash", source.own ? "You" : "They") : null;
  return joined(" ", [
    `In ${sourceName(source, place)}:`,
    `${joined(" ", [code(panicLine(crash), 120), whereItCrashed(found)])}.`,
    verdict ?? (fingerprint ? "It matches no issue on record." : "It has no stack trace."),
    found.upstream && `It belongs to ${code(found.upstream)}.`,
  ]);
}
