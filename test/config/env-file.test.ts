import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import { loadEnvFile } from "../../src/config/env-file.ts";

const folder = mkdtempSync(join(tmpdir(), "inquest-env-"));
afterAll(() => rmSync(folder, { recursive: true }));

const TEXT = 'APP_ID=42\n   \nWEBHOOK_SECRET=é=1 # note\nexport PRIVATE_KEY="a\\nb\nc"\nPORT=1\nHOST=there\n';

test.each([
  ["a line of spaces", TEXT],
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["a byte order mark", `\ufeff${TEXT}`],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
])("a .env with %s loses no variable, and replaces none", (_name, content) => {
  const path = join(folder, ".env");
  writeFileSync(path, content);
  const env = { PORT: "2", HOST: "" };
  loadEnvFile(path, env);
  expect(env).toEqual({ APP_ID: "42", WEBHOOK_SECRET: "é=1", PRIVATE_KEY: "a\nb\nc", PORT: "2", HOST: "" });
});
