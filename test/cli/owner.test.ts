import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { createInstallations } from "../../src/tracker/github/app.ts";
import { listWithToken } from "../../src/tracker/github/connect.ts";
import { createShell } from "../support/cli.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { FakeGitHub } from "../support/fake-github.ts";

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

test("an owner's repositories are those that the credentials can see, on every page", async () => {
  const github = new FakeGitHub();
  const { url: baseUrl, close } = await github.listen();
  try {
    for (let index = 0; index < 101; index++) github.addRepository(`example/r${index}`, { installed: index < 2 });
    github.addRepository("maintainer/open");
    github.addRepository("maintainer/secret", { isPrivate: true });
    const token = github.addToken("maintainer");
    const app = createInstallations({ appId: github.app.id, privateKey: github.app.privateKey }, baseUrl);
    const lists = [
      await listWithToken("example", { token, baseUrl }),
      await app.listByOwner("example"),
      await listWithToken("maintainer", { token, baseUrl }),
      await listWithToken("maintainer", { token: null, baseUrl }),
      await listWithToken("nobody", { token, baseUrl }),
    ];
    expect(lists.map((list) => list?.length)).toEqual([101, 2, 2, 1, undefined]);
  } finally {
    await close();
  }
});
