// Opens a few issues on a local GitHub, and prints the comments and labels that the real app puts on them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { COMMAND, REPOSITORY, startStage } from "./stage.mjs";

const fixture = (name) => readFileSync(new URL(`../fixtures/logs/${name}`, import.meta.url), "utf8");
const versionField = (version) => `### Terraform Version\n\nTerraform v${version}\n\n### Debug Output\n\n`;

const store = mkdtempSync(join(tmpdir(), "inquest-demo-"));
const { logHost, request, waitFor, stop } = await startStage(store);
const triaged = (number, cause) =>
  waitFor((line) => line.msg === "Job done" && line.issue === number && line.cause === cause);

async function open(title, body) {
  const { number } = await request("reporter", "POST", "/issues", { title, body });
  await triaged(number, "opened");
  const [{ labels }, comments] = await Promise.all(
    ["", "/comments"].map((path) => request("reporter", "GET", `/issues/${number}${path}`)),
  );
  console.log(
    `\n${"━".repeat(100)}\n#${number} ${title}\nLabels: ${labels.map(({ name }) => name).join(", ") || "none"}\n`,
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
    "terraform console crashes on an ephemeral value",
    versionField("1.10.0") +
      logHost.addGist("console.log", fixture("reproduced/console-ephemeral--tf-1.10.0--color.log")),
  );

  console.log(`\nA maintainer comments "/triage fixed-in v1.11.2" on #${first}, and closes it.`);
  await request("maintainer", "POST", `/issues/${first}/comments`, { body: "/triage fixed-in v1.11.2" });
  await triaged(first, "asked");
  await request("maintainer", "PATCH", `/issues/${first}`, { state: "closed" });
  await triaged(first, "state");

  const attached = gzipSync(fixture("reproduced/console-ephemeral--tf-1.10.2--plain.log"));
  await open("Panic in the console", versionField("1.10.2") + logHost.addAttachment("crash.log.gz", attached));
  await open(
    "random_id kills the apply",
    `\`\`\`\n${fixture("reproduced/random-id-negative-2.3.0--tf-0.12.31--plain.log")}\`\`\``,
  );
  await open("Plan is slow", logHost.addGist("trace.log", fixture("reproduced/clean--tf-1.8.5--trace.log")));
  await open("Random plugin failures on a small container", fixture("pasted/plugin-died-no-stack.md"));
  await open("Please add a function that reverses a map", fixture("pasted/feature-panic-in-prose.md"));

  console.log(`\n${"━".repeat(100)}`);
  const output = process.argv[2] ?? "inquest-report.html";
  execFileSync(process.execPath, [COMMAND, "report", REPOSITORY, "--store", store, "--output", output], {
    stdio: "inherit",
  });
} finally {
  await stop();
  rmSync(store, { recursive: true });
}
