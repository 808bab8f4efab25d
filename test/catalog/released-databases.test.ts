// A database that a release stored opens, whole, in every later one. Never rewrite these fixtures: migrate.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { Database } from "../../src/catalog/database.ts";
import { StoredQueue } from "../../src/queue/stored.ts";
import { DirectoryStore } from "../../src/store/directory.ts";
import { createShell } from "../support/cli.ts";
import { coreCrash, providerCrash } from "../support/crashes.ts";

const NAME = "example/terraform-provider-aws";

async function shellWithCopy(fixture: string) {
  const shell = await createShell();
  cpSync(`fixtures/databases/${fixture}`, shell.path(".inquest"), { recursive: true });
  return shell;
}

/** Leaves out what no record holds any longer: lines of source, a verdict's copy of a failure, and secrets' places. */
const withoutPrivateFields = (key, value) =>
  ["statement", "own", "theirs", "ownError", "theirError", "secrets"].includes(key) ? undefined : value;
const withoutPrivateText = (json) => json.replace(/quillon@example.com|violet-anchor-42/g, "[redacted]");

test.each(readdirSync("fixtures/databases"))(
  "%s is exported with every other field of every record",
  async (fixture) => {
    const { status, json } = await (await shellWithCopy(fixture)).run(["db", "export"]);
    const [{ repository }, ...lines] = json();
    const folder = `fixtures/databases/${fixture}/data/${repository.key}/issues`;
    const stored = readdirSync(folder).map((file) =>
      JSON.parse(withoutPrivateText(readFileSync(`${folder}/${file}`, "utf8")), withoutPrivateFields),
    );
    const byNumber = (records) => records.toSorted((a, b) => a.number - b.number);
    expect(status).toBe(0);
    expect(byNumber(lines.flatMap(({ record }) => record ?? []))).toMatchObject(byNumber(stored));
  },
);

test.each(["its own index", "an index rebuilt from its records"])(
  "format-1-analysis-2 knows a Python crash and an error, from %s",
  async (index) => {
    const { run, path } = await shellWithCopy("format-1-analysis-2");
    if (index !== "its own index") rmSync(path(".inquest/data/1001/index"), { recursive: true });
    cpSync("fixtures/logs/python/carets-3.13.txt", path("crash.log"));
    writeFileSync(path("error.log"), "Error: cannot merge shelves with different currencies\n");
    cpSync("fixtures/logs/go/http-serving.txt", path("panic.log"));
    const { json } = await run([
      "analyze",
      "--json",
      "--repo",
      "example/shelf-kit",
      "crash.log",
      "error.log",
      "panic.log",
    ]);
    expect(json()).toMatchObject([
      { known: 2, knownBy: "signature", fixedIn: "1.4.2" },
      { known: 6, knownBy: "error", fixedIn: "1.5.0" },
      { known: 7, elsewhere: { repository: "example/engine", known: 12 } },
    ]);
  },
);

test.each(["its own index", "an index rebuilt from its records"])(
  "format-1-analysis-3 knows crashes in three languages, from %s",
  async (index) => {
    const { run, path } = await shellWithCopy("format-1-analysis-3");
    if (index !== "its own index") rmSync(path(".inquest/data/1001/index"), { recursive: true });
    const logs = ["python/carets-3.13", "rust/short", "go/http-serving"].map((name) =>
      resolve(`fixtures/logs/${name}.txt`),
    );
    const { json } = await run(["analyze", "--json", "--repo", "example/shelf-kit", ...logs]);
    expect(json()).toMatchObject([{ known: 1, fixedIn: "1.4.2" }, { known: 4 }, { known: 5 }]);
  },
);

describe("format-1-private-text", () => {
  const PRIVATE = /violet-anchor|quillon|zebrowski|yarrowby|github-token|"statement"/;
  const filesWithPrivateText = (store) =>
    readdirSync(store, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && PRIVATE.test(readFileSync(`${entry.parentPath}/${entry.name}`, "latin1")))
      .map(({ name }) => name);

  test("is cleaned by the first use of its index, and its verdicts stand", async () => {
    const { run, path } = await shellWithCopy("format-1-private-text");
    expect(filesWithPrivateText(path(".inquest"))).toHaveLength(5);
    const database = new Database(new DirectoryStore(path(".inquest")), () => {});
    const catalog = database.catalog(await database.findById(1001));
    const bugs = await catalog.bugs();

    expect(filesWithPrivateText(path(".inquest"))).toEqual([]);
    expect([1, 5].map((issue) => bugs.ofIssue(issue).fix.versions[0].version)).toEqual(["1.4.2", "1.5.0"]);
    expect((await catalog.records.read(4)).logs[0].files[0].facts.hasSecret).toBe(true);
    const { json } = await run([
      "analyze",
      "--json",
      "--repo",
      "example/shelf-kit",
      resolve("fixtures/logs/python/plain-3.8.txt"),
    ]);
    expect(json()).toMatchObject([{ known: 1, fixedIn: "1.4.2" }]);
  });

  test("shows none of it before that, nor does an export that the release made of it", async () => {
    const { run, path } = await shellWithCopy("format-1-private-text");
    const exported = await run(["db", "export"]);
    const report = await run(["report", "example/shelf-kit", "--output", "-"]);
    expect([exported.status, report.status]).toEqual([0, 0]);
    expect(exported.stdout + report.stdout).not.toMatch(PRIVATE);

    const asReleased = exported.json().map((line) => {
      const file = path(`.inquest/data/1001/issues/${line.record?.number}.json`);
      return JSON.stringify(line.record ? { ...line, record: JSON.parse(readFileSync(file, "utf8")) } : line);
    });
    writeFileSync(path("old.jsonl"), asReleased.join("\n"));
    expect((await run(["db", "import", "old.jsonl", "--store", "new"])).status).toBe(0);
    expect(filesWithPrivateText(path("new"))).toEqual([]);
  });
});

describe("format-1", () => {
  const fixture = "format-1";

  test.each(["its own index", "an index rebuilt from its records"])("answers as it did, from %s", async (index) => {
    const { run, path } = await shellWithCopy(fixture);
    const [key] = readdirSync(path(".inquest/data"));
    if (index !== "its own index") rmSync(path(`.inquest/data/${key}/index`), { recursive: true });
    const inputs = {
      "fixed.log": providerCrash({ version: "3.69.0" }),
      "tied-by-verdict.log": providerCrash({ culprit: "flattenTags", message: "assignment to entry in nil map" }),
      "kept-apart.log": providerCrash({ version: "3.71.0" }),
      "ignored.log": coreCrash(),
      "text.md": "My lifecycle rules get reordered",
    };
    for (const [name, text] of Object.entries(inputs)) writeFileSync(path(name), text);
    const [fixed, tied, apart, ignored, text] = (
      await run(["analyze", "--json", "--repo", NAME, ...Object.keys(inputs)])
    ).json();

    expect([fixed, tied]).toMatchObject(Array(2).fill({ known: 1, status: "fixed", fixedIn: "3.74.0" }));
    expect(apart).toMatchObject({ known: 5, fixedIn: "3.73.1" });
    expect([ignored.known, text.related[0]]).toEqual([null, 8]);
  });

  test("still has every record, verdict and mark, and the bot's state", async () => {
    const { status, json } = await (await shellWithCopy(fixture)).run(["db", "export"]);
    const [{ repository, backfill }, ...lines] = json();
    const records = Object.fromEntries(lines.flatMap(({ record }) => (record ? [[record.number, record]] : [])));

    expect([status, Object.keys(records).join()]).toEqual([0, "1,3,4,5,6,7,8"]);
    expect([repository.installedAt, backfill.phase]).toEqual([expect.any(String), "done"]);
    expect([4, 5, 6].flatMap((number) => records[number].verdicts.map(({ kind, by }) => `${kind} by ${by}`))).toEqual(
      ["same-as", "different-from", "fixed-in", "ignore"].map((kind) => `${kind} by maintainer`),
    );
    expect(records[3].bot).toMatchObject({ comment: expect.any(Number), labels: ["crash", "v3.x", "known-bug"] });
    expect([records[7].issue, records[8].marks[0].issue, records[8].logs.length]).toEqual([null, 3, 2]);
  });

  test("can be found by its repository's id, and its queued job runs", async () => {
    const store = new DirectoryStore((await shellWithCopy(fixture)).path(".inquest"));
    const ignore = () => {};
    const queue = new StoredQueue({ store, now: Date.now, log: { info: ignore, warn: ignore, error: ignore } });
    const jobs = [];
    await queue.start(async (job) => jobs.push(job) && { status: "done" });
    await queue.idle();
    await queue.stop();

    expect(jobs).toMatchObject([{ kind: "triage", issue: 9, cause: "opened" }]);
    expect(await new Database(store, ignore).findById(jobs[0].repository.id)).toMatchObject({ owner: "example" });
  });
});
