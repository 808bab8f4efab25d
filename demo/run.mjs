// Opens a few issues on a local GitHub, and prints the comments and labels that the real app puts on them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { COMMAND, LIBRARY, startStage, TERRAFORM } from "./stage.mjs";

const fixture = (name) => readFileSync(new URL(`../fixtures/logs/${name}`, import.meta.url), "utf8");
const fenced = (text) => `\`\`\`\n${text}\`\`\`\n`;
const versionField = (version) => `### Terraform Version\n\nTerraform v${version}\n\n### Debug Output\n\n`;

const store = mkdtempSync(join(tmpdir(), "inquest-demo-"));
const { logHost, request, waitFor, stop } = await startStage(store);
const triaged = (number, cause) =>
  waitFor((line) => line.msg === "Job done" && line.issue === number && line.cause === cause);

async function open(repository, title, body) {
  const { number } = await request("reporter", "POST", `${repository}/issues`, { title, body });
  await triaged(number, "opened");
  const [{ labels }, comments] = await Promise.all(
    ["", "/comments"].map((path) => request("reporter", "GET", `${repository}/issues/${number}${path}`)),
  );
  console.log(
    `\n${"━".repeat(100)}\n${repository}#${number} ${title}\nLabels: ${labels.map(({ name }) => name).join(", ") || "none"}\n`,
  );
  console.log(comments.map((comment) => folded(comment.body)).join("\n\n") || "(No comment: there is nothing to say.)");
  return number;
}

/** A comment as GitHub first shows it. */
function folded(body) {
  return body
    .replace(/<details><summary>(.*?)<\/summary>.*?<\/details>/s, "▸ $1")
    .replace(/<!--.*?-->|<\/?sub>/g, "")
    .trim();
}

try {
  await waitFor(({ msg }) => msg.startsWith("Listening"));

  const first = await open(
    TERRAFORM,
    "terraform console crashes on an ephemeral value",
    versionField("1.10.0") +
      logHost.addGist("console.log", fixture("reproduced/console-ephemeral--tf-1.10.0--color.log")),
  );

  console.log(`\nA maintainer comments "/triage fixed-in v1.11.2" on #${first}, and closes it.`);
  await request("maintainer", "POST", `${TERRAFORM}/issues/${first}/comments`, { body: "/triage fixed-in v1.11.2" });
  await triaged(first, "asked");
  await request("maintainer", "PATCH", `${TERRAFORM}/issues/${first}`, { state: "closed" });
  await triaged(first, "state");

  const attached = gzipSync(fixture("reproduced/console-ephemeral--tf-1.10.2--plain.log"));
  await open(
    TERRAFORM,
    "Panic in the console",
    versionField("1.10.2") + logHost.addAttachment("crash.log.gz", attached),
  );
  const error = (name) =>
    fenced(`Error: Provider produced inconsistent result after apply

When applying changes to aws_ferry_dock.${name}, provider "aws" produced an unexpected new value: .ramp: was null, but now cty.True.
`);
  await open(TERRAFORM, "Apply fails on a new dock", error("north"));
  await open(TERRAFORM, "Inconsistent result", error("south"));
  await open(TERRAFORM, "Please add a function that reverses a map", fixture("pasted/feature-panic-in-prose.md"));

  await open(LIBRARY, "total() fails", `shelf-kit 1.4.0\n${fenced(fixture("python/plain-3.8.txt"))}`);
  await open(LIBRARY, "My tests break", `shelf-kit 1.4.1\n${fenced(fixture("python/pytest-short.txt"))}`);

  console.log(`\n${"━".repeat(100)}`);
  const output = process.argv[2] ?? "inquest-report.html";
  execFileSync(process.execPath, [COMMAND, "report", TERRAFORM, "--store", store, "--output", output], {
    stdio: "inherit",
  });
} finally {
  await stop();
  rmSync(store, { recursive: true });
}
