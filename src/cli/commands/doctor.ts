import type { Environment } from "../../config/host.ts";
import type { StoreOption } from "../context.ts";
import { print, usesColor } from "../output/terminal.ts";
import { type CheckResult, checkApp, checkStore } from "./doctor-checks.ts";

const MARKS = { ok: ["ok  ", 32], warning: ["warn", 33], failed: ["FAIL", 31], skipped: ["skip", 90] } as const;

export async function runDoctor(options: StoreOption, env: Environment): Promise<number> {
  const results: CheckResult[] = [...(await checkApp(env, options.store)), await checkStore(options.store)];
  const width = Math.max(...results.map(({ name }) => name.length));
  for (const { state, name, detail } of results) {
    const [mark, color] = MARKS[state];
    await print(`${usesColor(env) ? `\u001b[${color}m${mark}\u001b[0m` : mark}  ${name.padEnd(width)}  ${detail}`);
  }
  return results.some(({ state }) => state === "failed") ? 1 : 0;
}
