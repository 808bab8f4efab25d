import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { createShell } from "../support/cli.ts";
import { fenced, providerCrash } from "../support/crashes.ts";

test("backfill, digest and report take an owner, and say that their view is local", async () => {
  const { run, github, path } = await createShell();
  for (const name of ["example/broken", "example/widget", "example/secret", "other/widget"]) {
    const repo = github.addRepository(name, { isPrivate: name.endsWith("secret") });
    for (const _ of [1, 2]) repo.openIssue({ body: fenced(providerCrash({ message: `<oops> in ${name}` })) });
  }
  github.fault = ({ path }) => (path === "/repos/example/broken" ? { status: 404 } : undefined);
  expect(await run(["backfill", "example"], { GITHUB_TOKEN: github.addToken("maintainer") })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Read 2 of 3 repositories."),
    stderr: expect.stringContaining("example/broken was not found"),
  });

  const [alone, all] = await Promise.all([
    run(["digest", "example/widget", "--json"]),
    run(["digest", "Example"]),
    run(["report", "example"]),
  ]);
  const item = { repository: "example/widget", issue: 1, reports: 2 };
  expect(alone.json()).toMatchObject([{ newBugs: [item], bursts: [], regressions: [], closable: [item] }]);
  expect(all.stdout).toMatch(/private ones included.*Same crash as example\/secret#1.*example\/widget#1/s);
  const page = readFileSync(path("inquest-report.html"), "utf8");
  expect(page).toMatch(/private ones included.*&lt;oops&gt; in example\/secret.*href="inquest-report.widget.html"/s);
  expect(readFileSync(path("inquest-report.widget.html"), "utf8")).not.toContain("example/secret");
}, 60_000);
