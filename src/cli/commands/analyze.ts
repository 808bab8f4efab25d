import { analyzeInput, type ReadingHost } from "../../contract/analysis.ts";
import type { LookUpFields } from "../../contract/match-fields.ts";
import type { Facts } from "../../model/facts.ts";
import { summarize } from "../output/analyze-summary.ts";

/** Runs `inquest analyze`: prints one result for each input, in order, and returns the exit status. */
export async function runAnalyze(
  inputs: string[],
  options: { json?: boolean; follow?: boolean },
  host: ReadingHost & { color: boolean },
  lookUp?: (facts: Facts, text: string) => Promise<LookUpFields>,
): Promise<number> {
  let status = 0;
  for (const [index, input] of inputs.entries()) {
    const { analysis, facts, text, isMissing } = await analyzeInput(input, options.follow ?? false, host);
    if (isMissing) {
      process.stderr.write(`Could not read ${input}: ${analysis.unread[0]?.reason}.\n`);
      status = 1;
    }
    const result = { ...analysis, ...(await lookUp?.(facts, text)) };
    if (options.json) process.stdout.write(`${JSON.stringify(result)}\n`);
    else if (!isMissing) process.stdout.write(`${index > 0 ? "\n" : ""}${summarize(result, host.color)}\n`);
  }
  return status;
}
