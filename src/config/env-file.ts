import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { decodeText } from "../text/decode.ts";

/**
 * Adds a `.env` file's variables to `env`, where one that is already set wins. Node's own `loadEnvFile` loses the
 * variable after a byte order mark or a line of spaces.
 */
export function loadEnvFile(path: string, env: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(parse(decodeText(readFileSync(path))))) env[name] ??= value;
}
