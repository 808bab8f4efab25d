import { gunzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { connectWithToken } from "../../src/tracker/github/connect.ts";
import { FakeGitHub } from "../support/fake-github.ts";
import { setUp } from "./harness.ts";

test("Probot accepts its signatures, and a failed delivery can be sent again under the same GUID", async () => {
  const { github, repo, probot } = await setUp({ secret: "shared" });
  github.app.webhookSecret = "shared";
  const webhook = repo.openIssue({ title: "Crash" });
  expect(await github.deliver(webhook)).toBe(0);

  const received = [];
  probot.on("issues.opened", ({ id, payload }) => {
    received.push([id, payload.issue.title, payload.installation.id]);
  });
  github.receiver = async ({ headers, body }) => {
    const [id, name, signature] = ["github-delivery", "github-event", "hub-signature-256"].map(
      (key) => headers[`x-${key}`],
    );
    await probot.webhooks.verifyAndReceive({ id, name, signature, payload: body });
    return 200;
  };
  const app = await probot.auth();
  const [failed] = (await app.request("GET /app/hook/deliveries")).data;
  expect(failed).toMatchObject({ guid: webhook.id, status_code: 0, event: "issues", action: "opened" });
  await app.request(`POST /app/hook/deliveries/${failed.id}/attempts`);
  expect(received).toEqual([[webhook.id, "Crash", repo.installationId]]);
});

test("installing and uninstalling give the owner's and the repository's events", () => {
  const github = new FakeGitHub();
  const [first, second] = ["a", "b"].map((name) => github.addRepository(`example/${name}`, { installed: false }));
  const webhooks = [first.install(), second.install(), first.uninstall(), second.uninstall()];
  expect(webhooks.map(({ name, payload }) => `${name}.${payload.action}`)).toEqual([
    "installation.created",
    "installation_repositories.added",
    "installation_repositories.removed",
    "installation.deleted",
  ]);
});

test("a gist is served by the API, raw and as an archive, but not to an installation", async () => {
  const { github, probot, repo } = await setUp();
  const log = "x".repeat(1_100_000);
  const id = github.addGist({ "crash.log": log }).split("/").at(-1);

  const file = (await (await fetch(`https://api.github.com/gists/${id}`)).json()).files["crash.log"];
  expect(file.truncated).toBe(true);
  expect(await (await fetch(file.raw_url)).text()).toBe(log);
  const archive = await (await fetch(`https://codeload.github.com/gist/${id}/tar.gz/HEAD`)).arrayBuffer();
  expect(gunzipSync(archive).toString()).toContain(`${id}-HEAD/crash.log`);
  await expect((await probot.auth(repo.installationId)).request(`GET /gists/${id}`)).rejects.toMatchObject({
    status: 403,
  });
});

test("both forms of attachment link redirect to the bytes", async () => {
  const { github, repo } = await setUp();
  const content = Buffer.from([0x1f, 0x8b, 0xff, 0x00]);
  for (const options of [{}, { repository: repo }]) {
    const response = await fetch(github.addAttachment("crash log.gz", content, options));
    expect(Buffer.from(await response.arrayBuffer())).toEqual(content);
    expect(github.requests.at(-1).host).toBe("objects.githubusercontent.com");
  }
});

test.each(["", "/api/v3"])("on a socket it serves the API under '%s', and other hosts", async (prefix) => {
  const github = new FakeGitHub();
  const repo = github.addRepository("example/widget");
  repo.openIssue();
  repo.closeIssue(repo.openIssue().number, { duplicateOf: 1 });
  for (let count = 0; count < 101; count++) repo.addComment(1, "Me too");
  repo.setFile("crash.log", "panic");
  const { url, close } = await github.listen();
  try {
    const tracker = await connectWithToken(repo, { token: github.addToken("maintainer"), baseUrl: url + prefix });
    expect((await tracker.issue(2)).duplicateOf).toBe(1);
    expect(await tracker.comments(1)).toHaveLength(101);
    const raw = await fetch(`${url}/_host/raw.githubusercontent.com/example/widget/main/crash.log`);
    expect(await raw.text()).toBe("panic");
  } finally {
    await close();
  }
});

test("once unmounted it answers nothing", async () => {
  const github = new FakeGitHub();
  github.intercept()();
  await expect(fetch("https://api.github.com/user")).rejects.toThrow();
  expect(github.requests).toEqual([]);
});
