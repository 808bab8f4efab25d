import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { freePort } from "../../scripts/free-port.mjs";
import { Database } from "../../src/catalog/database.ts";
import { Backfill, checkpointIn } from "../../src/history/backfill.ts";
import { DirectoryStore } from "../../src/store/directory.ts";
import { createShell } from "../support/cli.ts";
import { providerCrash } from "../support/crashes.ts";

async function serve(shell, env = shell.credentials) {
  const port = await freePort();
  const server = shell.start(["serve"], { ...env, HOST: "127.0.0.1", PORT: `${port}` });
  await server.printed("Listening");
  const url = `http://127.0.0.1:${port}`;
  const post = async (signed, path = "/api/github/webhooks") =>
    (await fetch(url + path, { method: "POST", ...signed })).status;
  return { ...server, url, post };
}

describe("inquest serve", () => {
  test("goes from a signed webhook to the comment, refuses a wrong signature, and logs no payload", async () => {
    const shell = await createShell();
    const { github } = shell;
    const repo = github.addRepository("example/terraform-provider-aws");
    const server = await serve(shell);
    const opened = repo.openIssue({ body: `Private words ${github.addGist({ "crash.log": providerCrash() })}` });

    expect(await server.post(github.sign(opened, "development"))).toBe(400);
    expect(await server.post(github.sign(opened))).toBe(200);
    await server.printed('"outcome":"changed"');
    expect(repo.botComments(1).map(({ body }) => body)).toEqual([expect.stringContaining("`ec2.readBlockDevices`")]);
    expect(await server.post(github.sign(repo.editIssue(1, { title: "New" })), "/")).toBe(200);

    server.child.kill("SIGTERM");
    const { status, stdout } = await server.finished;
    expect(status).toBe(0);
    expect(stdout).not.toMatch(/Private words|sha256=/);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toContainEqual(
      expect.objectContaining({
        delivery: opened.id,
        repository: repo.fullName,
        issue: 1,
        outcome: "changed",
        totalMs: expect.any(Number),
      }),
    );
  });

  test("keeps a second server off its store, and resumes a job after being killed just as GitHub took its comment", async () => {
    const shell = await createShell();
    const repo = shell.github.addRepository("example/terraform-provider-aws");
    const first = await serve(shell);
    const second = await shell.run(["serve"], { ...shell.credentials, HOST: "127.0.0.1", PORT: `${await freePort()}` });
    expect([second.status, second.stderr]).toEqual([
      1,
      expect.stringMatching(/^inquest: Another .* stop it first\.\n$/),
    ]);
    shell.github.fault = ({ isWrite }) => void (isWrite && first.child.kill("SIGKILL"));
    await first.post(shell.github.sign(repo.openIssue({ body: providerCrash() })));
    await first.finished;
    shell.github.fault = null;

    await (await serve(shell)).printed('"outcome":"changed"');
    expect([repo.botComments(1).length, repo.issue(1).labels]).toEqual([1, ["crash", "v3.x"]]);
  });

  test("reads its settings from .env", async () => {
    const shell = await createShell();
    const settings = { ...shell.credentials, INQUEST_STORE: "elsewhere" };
    writeFileSync(
      shell.path(".env"),
      Object.entries(settings)
        .map(([name, value]) => `${name}=${JSON.stringify(value)}\n`)
        .join(""),
    );
    const server = await serve(shell, {});
    await server.post(shell.github.sign(shell.github.addRepository("example/widget").openIssue({ body: "Hello" })));
    await server.printed("Job done");
    expect(existsSync(shell.path("elsewhere/data"))).toBe(true);
  });

  test.each([
    [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
    [{ WEBHOOK_SECRET: "development" }, "anybody could forge"],
    [{ PRIVATE_KEY: "nonsense" }, "PRIVATE_KEY is not an RSA private key"],
    [{ APP_ID: "" }, "APP_ID is not set"],
    [{ PORT: "eighty" }, 'PORT is "eighty"'],
    [{ INQUEST_MAX_LINKS: "lots" }, 'INQUEST_MAX_LINKS is "lots"'],
  ])("does not start with %j", async (env, message) => {
    const { run, credentials } = await createShell();
    const { status, stderr } = await run(["serve"], { ...credentials, HOST: "127.0.0.1", ...env });
    expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(message)]]);
  });

  test("does not start on a port that is in use", async () => {
    const shell = await createShell();
    const PORT = new URL((await serve(shell)).url).port;
    const { status, stderr } = await shell.run(["serve"], { ...shell.credentials, HOST: "127.0.0.1", PORT });
    expect([status, stderr]).toEqual([1, "inquest: That port is in use: set PORT to a free one.\n"]);
  });

  test("with no credentials, offers to register an app from app.yml, and contacts nobody", async () => {
    const shell = await createShell();
    const page = await (await fetch(`${(await serve(shell, {})).url}/probot`)).text();
    expect(page).toMatch(/"default_permissions":\{"issues":"write".*"default_events":\["issues"/);
    expect(page).toContain('"public":false');
    expect(shell.github.requests).toEqual([]);
  });
});

describe("inquest doctor", () => {
  async function noteImport(shell, { id, fullName }, phase) {
    const database = new Database(new DirectoryStore(shell.path(".inquest")), () => {});
    const [owner, name] = fullName.split("/");
    const entry = await database.findOrAdd({ id, owner, name });
    const begun = await new Backfill(database, entry, { tracker: {}, now: Date.now }).begin();
    await checkpointIn(database, entry).update(() => ({ ...begun, phase }));
  }

  async function healthy() {
    const shell = await createShell();
    const repo = shell.github.addRepository("example/widget");
    shell.github.receiver = async () => 200;
    await shell.github.deliver(repo.openIssue());
    await noteImport(shell, repo, "done");
    return shell;
  }

  test("passes a sound set-up, and leaves nothing in the store", async () => {
    const shell = await healthy();
    const { status, stdout } = await shell.run(["doctor"], shell.credentials);
    expect([
      status,
      stdout
        .trim()
        .split("\n")
        .filter((line) => !line.startsWith("ok ")),
    ]).toEqual([0, []]);
    expect(readdirSync(shell.path(".inquest/doctor"))).toEqual([]);
  });

  test("names the repositories with no finished import, or an invalid settings file", async () => {
    const shell = await healthy();
    shell.github.addRepository("other/unseen");
    const halfway = shell.github.addRepository("example/halfway");
    await noteImport(shell, halfway, "comments");
    halfway.setFile(".github/inquest.yml", "dryRun: perhaps");
    const { status, stdout } = await shell.run(["doctor"], shell.credentials);
    expect(status).toBe(1);
    expect(stdout).toMatch(/FAIL +Imports +.*no import of other\/unseen:.*import of example\/halfway has not finished/);
    expect(stdout).toMatch(/FAIL +Settings files +.* is invalid for example\/halfway,/);
    expect(stdout).not.toContain("example/widget");
  });

  test.each([
    [
      "a missing permission",
      ({ github }) => void Object.assign(github.app.permissions, { issues: "read" }),
      /FAIL +Permissions +The app lacks issues \(write\): add/,
    ],
    [
      "a missing event",
      ({ github }) => void Object.assign(github.app, { events: ["issues"] }),
      /FAIL +Events +.*issue_comment.*: tick/,
    ],
    ["another app's id", () => ({ APP_ID: "424242" }), /FAIL +GitHub +It refused the key: check/],
    ["no secret", () => ({ WEBHOOK_SECRET: "" }), /FAIL +Webhook secret/],
    ["no key", () => ({ PRIVATE_KEY: "" }), /FAIL +Private key +No private key is set: generate/],
    [
      "a store that is a file",
      ({ path }) => writeFileSync(path("file"), "") ?? { INQUEST_STORE: "file" },
      /FAIL +Store/,
    ],
    [
      "a secret that differs from GitHub's",
      async ({ github }) => {
        github.receiver = async () => 400;
        await github.deliver(github.webhooks.at(-1));
      },
      /FAIL +Webhook +The last delivery was refused: make WEBHOOK_SECRET/,
    ],
  ])("says how to mend %s", async (_, harm, line) => {
    const shell = await healthy();
    const { status, stdout } = await shell.run(["doctor"], { ...shell.credentials, ...(await harm(shell)) });
    expect([status, stdout]).toEqual([1, expect.stringMatching(line)]);
  });
});
