import { setImmediate } from "node:timers/promises";
import { unpack } from "../logs/archives/unpack.ts";
import type { Budget } from "../logs/budget.ts";
import { decodeRuns, normalizeText } from "../logs/decode.ts";
import { isUnread, type RawFile, ReadError, toUnread, type Unread } from "../logs/file.ts";
import type { Facts } from "../model/facts.ts";
import { TextAnalysis } from "./text-analysis.ts";

export interface AnalyzedFile {
  name: string;
  facts: Facts;
}

export interface AnalyzeOptions {
  budget: Budget;
  /** Sees every decoded run of whole lines, before anything is redacted. */
  onText?: (text: string) => void;
}

/** How long analysis may keep the event loop from other work. */
const TURN_MS = 4;

/**
 * Unpacks a file and yields the facts of each text in it. A text that was read only in part yields the facts of that
 * part, and then an `Unread` that says why.
 */
export async function* analyzeFile(file: RawFile, options: AnalyzeOptions): AsyncIterable<AnalyzedFile | Unread> {
  for await (const leaf of unpack(file, options.budget)) {
    if (isUnread(leaf)) yield leaf;
    else yield* analyzeLeaf(leaf, options);
  }
}

/** The facts of a text that is already in memory, such as an issue's body. */
export function analyzeText(text: string): Facts {
  const analysis = new TextAnalysis();
  analysis.push(normalizeText(text));
  return analysis.finish();
}

async function* analyzeLeaf(
  { name, bytes }: RawFile,
  { budget, onText }: AnalyzeOptions,
): AsyncIterable<AnalyzedFile | Unread> {
  const analysis = new TextAnalysis();
  let failure: ReadError | null = null;
  let turnEnd = performance.now() + TURN_MS;
  try {
    for await (const text of decodeRuns(bytes, budget.limits.lineBytes)) {
      analysis.push(text);
      if (text !== "") onText?.(text);
      if (performance.now() < turnEnd) continue;
      budget.checkTime();
      await setImmediate();
      turnEnd = performance.now() + TURN_MS;
    }
  } catch (error) {
    if (!(error instanceof ReadError)) throw error;
    failure = error;
  }
  const facts = analysis.finish();
  if (!failure || facts.lineCount > 0) yield { name, facts };
  if (failure) yield toUnread(name, failure);
}
