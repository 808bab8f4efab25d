// Every address here is on loopback, so a build that ignores the proxy still reaches nothing else.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterEach, expect, test } from "@jest/globals";
import { createShell } from "../support/cli.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { serveGit } from "../support/git-server.ts";
import { OFFLINE } from "../support/offline-aws.ts";
import { serveProxy } from "../support/proxy.ts";
import { createWorkflow, REF, SCHEDULE } from "../support/workflow.ts";

/** Nothing listens at these, so only the proxy can answer for them. */
const [API, GIT, S3] = ["127.0.0.1:2", "127.0.0.1:3", "127.0.0.1:4"];
const GIST = "https://gist.github.com/reporter/4242";

const opened = [];
afterEach(async () => {
  for (const each of opened.splice(0)) await each.close();
});

async function open(pending) {
  opened.push(await pending);
  return pending;
}

/** An S3 whose buckets are empty, and which refuses writes. */
async function serveEmptyS3() {
  const server = createServer(({ method, url }, response) => {
    if (url.includes("list-type")) return response.end("<ListBucketResult></ListBucketResult>");
    const [status, code] = method === "GET" ? [404, "NoSuchKey"] : [403, "AccessDenied"];
    response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

test("the Action reaches the API and git through HTTP_PROXY", async () => {
  const { apiUrl, directory, token, repo, git, run, headlines } = await open(createWorkflow());
  const server = await open(serveGit(directory, token));
  const proxy = await open(serveProxy({ [API]: apiUrl, [GIT]: server.url }));
  repo.openIssue({ body: fenced(providerCrash()) });
  const env = { HTTP_PROXY: proxy.url, GITHUB_API_URL: `http://${API}`, GITHUB_SERVER_URL: `http://${GIT}` };
  expect(await run(repo.openIssue({ body: fenced(providerCrash()) }), env)).toMatchObject({ status: 0 });
  expect([headlines(2).length, git("for-each-ref", "--format=%(refname)")]).toEqual([1, REF]);
  expect(new Set(proxy.asked)).toEqual(new Set([API, GIT]));
});

test("the Action goes around the proxy to a host in NO_PROXY", async () => {
  const { directory, token, run } = await open(createWorkflow());
  const server = await open(serveGit(directory, token));
  const proxy = await open(serveProxy());
  const env = { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1", GITHUB_SERVER_URL: server.url };
  expect([(await run(SCHEDULE, env)).status, proxy.asked]).toEqual([0, []]);
});

test.each(["HTTPS_PROXY", "https_proxy"])("HTTPS goes through %s", async (name) => {
  const shell = await createShell();
  const proxy = await open(serveProxy());
  await shell.run(["analyze", GIST], { [name]: proxy.url, FAKE_GITHUB_URL: `https://${API}` });
  expect(new Set(proxy.asked)).toEqual(new Set([API]));
});

test("a bucket is reached through the proxy, by a command and by the thread of `serve` that opens it", async () => {
  const shell = await createShell();
  const proxy = await open(serveProxy({ [S3]: (await open(serveEmptyS3())).url }));
  const env = { ...OFFLINE, AWS_ENDPOINT_URL: `http://${S3}`, INQUEST_STORE: "s3://bucket" };
  expect(await shell.run(["db", "list"], { ...env, HTTP_PROXY: proxy.url })).toMatchObject({ status: 0 });

  writeFileSync(shell.path(".env"), `HTTP_PROXY=${proxy.url}\n`);
  const free = await serveEmptyS3();
  free.close();
  const { stderr } = await shell.run(["serve"], { ...env, ...shell.credentials, PORT: new URL(free.url).port });
  expect(stderr).toContain("allow them s3:PutObject");
});

test("a proxy that is no URL is named but not shown, and does not concern `analyze FILE`", async () => {
  const shell = await createShell();
  const env = { HTTPS_PROXY: "user:hunter2@proxy" };
  expect(await shell.run(["analyze", GIST], env)).toMatchObject({
    status: 2,
    stderr: "inquest: HTTPS_PROXY is not a proxy's URL: write it as http://HOST:PORT.\n",
  });
  expect(await shell.run(["analyze", "-"], env, providerCrash())).toMatchObject({ status: 0 });
});
