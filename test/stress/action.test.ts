// The Action under the faults of simulation.test.ts. Its runs share this process and a clock, and use real git.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { runAction } from "../../src/hosts/action/action.ts";
import { SEED, seeded } from "../support/chance.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { expectedHeadlines } from "../support/expected-headlines.ts";
import { FakeActions } from "../support/fake-actions.ts";
import { createBareRepository, serveGit } from "../support/git-server.ts";
import { REF, SCHEDULE } from "../support/workflow.ts";

const OLD_ISSUES = 5;
const ISSUES = 30;
const BUGS = 10;
const MINUTE = 60_000;
const NAME = "example/terraform-provider-aws";

const cleanUps = [];
afterEach(() => {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
});

/** A repository whose workflow is about to be added. Each run has a token of its own, by which faults know it. */
async function createRunners() {
  const clock = { time: Date.parse("2025-03-01T12:00:00Z") };
  const now = () => clock.time;
  const directory = mkdtempSync(join(tmpdir(), "inquest-stress-"));
  const github = new FakeActions({ now, limits: { requestsPerHour: Number.MAX_SAFE_INTEGER } });
  const repo = github.addRepository(NAME);
  const git = createBareRepository(join(directory, `${NAME}.git`));
  const tokens: string[] = [];
  const server = await serveGit(directory, tokens);
  cleanUps.push(github.intercept({ direct: true }), server.close, () => rmSync(directory, { recursive: true }));
  const printed: string[] = [];

  async function run({ name, payload }, onToken = (_token: string) => {}) {
    const token = github.addWorkflowToken(repo);
    const path = join(directory, `event-${tokens.push(token)}`);
    writeFileSync(path, JSON.stringify(payload));
    onToken(token);
    const listed = github.addRun(repo);
    const env = {
      ...listed.env,
      PATH: process.env.PATH,
      RUNNER_TEMP: directory,
      GITHUB_REPOSITORY: NAME,
      GITHUB_TOKEN: token,
      GITHUB_API_URL: "https://api.github.com",
      GITHUB_SERVER_URL: server.url,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: path,
    };
    const sleep = async (ms: number) => {
      clock.time += ms;
    };
    const machine = { now, sleep, print: (text: string) => printed.push(text), firstPauseMs: 0 };
    const status = await runAction({ minutes: "5" }, env, machine).catch((error) => printed.push(error.message) && 1);
    listed.end(status);
    return status;
  }
  return { clock, github, repo, git, server, printed, run };
}

test("under random faults, the Action leaves exactly one right comment on each issue", async () => {
  const { clock, github, repo, git, server, printed, run } = await createRunners();
  // What happens is drawn apart from the faults of single requests, whose order racing runs do not keep.
  const { chance, below } = seeded(SEED);
  const faults = seeded(SEED + 1);
  const injected = new Set<string>();
  const inject = (name: string, fault) => injected.add(name) && fault;

  /** What befalls a whole run. Once it is killed, nothing that it tries has any effect. */
  const fates = new Map<string, { api?: object; git?: object; stepsLeft?: number }>();
  const isDead = (fate) => fate?.stepsLeft !== undefined && fate.stepsLeft-- <= 0 && inject("killed", true);
  const hasFailed = new Set<string>();
  github.fault = ({ host, path, isWrite, authorization }) => {
    if (host === "github.com" && !hasFailed.has(path) && faults.chance(0.4))
      return hasFailed.add(path) && inject("log host", { status: 503 });
    if (host !== "api.github.com") return;
    const fate = fates.get(authorization?.split(" ").at(-1));
    if (isDead(fate)) return { status: 401 };
    if (fate?.api) return fate.api;
    if (isWrite && faults.chance(0.06)) return inject("502 after the write", { status: 502, afterWrite: true });
    if (faults.chance(0.02)) return inject("500", { status: 500 });
    if (faults.chance(0.01)) return inject("429", { status: 429, headers: { "retry-after": "90" } });
  };
  server.fault = ({ token, step }) => {
    const fate = fates.get(token);
    if (isDead(fate)) return { status: 403 };
    if (fate?.git) return fate.git;
    if (step === "push" && faults.chance(0.15))
      return inject("lost answer to a push", { status: 502, afterWrite: true });
    if (faults.chance(0.04)) return inject("git", { status: faults.chance(0.5) ? 502 : "reset" });
  };
  const FATES = {
    "API down": () => ({ api: { status: 502 } }),
    "limit used up": () => ({ api: { status: 403, headers: { "retry-after": "1800" } } }),
    "git down": () => ({ git: { status: 503 } }),
    doomed: () => ({ stepsLeft: below(30) }),
  };
  let started = 0;
  const start = (event) => {
    // The first runs are all unlucky, since they have the most to lose, and so that each fate is met.
    const names = Object.keys(FATES);
    const name = started++ < names.length ? names[(SEED + started) % names.length] : names[below(3 * names.length)];
    const fate = name ? inject(name, FATES[name]()) : {};
    return run(event, (token) => fates.set(token, fate));
  };

  const bugByIssue = new Map<number, number>();
  const edited = new Set<number>();
  const report = (issue: number) => {
    bugByIssue.set(issue, below(BUGS));
    const log = providerCrash({ culprit: `flatten${bugByIssue.get(issue)}Rules`, version: `3.${below(70)}.0` });
    return chance(0.3) ? github.addAttachment("crash.log", log) : fenced(log);
  };
  for (let count = 1; count <= OLD_ISSUES; count++) repo.openIssue({ body: fenced(providerCrash({ culprit: "old" })) });
  clock.time += MINUTE;
  github.addedAt = clock.time;

  const pending = [];
  for (let issue = OLD_ISSUES + 1; issue <= OLD_ISSUES + ISSUES; issue++) {
    clock.time += 1000 + below(20 * MINUTE);
    pending.push(repo.openIssue({ body: report(issue) }));
    const earlier = 1 + below(issue);
    if (chance(0.3) && bugByIssue.has(earlier)) {
      clock.time += 1000;
      edited.add(earlier);
      pending.push(inject("edit", repo.editIssue(earlier, { body: report(earlier) })));
    }
    if (chance(0.05)) pending.push(SCHEDULE);
    clock.time += 5000;
    while (pending.length > 0 && chance(0.6)) {
      const [event] = pending.splice(below(pending.length), 1);
      if (chance(0.2)) inject("cancelled", github.addRun(repo));
      else if (pending.length > 0 && chance(0.8)) await Promise.all([start(event), start(pending.pop())]);
      else await start(event);
    }
  }
  [github.fault, server.fault] = [null, null];
  const statuses = [];
  for (let count = 0; count < 3; count++) {
    clock.time += 6 * 60 * MINUTE;
    statuses.push(await run(SCHEDULE));
  }

  const headlinesOf = (issue: number) => repo.botComments(issue).map(({ body }) => body.split("\n")[0]);
  const headlines = expectedHeadlines(bugByIssue, edited, (issue) => headlinesOf(issue)[0]);
  const expected = [...repo.issues.keys()].map((issue) => ({
    issue,
    headlines: headlines.has(issue) ? [headlines.get(issue)] : [],
  }));
  expect(expected.map(({ issue }) => ({ issue, headlines: headlinesOf(issue) }))).toEqual(expected);
  expect([...bugByIssue.keys()].filter((issue) => !repo.issue(issue).labels.includes("crash"))).toEqual([]);
  expect([statuses, JSON.parse(git("show", `${REF}:data/${repo.id}/jobs.json`))]).toEqual([[0, 0, 0], { waiting: [] }]);
  expect(printed.some((line) => line.includes("Another run saved first"))).toBe(true);
  expect([...injected]).toEqual(
    expect.arrayContaining([
      ...Object.keys(FATES),
      ...["log host", "502 after the write", "500", "429", "git", "lost answer to a push"],
      ...["killed", "cancelled", "edit"],
    ]),
  );
}, 240_000);
