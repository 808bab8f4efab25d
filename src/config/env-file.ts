import { appendFileSync, chmodSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "dotenv";
import { decodeText } from "../text/decode.ts";

const OWNER_ONLY = 0o600;
// Sample: https://smee.io/aB3dE
const PLAIN_VALUE = /^[\w.:/-]*$/;

/**
 * Adds a `.env` file's variables to `env`, where one that is already set wins. Node's own `loadEnvFile` loses the
 * variable after a byte order mark or a line of spaces.
 */
export function loadEnvFile(path: string, env: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(parse(decodeText(readFileSync(path))))) env[name] ??= value;
}

/** Adds variables at the end of a `.env` file, where they overrule earlier lines, and makes it its owner's alone. */
export function saveEnvFile(path: string, values: Record<string, string>): void {
  appendFileSync(path, "", { mode: OWNER_ONLY });
  chmodSync(path, OWNER_ONLY);
  const lines = Object.entries(values).map(([name, value]) => `${name}=${quote(value)}`);
  if (lines.length === 0) return;
  const before = decodeText(readFileSync(path)).trimEnd();
  writeFileSync(path, `${[before, ...lines].filter(Boolean).join("\n")}\n`);
}

/** The format has no escape for a quote, and reads `\n` as a line break only between double quotes. */
function quote(value: string): string {
  if (PLAIN_VALUE.test(value)) return value;
  if (value.includes("\n")) return JSON.stringify(value);
  const mark = ["'", "`"].find((each) => !value.includes(each)) ?? '"';
  return mark + value + mark;
}
