import { mergeFacts, withContext } from "../analysis/merge.ts";
import type { RawFile } from "../logs/file.ts";
import { redact } from "../logs/secrets/scanner.ts";
import type { Crash, Facts, Frame, ToolName } from "../model/facts.ts";
import { classify } from "../signatures/classify.ts";
import { fingerprintStack } from "../signatures/fingerprint.ts";
import { type GatheredInput, gatherInput, type ReadingHost } from "../triage/gather/input.ts";

export type { ReadingHost };

type PublicFacts =
  | "tool"
  | "providers"
  | "goVersion"
  | "platform"
  | "command"
  | "resourceTypes"
  | "errors"
  | "signs"
  | "secrets"
  | "debugLog"
  | "lineCount";

interface SignatureFields {
  /** The rules that gave the crash its keys, or the one that refused. */
  rules: string[];
  /** Why it has no key, and so is never called the same as another. */
  unprovenBecause: string | null;
}

/** The object that `inquest analyze --json` prints for one input. */
export interface Analysis extends Pick<Facts, PublicFacts> {
  source: string;
  crashes: (Omit<Crash, "message"> & { message: string | null; signature: string | null } & SignatureFields)[];
  links: string[];
  unread: { source: string; reason: string }[];
}

export interface AnalyzedInput extends Pick<GatheredInput, "text" | "isMissing"> {
  analysis: Analysis;
  facts: Facts;
}

/** Analyses a file, a URL, standard input (`-`) or bytes at hand, and with `follow` the logs that it links. */
export async function analyzeInput(
  input: string | RawFile,
  follow: boolean,
  host: ReadingHost,
): Promise<AnalyzedInput> {
  const gathered = await gatherInput(input, follow, host);
  const merged = mergeFacts(gathered.facts);
  const facts = { ...merged, crashes: merged.crashes.map((crash) => withContext(crash, merged)) };
  const analysis = toAnalysis(typeof input === "string" ? input : input.name, facts, gathered);
  return { analysis, facts, text: gathered.text, isMissing: gathered.isMissing };
}

/** The one place where facts become the public JSON. A fact that is not named here stays private. */
function toAnalysis(source: string, facts: Facts, { links, unread }: GatheredInput): Analysis {
  const { tool, providers, goVersion, platform, command, resourceTypes, errors, signs, secrets } = facts;
  return {
    source,
    ...{ tool, providers, goVersion, platform, command, resourceTypes },
    crashes: facts.crashes.map((crash) => publicCrash(crash, tool?.name ?? null)),
    ...{ errors, signs, secrets, debugLog: facts.debugLog, lineCount: facts.lineCount },
    links: links.map((link) => redact(link.url)),
    unread: unread.map(({ source, reason }) => ({ source, reason })),
  };
}

function publicCrash(crash: Crash, tool: ToolName | null): Analysis["crashes"][number] {
  const { fingerprint, grounds } = fingerprintStack(classify(crash, null), { tool });
  return {
    ...crash,
    message: crash.message || null,
    site: crash.site && publicFrame(crash.site),
    culprit: crash.culprit && publicFrame(crash.culprit),
    frames: crash.frames.map(publicFrame),
    signature: fingerprint?.signature ?? null,
    rules: fingerprint ? grounds.rules : [],
    unprovenBecause: fingerprint ? grounds.reason : "it has no stack",
  };
}

function publicFrame({ statementDigest: _digest, raises: _raises, ...frame }: Frame): Frame {
  return frame;
}
