// The Action with 10,000 issues stored: its install, its runs, and the size of its ref. Git is served over loopback HTTP.
import { execSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { serveGit } from "../test/support/git-server.ts";
import { createWorkflow, REF, SCHEDULE } from "../test/support/workflow.ts";
import { issueMaker } from "./tracker.ts";

const ISSUES = 10_000;
const RUNS = 3;

const { directory, github, repo, token, git, run, close } = await createWorkflow();
const server = await serveGit(directory, token);

async function timed(work: () => unknown) {
  const started = performance.now();
  await work();
  return `${((performance.now() - started) / 1000).toFixed(1)} s`;
}

async function timedRun(event: Parameters<typeof run>[0]) {
  const before = github.requests.length;
  const time = await timed(async () => {
    const { status, output } = await run(event, { GITHUB_SERVER_URL: server.url }, ["--minutes", "60"]);
    if (status !== 0) throw new Error(output);
  });
  return `${time}, ${github.requests.length - before} requests`;
}

function install() {
  const cwd = join(directory, "action");
  for (const path of ["package.json", "package-lock.json", "tsconfig.json", "scripts", "src"])
    cpSync(path, join(cwd, path), { recursive: true });
  const steps: { name?: string; run: string }[] = parse(readFileSync("action.yml", "utf8")).runs.steps;
  const command = steps.find(({ name }) => name === "Install Inquest")?.run ?? "false";
  const env = { ...process.env, npm_config_cache: join(directory, "npm-cache") };
  return timed(() => execSync(`set -e\n${command}\nnode dist/inquest.js --version`, { cwd, env, stdio: "pipe" }));
}

try {
  console.log(`Install, with an empty npm cache: ${await install()}`);
  const makeIssue = issueMaker(1);
  for (let number = 1; number <= ISSUES; number++) {
    const { title, body, created_at } = makeIssue(number);
    repo.openIssue({ title, body, createdAt: created_at });
  }
  console.log(`First run, which imports ${ISSUES} issues: ${await timedRun(SCHEDULE)}`);
  for (let count = 0; count < RUNS; count++) {
    const opened = repo.openIssue({ body: makeIssue(0, true).body });
    console.log(`A run that answers a crash: ${await timedRun(opened)}`);
    if (repo.botComments(opened.number).length !== 1) throw new Error("The run left no comment.");
  }
  const megabytes = Number(git("rev-list", "--objects", "--disk-usage", REF)) / 1024 ** 2;
  console.log(`The ref, as git stores it: ${megabytes.toFixed(1)} MB`);
} finally {
  server.close();
  await close();
}
