// Runs the built command on each case at one and ten times the size, and compares CPU time after start-up.
// `node bench/growth.mjs thread` runs only the cases with that word in their name.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

await build({
  stdin: {
    contents: 'export * from "./bench/tracker.ts"; export * from "./test/support/crashes.ts";',
    resolveDir: ".",
  },
  outfile: ".cache/bench/growth-inputs.mjs",
  bundle: true,
  format: "esm",
  platform: "node",
});
const { fenced, issueMaker, providerCrash } = await import("../.cache/bench/growth-inputs.mjs");

const NAME = "example/terraform-provider-aws";
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error("\\n"+JSON.stringify(process.resourceUsage())))';

const directory = mkdtempSync(join(tmpdir(), "inquest-bench-"));
const times = (size, make) => Array.from({ length: size }, (_, index) => make(index));
const minute = (count) => new Date(Date.UTC(2020, 0, 1, 0, count)).toISOString();
const crash = (index) => fenced(providerCrash({ version: `3.${index % 70}.0` }));
const issue = (index, body) => ({ number: index + 1, title: `Issue ${index}`, body, created_at: minute(2 * index) });
const jsonLines = (issues) => issues.map((each) => JSON.stringify(each)).join("\n");
const tracker = (size) => {
  const makeIssue = issueMaker(1);
  return times(size, (index) => makeIssue(index + 1));
};

/** A closed report with many comments, and a new issue after each, which makes the replay look at the thread again. */
function busyThread(size, bodyOf) {
  const comments_data = times(size, (index) => ({
    body: bodyOf(index),
    user: { login: `user-${index}` },
    author_association: index % 10 === 0 ? "MEMBER" : "NONE",
    created_at: minute(2 * index + 1),
  }));
  const report = { ...issue(0, crash(0)), closed_at: minute(1), comments_data };
  return jsonLines([report, ...times(size, (index) => issue(index + 1, "A question"))]);
}

const replay = (file) => ["replay", file, "--repo", NAME, "--json"];
const backfill = (file) => ["backfill", NAME, "--from", file, "--store", `${file}.store`];

const CASES = [
  {
    name: "replay of one bug, by reports",
    size: 300,
    input: (size) => jsonLines(times(size, (index) => issue(index, crash(index)))),
    args: replay,
  },
  {
    name: "replay of one thread, by plain comments",
    size: 200,
    input: (size) => busyThread(size, (index) => `The same here, on day ${index}.`),
    args: replay,
  },
  {
    name: "replay of one thread, by comments with a crash",
    size: 200,
    input: (size) => busyThread(size, crash),
    args: replay,
  },
  {
    name: "config check, by unknown keys",
    size: 1200,
    input: (size) => times(size, (index) => `k${index}: 1\n`).join(""),
    args: (file) => ["config", "check", file],
    status: 1,
  },
  { name: "import of JSON lines, by issues", size: 500, input: (size) => jsonLines(tracker(size)), args: backfill },
  {
    name: "import of a pretty-printed list, by issues",
    size: 500,
    input: (size) => JSON.stringify(tracker(size), null, 2),
    args: backfill,
  },
  {
    name: "analyze, by goroutines",
    size: 100_000,
    input: (size) =>
      [
        "panic: boom\n",
        ...times(
          size,
          (index) =>
            `goroutine ${index + 1} [${index ? "select" : "running"}]:\nmain.wait(0x1)\n\t/src/main.go:12 +0x1d\n`,
        ),
      ].join("\n"),
    args: (file) => ["analyze", "--json", file],
  },
];

function measure({ input, args, status: expected = 0 }, size) {
  const file = join(mkdtempSync(join(directory, "case-")), "input");
  writeFileSync(file, input(size));
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, "dist/inquest.js", ...args(file)], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== expected) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1));
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: Math.round(maxRSS / 1024) };
}

try {
  console.log("Ten times the input. The ratio leaves out the time for an input of 1, and linear is 10 or less.");
  for (const growth of CASES.filter(({ name }) => name.includes(process.argv[2] ?? ""))) {
    const { name, size } = growth;
    const [start, small, large] = [1, size, 10 * size].map((each) => measure(growth, each));
    const added = small.seconds - start.seconds;
    const ratio = added > 0 ? `${((large.seconds - start.seconds) / added).toFixed(1)} times` : "too quick to compare";
    const both = `${small.seconds.toFixed(2)} s for ${size}, ${large.seconds.toFixed(2)} s for ${10 * size}`;
    console.log(`${name}: ${ratio} (${both}, ${large.megabytes} MB)`);
  }
} finally {
  rmSync(directory, { recursive: true });
}
