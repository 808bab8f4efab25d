import { readFile } from "node:fs/promises";
import { SETTINGS_PATH } from "../../config/settings.ts";
import { parseSettings } from "../../config/settings-file.ts";
import { decodeText } from "../../text/decode.ts";
import { print, printable } from "../output/terminal.ts";

/** Checks a settings file, prints each problem as `FILE:LINE: message`, and returns the exit status. */
export async function runConfigCheck(file: string | undefined): Promise<number> {
  const path = file ?? SETTINGS_PATH;
  let text: string;
  try {
    text = decodeText(await readFile(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    process.stderr.write(`${path}: ${code === "ENOENT" ? "There is no such file." : message}\n`);
    return 1;
  }
  const parsed = parseSettings(text);
  if (parsed.ok) {
    process.stdout.write(`${path} is valid.\n`);
    return 0;
  }
  const lines = parsed.problems.map(({ line, message }) => `${path}${line === null ? "" : `:${line}`}: ${message}`);
  await print(lines.map(printable).join("\n"));
  return 1;
}
