// The Action under faults that pass, and with settings that it must obey. Those that last are in test/system.
import { existsSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { fenced, providerCrash } from "../support/crashes.ts";
import { commitFiles, createBareRepository, serveGit } from "../support/git-server.ts";
import { createWorkflow, REF, SCHEDULE } from "../support/workflow.ts";

const CRASH = fenced(providerCrash());
const SAME = "**Same crash as #1, which is still open.**";
const HOUR = 3_600_000;
const USED_UP = { status: 403, message: "API rate limit exceeded", headers: { "retry-after": "600" } };

const ago = (ms: number) => new Date(Date.now() - ms).toISOString();

let workflow = null;
let server = null;
beforeEach(async () => {
  workflow = await createWorkflow();
  workflow.github.addedAt -= 2 * HOUR;
  workflow.repo.openIssue({ body: CRASH, createdAt: ago(3 * HOUR) });
});
afterEach(async () => {
  server?.close();
  await workflow.close();
});

async function succeed(...args) {
  const result = await workflow.run(...args);
  expect(result).toMatchObject({ status: 0 });
  return result;
}

async function overHttp() {
  server = await serveGit(workflow.directory, workflow.token);
  return { GITHUB_SERVER_URL: server.url };
}

/** A `fault` that strikes the first request that `matches`, and no other. */
function once(fault, matches = (_request) => true) {
  const strike = (request) => {
    if (strike.hasStruck || !matches(request)) return;
    strike.hasStruck = true;
    return fault;
  };
  strike.hasStruck = false;
  return strike;
}

const storedFiles = () => workflow.git("ls-tree", "-r", "--name-only", REF).split("\n");
const hasRef = () => workflow.git("for-each-ref", REF) !== "";
const annotations = ({ output }) => output.split(/[\r\n]/).filter((line) => line.trimStart().startsWith("::"));

describe("a fault that passes", () => {
  test("of the first request is tried again", async () => {
    workflow.github.fault = once({ status: 502 });
    await succeed(workflow.repo.openIssue({ body: CRASH }));
    expect(workflow.headlines(2)).toEqual([SAME]);
  });

  test.each([
    ["fetch", { status: 502 }],
    ["push", { status: 502 }],
    ["push", { status: "reset" }],
  ])("of git's %s, %j, is tried again", async (step, fault) => {
    const env = await overHttp();
    await succeed(SCHEDULE, env);
    server.fault = once(fault, (request) => request.step === step);
    const { output } = await succeed(workflow.repo.openIssue({ body: CRASH }), env);
    expect([server.fault.hasStruck, workflow.headlines(2)]).toEqual([true, [SAME]]);
    expect(storedFiles()).toContain(`data/${workflow.repo.id}/issues/2.json`);
    expect(output).not.toContain("contents: write");
  });
});

test.each([
  [401, "did not accept the token"],
  [403, "contents: read"],
])("a refusal with %d is named, and not tried again", async (status, words) => {
  workflow.github.fault = () => ({ status });
  expect(await workflow.run(SCHEDULE)).toMatchObject({ status: 1, summary: expect.stringContaining(words) });
  expect(workflow.github.requests).toHaveLength(1);
});

describe("a later run answers the first run's issue, and no older one,", () => {
  test("after a used-up rate limit", async () => {
    const { repo, github, headlines } = workflow;
    github.fault = () => USED_UP;
    // With nothing said of the runs, only what the first one saved can tell.
    const env = { GITHUB_RUN_NUMBER: "" };
    const { summary } = await succeed(repo.openIssue({ body: CRASH, createdAt: ago(HOUR) }), env);
    expect(summary).toContain("rate limit is used up");
    github.fault = null;
    await succeed(SCHEDULE, env);
    expect([headlines(1), headlines(2)]).toEqual([[], [SAME]]);
  });

  test("after it was killed", async () => {
    const { repo, github, start, headlines } = workflow;
    const env = { GITHUB_RUN_NUMBER: "" };
    const { child, finished } = start(repo.openIssue({ body: CRASH, createdAt: ago(HOUR) }), env);
    github.fault = ({ path }) => (path.endsWith("/issues/2") && child.kill("SIGKILL") ? { status: 500 } : undefined);
    await finished;
    github.fault = null;
    await succeed(repo.openIssue({ body: CRASH }), env);
    expect([headlines(1), headlines(2), headlines(3)]).toEqual([[], [SAME], [SAME]]);
  });

  test.each([
    ["by the list of runs", { pushedAt: Date.now() }],
    ["by the last push, where runs are hidden", { showsRuns: false }],
  ])("after it saved nothing at all, %s", async (_, state) => {
    const { repo, github, headlines } = workflow;
    Object.assign(github, state);
    repo.openIssue({ body: CRASH, createdAt: ago(HOUR) });
    github.addRun(repo);
    await succeed(SCHEDULE);
    expect([headlines(1), headlines(2)]).toEqual([[], [SAME]]);
    expect(github.writes.filter(({ method }) => method === "PATCH")).toEqual([]);
  });

  test("even if the run in between could not ask for the list of runs", async () => {
    const { repo, github, headlines } = workflow;
    repo.openIssue({ body: CRASH, createdAt: ago(HOUR) });
    github.addRun(repo);
    github.fault = ({ path }) => (path.includes("/actions/") ? USED_UP : undefined);
    await succeed(SCHEDULE);
    github.fault = null;
    await succeed(SCHEDULE);
    expect([headlines(1), headlines(2)]).toEqual([[], [SAME]]);
  });
});

describe("a dry run", () => {
  test.each([
    ["a ref", []],
    ["a directory", ["--store", "database"]],
  ])("logs its comment, and writes nothing to GitHub or %s", async (_, args) => {
    const { repo, github, directory, setSettings } = workflow;
    setSettings("dryRun: true");
    const opened = repo.openIssue({ body: CRASH });
    repo.addComment(2, "/triage help", { author: "maintainer" });
    expect((await succeed(opened, {}, args)).output).toContain(SAME);
    expect([github.writes, hasRef(), existsSync(join(directory, "database"))]).toEqual([[], false, false]);
  });

  test.each(["its own", "its owner's"])(
    "is read by git from %s settings when the API's limit is used up",
    async (whose) => {
      const { repo, github, directory, setSettings } = workflow;
      if (whose === "its own") setSettings("dryRun: true");
      else {
        createBareRepository(join(directory, "example/.github.git"));
        commitFiles(join(directory, "example/.github.git"), { ".github/inquest.yml": "dryRun: true" });
      }
      github.fault = () => USED_UP;
      const { summary } = await succeed(repo.openIssue({ body: CRASH }), await overHttp());
      expect([summary, hasRef()]).toEqual([expect.stringContaining("dry run"), false]);
    },
  );

  test("is what a run must assume if it cannot read its settings at all", async () => {
    const { repo, github, directory, run } = workflow;
    github.fault = () => USED_UP;
    const result = await run(repo.openIssue({ body: CRASH }), { PATH: "/nowhere" }, ["--store", "database"]);
    expect(result).toMatchObject({ status: 1, output: expect.stringContaining("settings could not be read") });
    expect(existsSync(join(directory, "database"))).toBe(false);
  });

  test("is not ended by a slip in another key", async () => {
    const { repo, github, run, setSettings } = workflow;
    setSettings("dryRun: true\ncomment: allways");
    const { status } = await run(repo.addComment(1, "/triage", { author: "maintainer" }));
    expect([status, github.writes, hasRef()]).toEqual([1, [], false]);
  });

  test("that came first leaves its issues as history", async () => {
    const { repo, headlines, setSettings } = workflow;
    setSettings("dryRun: true");
    await succeed(repo.openIssue({ body: CRASH, createdAt: ago(HOUR) }));
    setSettings("dryRun: false");
    await succeed(repo.openIssue({ body: CRASH }));
    expect([headlines(2), headlines(3)]).toEqual([[], [SAME]]);
  });

  test("that came later leaves the ref as it is, and its issues are answered when it ends", async () => {
    const { repo, git, headlines, setSettings } = workflow;
    await succeed(SCHEDULE);
    const before = git("rev-parse", REF);
    setSettings("dryRun: true");
    await succeed(repo.openIssue({ body: CRASH }));
    expect([git("rev-parse", REF), headlines(2)]).toEqual([before, []]);
    setSettings("dryRun: false");
    await succeed(SCHEDULE);
    expect(headlines(2)).toEqual([SAME]);
  });
});

describe("invalid settings", () => {
  test("fail every run at their line, and the issues are saved and answered once they are mended", async () => {
    const { repo, run, headlines, setSettings } = workflow;
    setSettings("# Ours\ncomment: allways");
    for (const event of [repo.openIssue({ body: CRASH }), SCHEDULE]) {
      const result = await run(event);
      expect([result.status, annotations(result)]).toEqual([
        1,
        [expect.stringContaining("::error file=.github/inquest.yml,line=2::comment must be one of")],
      ]);
    }
    expect([storedFiles(), headlines(2)]).toEqual([expect.arrayContaining([`data/${repo.id}/issues/2.json`]), []]);
    setSettings("comment: always");
    await succeed(SCHEDULE);
    expect([headlines(1), headlines(2)]).toEqual([[], [SAME]]);
  });

  test("cannot forge another command", async () => {
    workflow.setSettings(
      '"%0A::stop-commands::x ##[error]y": 1\nrules: [{ issue: 1, pattern: "(\\r::warning::z\\n::notice::w" }]',
    );
    const result = await workflow.run(SCHEDULE);
    expect(annotations(result)).toEqual([
      expect.stringMatching(/^::error file=.github\/inquest.yml,line=1::.*%250A::stop/),
      expect.stringMatching(/^::error file=.github\/inquest.yml,line=2::/),
    ]);
    expect(result.output).not.toContain("##[");
  });

  test("of the owner's are not pinned on a file of this repository", async () => {
    workflow.github.addRepository("example/.github").setFile(".github/inquest.yml", "comment: allways");
    expect(annotations(await workflow.run(SCHEDULE))).toEqual([
      expect.stringMatching(/^::error::In the owner's .* line 1 /),
    ]);
  });
});

describe("another repository's data", () => {
  async function runInCopy(args: string[] = []) {
    const { github, git, directory } = workflow;
    await succeed(SCHEDULE, {}, args);
    const copy = github.addRepository("example/copy");
    const copyGit = createBareRepository(join(directory, "example/copy.git"));
    if (hasRef()) git("push", "--quiet", "--mirror", join(directory, "example/copy.git"));
    const env = { GITHUB_REPOSITORY: copy.fullName, GITHUB_REPOSITORY_ID: String(copy.id) };
    await succeed(copy.openIssue({ body: "Hello" }), env, args);
    return { copy, copyGit };
  }

  test("leaves a mirror's ref", async () => {
    const { copy, copyGit } = await runInCopy();
    const files = copyGit("ls-tree", "-r", "--name-only", REF).split("\n");
    expect(files.filter((file) => !file.startsWith(`data/${copy.id}/`))).toEqual([
      `repositories/ids/${copy.id}.json`,
      "repositories/names/example.copy.json",
    ]);
  });

  test("stays in a shared store", async () => {
    await runInCopy(["--store", "database"]);
    expect(existsSync(join(workflow.directory, `database/data/${workflow.repo.id}/issues/1.json`))).toBe(true);
  });

  test("is not what a renamed repository has", async () => {
    const { repo, github, headlines } = workflow;
    await succeed(SCHEDULE);
    repo.rename("terraform-provider-aws-next");
    const { output } = await succeed(repo.openIssue({ body: CRASH }));
    expect([headlines(2), output]).toEqual([[SAME], expect.not.stringContaining("erased")]);
    expect(
      github.requests.filter(({ path, query }) => path.endsWith("/issues") && !query.includes("since")),
    ).toHaveLength(1);
  });
});

describe("the Action's own label", () => {
  const hasCrashLabel = () => workflow.repo.issue(2).labels.includes("crash");
  const edit = (body) => succeed(workflow.repo.editIssue(2, { body }));

  test("comes back with the crash, unless another workflow took it off", async () => {
    await succeed(workflow.repo.openIssue({ body: CRASH }));
    await edit("Never mind.");
    expect(hasCrashLabel()).toBe(false);
    await edit(CRASH);
    expect(hasCrashLabel()).toBe(true);
    workflow.repo.removeLabel(2, "crash", "github-actions[bot]");
    await edit(`${CRASH}\nStill.`);
    expect(hasCrashLabel()).toBe(false);
  });

  test("goes with the crash, though the run that added it was killed", async () => {
    const { repo, github, start } = workflow;
    repo.setFile(".github/inquest.yml", "comment: never");
    const { child, finished } = start(repo.openIssue({ body: CRASH }));
    github.fault = ({ path, isWrite }) =>
      isWrite && path.endsWith("/labels") && child.kill("SIGKILL") ? { status: 500, afterWrite: true } : undefined;
    await finished;
    github.fault = null;
    await succeed(SCHEDULE);
    expect(hasCrashLabel()).toBe(true);
    await edit("Never mind.");
    expect(repo.issue(2).labels).toEqual([]);
  });
});

test("an issue whose deletion's run was cancelled leaves the ref, and nobody is pointed to it", async () => {
  const { repo, git } = workflow;
  repo.editIssue(1, { title: "Crash for zebrowski" });
  await succeed(SCHEDULE);
  repo.deleteIssue(1);
  await succeed(repo.openIssue({ body: CRASH }));
  expect(workflow.headlines(2)).toEqual([expect.stringContaining("No earlier issue")]);
  expect(storedFiles().filter((file) => git("show", `${REF}:${file}`).includes("zebrowski"))).toEqual([]);
});

test("a damaged list of jobs is set aside, and the catch-up finds the work that it held", async () => {
  const { repo, github, run, directory } = workflow;
  const store = ["--store", "database"];
  await succeed(SCHEDULE, {}, store);
  repo.openIssue({ body: CRASH });
  // The catch-up gets past the issue, whose own job is left in the list.
  github.fault = ({ path }) => (path.endsWith("/issues/2") ? USED_UP : undefined);
  await run(SCHEDULE, {}, store);
  github.fault = null;
  const data = join(directory, `database/data/${repo.id}`);
  truncateSync(join(data, "jobs.json"), 20);

  await succeed(SCHEDULE, {}, store);
  expect(workflow.headlines(2)).toEqual([SAME]);
  expect(readdirSync(join(data, "damaged"))).toEqual([expect.stringMatching(/^jobs-/)]);
});
