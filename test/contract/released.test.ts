// What a program written against a release may rely on. Rows are added here, and never changed or removed.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { buildProgram } from "../../src/cli/program.ts";
import { USAGE } from "../../src/commands/replies.ts";
import { LIMIT_VARIABLES } from "../../src/config/host.ts";
import { settingsJsonSchema } from "../../src/config/settings.ts";
import { createShell } from "../support/cli.ts";
import { allCommands } from "../support/commands.ts";
import { fenced, providerCrash } from "../support/crashes.ts";

const NAME = "example/terraform-provider-aws";
const words = (list: string) => list.split(/\s+/).filter(Boolean);
const including = (list: string) => expect.arrayContaining(words(list));

test.each([
  ["analyze", "--json --follow --repo"],
  ["triage", "--post --json"],
  ["replay", "--repo --follow --config --json"],
  ["backfill", "--from --follow"],
  ["report", "--output -o --markdown"],
  ["serve", "--smee"],
  ["doctor", ""],
  ["config check", ""],
  ["jobs list", "--json"],
  ["jobs retry", ""],
  ["db list", "--json"],
  ["db show", "--json"],
  ["db export", "--output -o"],
  ["db import", ""],
  ["db reindex", ""],
])("`inquest %s` takes --store %s", (name, flags) => {
  const { command } = allCommands(buildProgram({})).find((each) => each.words.join(" ") === `inquest ${name}`);
  expect(command.options.flatMap(({ long, short }) => [long, short])).toEqual(including(`--store ${flags}`));
});

/** Every field of a JSON value, as `crashes.site.line`. */
function fieldsOf(value: unknown, above = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, above));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [above + key, ...fieldsOf(inner, `${above}${key}.`)]);
}

const within = (parent: string, fields: string) => words(fields).map((field) => ` ${parent}.${field} `);
const FRAME = "function file line";
const MATCH = "known related status fixedIn";

test.each([
  [
    `analyze report.md --repo ${NAME}`,
    [
      `source goVersion platform command resourceTypes debugLog lineCount links ${MATCH}`,
      within("tool", "name version"),
      within("providers", "name version"),
      within("crashes", "message component provider version line signature"),
      ...["site", "culprit", "frames"].map((frame) => within(`crashes.${frame}`, FRAME)),
      within("errors", "summary detail resource resourceType attribute provider symptom line"),
      within("signs", "kind provider line"),
      within("secrets", "kind line"),
    ],
  ],
  ["analyze missing.log", within("unread", "source reason")],
  [`replay issues.jsonl --repo ${NAME}`, [`number labels comment createdAt ${MATCH}`]],
  [`triage ${NAME}#1`, [`number comment action addLabels removeLabels outcome ${MATCH}`]],
  ["db list", ["repository issues withCrash"]],
  [
    `db list ${NAME}`,
    [
      "signature signatures message culprit culpritPath calledFunction owner stack culpritRow canonical versions",
      "status fixedIn fixVersions pullRequests",
      within("issues", "number title state createdAt version isAside isRegression"),
      within("affected", "product versions"),
    ],
  ],
  [
    `db show ${NAME} 8`,
    [
      "format number revision readAt terms fix fixChecked verdicts",
      within("issue", "title author createdAt updatedAt state stateReason closedAt commentCount duplicateOf"),
      within("posts", "comment author createdAt isQuoting digest facts patterns links moreLinks"),
      within("posts.facts", "tool providers crashes errors signs secrets"),
      within("logs", "key url name files moreFiles patterns unread attempts retryAt"),
      within("marks", "comment at issue byMaintainer"),
      within("bot", "invited asked owesFetch owesAnswer comment labels basis handled spent"),
    ],
  ],
])("`inquest %s --json` has its fields", async (call, fields) => {
  const { run, path, github } = await createShell();
  cpSync("fixtures/databases/format-1", path(".inquest"), { recursive: true });
  const body = `${fenced(providerCrash())}\nError: Unsupported argument\n\ndb_password = "Zq8LkP2mWx7RtA"\n`;
  github.addRepository(NAME).openIssue({ body });
  writeFileSync(path("report.md"), body);
  writeFileSync(
    path("issues.jsonl"),
    JSON.stringify({ number: 1, title: "", body, created_at: "2024-01-01T00:00:00Z" }),
  );
  const [first] = (await run([...words(call), "--json"])).json();
  expect(fieldsOf(first)).toEqual(including(fields.flat().join(" ")));
});

describe("the package", () => {
  test("has its paths", () => {
    const { exports, bin } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(Object.keys({ ...exports, ...bin })).toEqual(including(". ./app.yml ./schema.json ./package.json inquest"));
  });

  test("exports its values", async () => {
    const library = await import("../../src/index.ts");
    expect(Object.keys(library)).toEqual(including("analyze analyzeContent startBot InquestOctokit"));
  });

  test("exports its types", () => {
    const types = "Analysis AnalyzeOptions Bot BotOptions Component Crash Facts Frame LoggedError Secret ToolName";
    expect(readFileSync("dist/types/index.d.ts", "utf8").match(/\w+/g)).toEqual(including(types));
  });
});

test("the slash commands, the settings and the limits keep their names", () => {
  expect(Object.keys(USAGE)).toEqual(including("triage same-as different-from fixed-in ignore help"));
  expect(fieldsOf(settingsJsonSchema()).map((field) => field.split("properties.").at(-1))).toEqual(
    including(`_extends comment dryRun skip labels authors crash provider version knownBug regression needsLogs service
      upstream rules pattern in versions issue fixedIn note`),
  );
  expect(Object.values(LIMIT_VARIABLES).map(({ name }) => name.replace("INQUEST_MAX_", ""))).toEqual(
    including("LINKS DOWNLOAD_MB REDIRECTS DOWNLOAD_SECONDS UNPACKED_MB FILES ARCHIVE_DEPTH LINE_MB READING_SECONDS"),
  );
});
