import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { loadEnvFile, saveEnvFile } from "../../src/config/env-file.ts";
import { readHost } from "../../src/config/host.ts";

const RUNNER = { GITHUB_SERVER_URL: "https://git.example.com/", GITHUB_API_URL: "https://git.example.com/api/v3" };

test.each([
  [RUNNER, "https://github.com", "https://api.github.com"],
  [{ GITHUB_ACTIONS: "true" }, "https://github.com", "https://api.github.com"],
  [{ ...RUNNER, GITHUB_ACTIONS: "true" }, "https://git.example.com", "https://git.example.com/api/v3"],
  [{ ...RUNNER, GITHUB_ACTIONS: "true", GHE_HOST: "Octo.ghe.com" }, "https://octo.ghe.com", "https://api.octo.ghe.com"],
  [{ GHE_HOST: "notghe.com" }, "https://notghe.com", "https://notghe.com/api/v3"],
])("%j is the GitHub at %s", (env, webUrl, apiUrl) => {
  expect(readHost(env)).toMatchObject({ webUrl, apiUrl });
});

test("what is saved in .env reads back beside what was there, and only its owner may read it", () => {
  const directory = mkdtempSync(join(tmpdir(), "inquest-test-"));
  const path = join(directory, ".env");
  writeFileSync(path, Buffer.from("\ufeffAPP_ID=\r\nKEPT='a # b'", "utf16le"), { mode: 0o644 });
  const values = { APP_ID: "7", PRIVATE_KEY: "one\r\ntwo\n", WEBHOOK_SECRET: `a"b'c #\\n` };
  saveEnvFile(path, values);
  const env = {};
  loadEnvFile(path, env);
  expect([env, statSync(path).mode & 0o777]).toEqual([{ ...values, KEPT: "a # b" }, 0o600]);
  rmSync(directory, { recursive: true });
});
