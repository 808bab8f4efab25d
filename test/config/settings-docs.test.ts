import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, jest, test } from "@jest/globals";
import semver from "semver";
import { parse } from "yaml";
import type { z } from "zod";
import { runConfigCheck } from "../../src/cli/commands/config-check.ts";
import { DEFAULT_SETTINGS, SETTINGS_PATH, settingsJsonSchema } from "../../src/config/settings.ts";
import { parseSettings } from "../../src/config/settings-file.ts";
import { normalizeRange } from "../../src/config/settings-versions.ts";

// ```yaml
const YAML_BLOCK = /^```yaml\n(.*?)^```/gms;
// $ inquest config check
const SESSION = /^\$ cat \S+\n(.*?)^\$ inquest config check\n(.*?)^```/ms;
// | `~> 3.1` | 3.74.0 | 4.0.0 |
const RANGE_ROW = /^\| `(.+)` \| ([\d.]+) \| ([\d.]+) \|$/gm;
// | `labels.crash` | `crash` | | An issue that reports a crash |
const LABEL_ROW = /^\| `labels\.(\w+)` \| `(.+?)` \|(.*?)\|/gm;

const page = readFileSync("docs/settings.md", "utf8");
const blocks = [...page.matchAll(YAML_BLOCK)].map(([, block]) => block);

function leafKeys(schema: z.core.JSONSchema.BaseSchema, path = ""): string[] {
  const parent = [schema, schema.items, ...(schema.anyOf ?? [])].find((part) => part?.properties);
  if (!parent) return [path];
  const prefix = path && (schema.items ? `${path}[].` : `${path}.`);
  return Object.entries(parent.properties).flatMap(([key, child]) => leafKeys(child, prefix + key));
}

async function check(file: string): Promise<{ status: number; output: string }> {
  let output = "";
  for (const stream of [process.stdout, process.stderr]) {
    jest.spyOn(stream, "write").mockImplementation((text) => {
      output += text;
      return true;
    });
  }
  return { status: await runConfigCheck(file), output };
}

afterEach(() => {
  jest.restoreAllMocks();
});

test("the published schema is current (run `node scripts/write-schema.mjs`)", () => {
  expect(JSON.parse(readFileSync("schema/inquest.schema.json", "utf8"))).toEqual(settingsJsonSchema());
});

test.each(readdirSync("examples").filter((name) => name.endsWith(".yml") && name !== "workflow.yml"))(
  "examples/%s passes",
  async (name) => {
    expect(await check(`examples/${name}`)).toEqual({ status: 0, output: `examples/${name} is valid.\n` });
  },
);

test("the page opens with the defaults, and all its samples are valid", () => {
  expect(parse(blocks[0])).toEqual(DEFAULT_SETTINGS);
  for (const block of blocks) expect(parseSettings(block)).toMatchObject({ ok: true });
});

test.each(leafKeys(settingsJsonSchema()))("the page describes %s", (key) => {
  expect(page).toContain(`\`${key}\``);
});

test.each([...page.matchAll(LABEL_ROW)].map((row) => row.slice(1)))(
  "labels.%s is usually %s",
  (key, usual, allowed) => {
    expect(parseSettings(`labels: { ${key}: true }`)).toMatchObject({ settings: { labels: { [key]: usual } } });
    expect(parseSettings(`labels: { ${key}: "x${allowed}" }`)).toMatchObject({ ok: true });
  },
);

test.each([...page.matchAll(RANGE_ROW)].map((row) => row.slice(1)))("%s has %s, not %s", (range, inside, outside) => {
  const matching = [inside, outside].filter((version) => semver.satisfies(version, normalizeRange(range)));
  expect(matching).toEqual([inside]);
});

test("config check prints what the page shows, and fails on a missing file", async () => {
  const [, text, printed] = SESSION.exec(page) ?? [];
  const directory = mkdtempSync(join(tmpdir(), "inquest-settings-"));
  const file = join(directory, "inquest.yml");
  writeFileSync(file, text);
  const result = await check(file);
  rmSync(directory, { recursive: true });

  expect(result).toEqual({ status: 1, output: printed.replaceAll(SETTINGS_PATH, file) });
  expect(await check(file)).toEqual({ status: 1, output: `${file}: There is no such file.\n` });
});
