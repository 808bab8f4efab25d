import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { fenced, providerCrash } from "../support/crashes.ts";
import { serveGit } from "../support/git-server.ts";
import { createWorkflow, REF, SCHEDULE } from "../support/workflow.ts";

const CRASH = fenced(providerCrash());
const SAME = "**Same crash as #1, which is still open.**";
const WORKFLOW = "github-actions[bot]";
const HOUR = 3_600_000;
const LONG_AGO = "2024-01-01T00:00:00Z";

let workflow = null;
let closeServer = null;
beforeEach(async () => {
  workflow = await createWorkflow();
  workflow.repo.openIssue({ body: CRASH, createdAt: LONG_AGO });
});
afterEach(async () => {
  closeServer?.();
  await workflow.close();
});

async function succeed(...args) {
  const result = await workflow.run(...args);
  expect(result).toMatchObject({ status: 0 });
  return result;
}

describe("over HTTP", () => {
  async function serve(allows, fault = null) {
    const server = await serveGit(workflow.directory, workflow.token, allows);
    closeServer = server.close;
    server.fault = fault;
    return { GITHUB_SERVER_URL: server.url };
  }

  test.each([
    ["OWNER/NAME.git", (url) => url.includes(".git/")],
    ["OWNER/NAME", (url) => !url.includes(".git/")],
  ])("at %s, the token shows in no argument, log or stored file", async (_, allows) => {
    const { directory, repo, token, git, headlines } = workflow;
    const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    mkdirSync(join(directory, "bin"));
    writeFileSync(join(directory, "bin/git"), `#!/bin/sh\necho "$@" >>${directory}/calls\nexec ${real} "$@"\n`, {
      mode: 0o755,
    });
    const env = { ...(await serve(allows)), PATH: `${directory}/bin:${process.env.PATH}`, LOG_LEVEL: "trace" };
    const runs = [
      await succeed({ name: "workflow_dispatch", payload: {} }, env),
      await succeed(repo.openIssue({ body: CRASH }), env),
    ];
    expect(headlines(2)).toEqual([SAME]);
    const seen = JSON.stringify([runs, readFileSync(join(directory, "calls"), "utf8"), git("show", REF)]);
    expect(seen).toContain("--depth=1");
    for (const secret of [token, btoa(`x-access-token:${token}`)]) expect(seen).not.toContain(secret);
  });

  test("a token that may not push fails the run, and the message names the permission", async () => {
    const env = await serve((url) => !url.includes("receive-pack"));
    expect(await workflow.run(SCHEDULE, env)).toMatchObject({
      status: 1,
      output: expect.stringContaining("`contents: write`"),
    });
  });

  test("a refused push is not tried again, and a hook's refusal brings no advice on permissions", async () => {
    const { directory, repo, run } = workflow;
    const hook = `#!/bin/sh\necho >>${directory}/pushes\nexit 1\n`;
    await succeed(SCHEDULE);
    writeFileSync(join(directory, `${repo.fullName}.git/hooks/pre-receive`), hook, { mode: 0o755 });
    const { status, output } = await run(repo.openIssue({ body: CRASH }), await serve());
    expect([status, output]).toEqual([1, expect.stringContaining("a rule or a hook")]);
    expect(output).not.toContain("contents: write");
    expect(readFileSync(join(directory, "pushes"), "utf8")).toBe("\n");
  });

  test.each([
    ["every request", () => ({ status: 502 })],
    ["every push", ({ step }) => (step === "push" ? { status: 502 } : undefined)],
  ])("an outage of %s is called one, and a later run answers the first run's issue", async (_, fault) => {
    const { repo, github, run, headlines } = workflow;
    github.addedAt -= 2 * HOUR;
    const opened = repo.openIssue({ body: CRASH, createdAt: new Date(Date.now() - HOUR).toISOString() });
    const { status, output, summary } = await run(opened, await serve(undefined, fault));
    expect([status, summary]).toEqual([1, expect.stringContaining("outage")]);
    expect(output + summary).not.toContain("contents: write");
    await succeed(SCHEDULE);
    expect([headlines(1), headlines(2)]).toEqual([[], [SAME]]);
  });

  test("a push that was taken is no lost race, though its answer and the check on it were lost", async () => {
    await succeed(SCHEDULE);
    const faults = [];
    let hasPushed = false;
    const env = await serve(undefined, ({ step }) => {
      if (step !== "push" || hasPushed) return faults.shift();
      hasPushed = faults.push({ status: 502 }) > 0;
      return { status: 502, afterWrite: true };
    });
    const { output } = await succeed(workflow.repo.openIssue({ body: CRASH }), env);
    expect([hasPushed, faults, output]).toEqual([true, [], expect.not.stringContaining("saved first")]);
  });
});

test("a first run that finds the API down calls it an outage, and saves its issue for the next", async () => {
  const { repo, github, run, headlines } = workflow;
  const env = { GITHUB_RUN_NUMBER: "" };
  github.fault = () => ({ status: 502 });
  const opened = repo.openIssue({ body: CRASH, createdAt: new Date(Date.now() - HOUR).toISOString() });
  expect(await run(opened, env)).toMatchObject({ status: 1, summary: expect.stringContaining("outage") });
  github.fault = null;
  await succeed(SCHEDULE, env);
  expect([headlines(1), headlines(2)]).toEqual([[], [SAME]]);
});

test("two runs that both post leave one comment, and both runs' records", async () => {
  const { repo, github, git, headlines } = workflow;
  await succeed(SCHEDULE);
  const events = [repo.openIssue({ body: CRASH }), repo.openIssue({ body: CRASH })];
  // Neither run's first comment is taken until the other has sent its own.
  const held = [];
  github.fault = async ({ isWrite }) => {
    if (!isWrite || held.length === 2) return;
    await new Promise((resolve) => held.push(resolve) === 2 && held.map((release) => release()));
  };
  const runs = await Promise.all(events.map((event) => succeed(event)));
  expect(runs.filter(({ output }) => output.includes("Another run saved first"))).not.toEqual([]);
  expect([headlines(2), headlines(3)]).toEqual([[SAME], [SAME]]);
  for (const issue of [2, 3]) {
    const { bot } = JSON.parse(git("show", `${REF}:data/${repo.id}/issues/${issue}.json`));
    expect([bot.comment, bot.labels.toSorted()]).toEqual([
      repo.botComments(issue)[0].id,
      ["crash", "known-bug", "v3.x"],
    ]);
  }
});

test("a run that is killed after its comment is finished by the next, and an idle run saves nothing", async () => {
  const { repo, github, git, start, headlines } = workflow;
  await succeed(SCHEDULE);
  const { child, finished } = start(repo.openIssue({ body: CRASH }));
  github.fault = ({ path, isWrite }) =>
    isWrite && path.endsWith("/labels") && child.kill("SIGKILL") ? { status: 500 } : undefined;
  await finished;
  github.fault = null;
  await succeed(SCHEDULE);
  expect([headlines(2), repo.issue(2).labels.length]).toEqual([[SAME], 3]);

  await succeed(SCHEDULE);
  const settled = [git("rev-parse", REF), github.writes.length];
  await succeed(SCHEDULE);
  expect([git("rev-parse", REF), github.writes.length]).toEqual(settled);
});

test("a killed run's edit of its comment is not taken for a person's", async () => {
  const { repo, github, start, headlines } = workflow;
  await succeed(repo.openIssue({ body: CRASH }));
  const { child, finished } = start(repo.editIssue(2, { body: fenced(providerCrash({ culprit: "flattenOther" })) }));
  github.fault = ({ method }) =>
    method === "PATCH" && child.kill("SIGKILL") ? { status: 500, afterWrite: true } : undefined;
  await finished;
  github.fault = null;
  await succeed(repo.editIssue(2, { body: CRASH }));
  expect([github.writes.filter(({ method }) => method === "PATCH").length, headlines(2)]).toEqual([2, [SAME]]);
});

test("a command that a catch-up has answered is not answered by its own late run", async () => {
  const { repo, github } = workflow;
  await succeed(SCHEDULE);
  const refused = repo.addComment(1, "/triage ignore", { author: "bystander" });
  await succeed(SCHEDULE);
  await succeed(refused);
  expect(github.writes.map(({ path }) => path.split("/").at(-1))).toEqual(["reactions"]);
});

test("other workflows' comments and labels are left alone", async () => {
  const { repo } = workflow;
  const opened = repo.openIssue({ body: CRASH });
  const theirs = "Thanks! You wrote:\n<!-- inquest:triage -->\nWe will look soon.";
  repo.addComment(2, theirs, { author: WORKFLOW });
  for (const label of ["needs-triage", "crash", "v3.x"]) repo.addLabel(2, label, WORKFLOW);
  repo.removeLabel(2, "v3.x", WORKFLOW);
  await succeed(opened);
  expect([repo.botComments(2).length, repo.issue(2).labels]).toEqual([2, ["needs-triage", "crash", "known-bug"]]);

  await succeed(repo.editIssue(2, { body: "Never mind." }));
  expect([repo.botComments(2).map(({ body }) => body), repo.issue(2).labels]).toEqual([
    [theirs],
    ["needs-triage", "crash"],
  ]);
});

test("a workflow's echo of an issue that ends in the marker is not taken for the bot's comment", async () => {
  const { repo } = workflow;
  const body = `${CRASH}\n<!-- inquest:triage -->`;
  const opened = repo.openIssue({ body });
  const { commentId } = repo.addComment(2, `You wrote:\n${body}`, { author: WORKFLOW });
  await succeed(opened);
  await succeed(SCHEDULE);
  expect([repo.comment(commentId).body, workflow.headlines(2)]).toEqual([`You wrote:\n${body}`, ["You wrote:", SAME]]);
});

test("a release that started no run is noticed by the next", async () => {
  const { repo, headlines } = workflow;
  repo.publishRelease("v3.73.0", { publishedAt: LONG_AGO });
  await succeed(repo.addComment(1, "/triage fixed-in v3.74.0", { author: "maintainer" }));
  await succeed(repo.openIssue({ body: CRASH }));
  expect(headlines(2)[0]).toContain("not released yet");
  repo.publishRelease("v3.74.0");
  await succeed(SCHEDULE);
  expect(headlines(2)[0]).toContain("fixed in AWS provider v3.74.0");
});

test("an import that meets the rate limit stops, and a later run carries it on", async () => {
  const { repo, github, headlines } = workflow;
  for (let count = 1; count <= 350; count++)
    repo.openIssue({ body: "Hello", createdAt: new Date(Date.parse(LONG_AGO) + count * 1000).toISOString() });
  const isList = ({ path, query }) => path.endsWith("/issues") && query.includes("since=2024");
  let limitedUntil = 0;
  github.fault = (request) => {
    if (!isList(request) || limitedUntil) return;
    limitedUntil = Date.now() + 12_000;
    return { status: 429, headers: { "retry-after": "12" } };
  };
  const { summary } = await succeed(repo.openIssue({ body: CRASH }));
  expect(summary).toContain("still being imported");

  await new Promise((resolve) => setTimeout(resolve, limitedUntil - Date.now()));
  expect((await succeed(SCHEDULE)).summary).toContain("History is imported.");
  expect([headlines(352), repo.botComments(352)[0].body.includes("imported")]).toEqual([[SAME], false]);
  expect(
    github.requests.filter(({ path, query }) => path.endsWith("/issues") && !query.includes("since")),
  ).toHaveLength(1);
});

test("a run that is out of time leaves its jobs to the next", async () => {
  const { summary } = await succeed(workflow.repo.openIssue({ body: CRASH }), {}, ["--minutes", "0.00001"]);
  expect([summary, workflow.headlines(2)]).toEqual([expect.stringContaining("Left for a later run"), []]);
  await succeed(SCHEDULE);
  expect(workflow.headlines(2)).toEqual([SAME]);
});

test("a job that keeps failing fails the run, and is saved", async () => {
  const { repo, github, git, run } = workflow;
  github.fault = ({ isWrite }) =>
    isWrite ? { status: 403, message: "Resource not accessible by integration" } : undefined;
  expect(await run(repo.openIssue({ body: CRASH }))).toMatchObject({
    status: 1,
    summary: expect.stringMatching(/not accessible.*give the workflow `issues: write`/s),
  });
  expect(JSON.parse(git("show", `${REF}:data/${repo.id}/jobs.json`)).waiting).toMatchObject([
    { job: { issue: 2 }, failures: 2 },
  ]);
});

test("with --store, no git is needed", async () => {
  const { repo, git, headlines } = workflow;
  const args = ["--store", "database"];
  await succeed(SCHEDULE, { PATH: "/nowhere" }, args);
  await succeed(repo.openIssue({ body: CRASH }), { PATH: "/nowhere" }, args);
  expect([headlines(2), git("for-each-ref")]).toEqual([[SAME], ""]);
});
