// `inquest serve` as a process, with a smee server of the test's own.
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer, request } from "node:http";
import { afterEach, expect, test } from "@jest/globals";
import nock from "nock";
import { freePort } from "../../scripts/free-port.mjs";
import { createShell } from "../support/cli.ts";
import { providerCrash } from "../support/crashes.ts";

// Streamed requests must reach the socket as they are written.
nock.restore();

const MEGABYTE = 1024 * 1024;
const channels = [];
afterEach(() => {
  for (const server of channels.splice(0)) server.close().closeAllConnections();
});

async function serve(shell, env, flags = []) {
  const port = await freePort();
  const server = shell.start(["serve", ...flags], { ...env, HOST: "127.0.0.1", PORT: `${port}` });
  await server.printed("Listening");
  const url = `http://127.0.0.1:${port}`;
  return { ...server, url, post: async (signed) => (await fetch(url, { method: "POST", ...signed })).status };
}

async function startSmee() {
  const listeners = [];
  const server = createServer(({ url: path }, response) => {
    if (path === "/new") return response.writeHead(307, { location: `${url}/channel` }).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).write("event: ready\ndata: {}\n\n");
    listeners.push(response);
  });
  channels.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const post = ({ headers, body }) =>
    listeners.at(-1).write(`data: ${JSON.stringify({ ...headers, body: JSON.parse(body), query: {} })}\n\n`);
  return { url, channel: `${url}/channel`, post };
}

async function stop({ child, finished }) {
  child.kill("SIGTERM");
  expect((await finished).status).toBe(0);
  return finished;
}

test.each(["directly", "by --smee", "by WEBHOOK_PROXY_URL"])(
  "an app that gets its webhooks %s works from the moment it is registered, and after a restart",
  async (way) => {
    const shell = await createShell();
    const { github } = shell;
    const smee = await startSmee();
    const env = { INQUEST_SMEE_URL: smee.url, ...(way.includes("PROXY") && { WEBHOOK_PROXY_URL: smee.channel }) };
    const repo = github.addRepository("example/terraform-provider-aws", { installed: false });
    repo.openIssue({ body: providerCrash() });
    const { id, privateKey: pem, webhookSecret: webhook_secret } = github.app;
    const app = {
      id,
      pem,
      webhook_secret,
      client_id: "id",
      client_secret: "secret",
      html_url: "https://github.com/apps/a",
    };
    github.fault = ({ path }) => (path === "/app-manifests/abc/conversions" ? Response.json(app) : undefined);

    let server = await serve(shell, env, way.includes("--smee") ? ["--smee"] : []);
    const post = (webhook) => (way === "directly" ? server : smee).post(github.sign(webhook));
    const hook = way === "directly" ? `${server.url}/` : smee.channel;
    expect(await (await fetch(`${server.url}/probot`)).text()).toContain(`"hook_attributes":{"url":"${hook}"}`);
    const { headers } = await fetch(`${server.url}/probot/setup?code=abc`, { redirect: "manual" });
    await post(repo.install());
    expect(headers.get("location")).toBe("https://github.com/apps/a/installations/new");
    await server.printed('"imported"');
    expect(statSync(shell.path(".env")).mode & 0o777).toBe(0o600);
    expect((await fetch(`${server.url}/probot/import`, { method: "POST", body: "{}" })).status).toBe(404);
    expect((await stop(server)).stdout).not.toMatch(/restart|\/channel|PRIVATE KEY/);

    server = await serve(shell, env);
    await post(repo.openIssue({ body: providerCrash() }));
    await server.printed('"changed"');
    expect(repo.botComments(2)[0].body).toContain("Same crash as #1");
  },
);

test("an existing app can be typed in, and a wrong key can be typed again", async () => {
  const shell = await createShell();
  const { id: appId, privateKey, webhookSecret: webhook_secret } = shell.github.app;
  const server = await serve(shell, {});
  const type = async (pem) =>
    (
      await fetch(`${server.url}/probot/import`, {
        method: "POST",
        body: JSON.stringify({ appId, pem, webhook_secret }),
      })
    ).status;
  expect([await type("nonsense"), await type(privateKey)]).toEqual([500, 200]);
  expect(await server.post(shell.github.sign(shell.github.addRepository("example/widget").openIssue()))).toBe(200);
  expect((await fetch(`${server.url}/probot/success`)).status).toBe(200);
});

test("a signal ends a registration", async () => {
  await stop(await serve(await createShell(), {}));
});

test("--smee gives a registered app a channel, and one that cannot be reached stops the start", async () => {
  const shell = await createShell();
  const smee = await startSmee();
  const repo = shell.github.addRepository("example/terraform-provider-aws");
  const server = await serve(shell, { ...shell.credentials, INQUEST_SMEE_URL: smee.url }, ["--smee"]);
  smee.post(shell.github.sign(repo.openIssue({ body: providerCrash() })));
  await server.printed('"changed"');
  expect(repo.botComments(1)).toHaveLength(1);
  expect((await stop(server)).stderr).toContain(`Enter ${smee.channel}`);
  expect(readFileSync(shell.path(".env"), "utf8")).toBe(`WEBHOOK_PROXY_URL=${smee.channel}\n`);

  channels[0].close();
  const { status, stderr } = await shell.run(["serve"], {
    ...shell.credentials,
    HOST: "127.0.0.1",
    PORT: `${await freePort()}`,
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining("WEBHOOK_PROXY_URL cannot be reached")]);
});

test("a webhook past 25 MB is refused before it ends, and one of 25 MB is taken", async () => {
  const shell = await createShell();
  const server = await serve(shell, shell.credentials);
  const webhook = shell.github.addRepository("example/widget").openIssue();
  for (const path of ["/", "/api/github/webhooks"]) {
    for (const length of [{}, { "content-length": 300 * MEGABYTE }]) {
      const headers = { ...shell.github.sign(webhook).headers, ...length };
      const sending = request(server.url + path, { method: "POST", headers }).on("error", () => {});
      const answered = once(sending, "response");
      // The answer can come first, and hanging up in the middle of a write fails that write.
      const written = new Promise((resolve) => sending.write(Buffer.alloc(25 * MEGABYTE + 1), resolve));
      const [[response], failure] = await Promise.all([answered, written]);
      expect([response.statusCode, failure ?? null]).toEqual([413, null]);
      sending.destroy();
    }
  }
  webhook.payload.padding = "";
  webhook.payload.padding = "x".repeat(25 * MEGABYTE - Buffer.byteLength(shell.github.sign(webhook).body));
  expect(await server.post(shell.github.sign(webhook))).toBe(200);
  expect(await (await fetch(`${server.url}/ping`)).text()).toBe("PONG");
});

test("metrics tell of jobs, the queue and the rate limit, on their own port", async () => {
  const shell = await createShell();
  const { github } = shell;
  const port = await freePort();
  const server = await serve(shell, { ...shell.credentials, INQUEST_METRICS_PORT: `${port}` });
  const repo = github.addRepository("example/terraform-provider-aws");
  await server.post(github.sign(repo.openIssue({ body: providerCrash() })));
  await server.printed('"changed"');
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.ceil(Date.now() / 1000) + 600}` };
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(await scrape()).toMatch(/^inquest_rate_limit_remaining\{installation="\d+",resource="core"\} [1-9]/m);

  github.fault = () => ({ status: 403, message: "API rate limit exceeded", headers });
  await server.post(github.sign(repo.editIssue(1, { title: "New" })));
  await server.printed('"rate-limited"');
  await server.post(github.sign(repo.editIssue(1, { title: "Newer" })));
  const text = await scrape();
  expect(text).toContain('inquest_jobs_total{kind="triage",outcome="changed"} 1\n');
  expect(text).toContain('inquest_jobs_total{kind="triage",outcome="rate-limited"} 1\n');
  expect(text).toContain("inquest_queue_depth 2\n");
  expect(text).toContain('resource="core"} 0\n');
  expect(text).toMatch(/^inquest_queue_age_seconds \d+\.\d+$/m);
  expect((await fetch(`${server.url}/metrics`)).status).toBe(404);
  await stop(server);
});
