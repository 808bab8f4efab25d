import { afterEach, describe, expect, jest, test } from "@jest/globals";
import nock from "nock";
import { DEFAULT_LIMITS } from "../../src/config/limits.ts";
import { parseLink } from "../../src/sources/links.ts";
import { openLink, type SourceOptions } from "../../src/sources/open.ts";
import { budgetOf, readAll, tgzOf } from "../support/archives.ts";

const HOSTS = ["logs.example.com"];
const LOG_URL = "https://logs.example.com/crash.log";

function open(url: string, options: Partial<SourceOptions> = {}) {
  const link = parseLink(url, HOSTS);
  if (!link) throw new Error(`${url} is not a link`);
  return openLink(link, {
    hosts: HOSTS,
    limits: DEFAULT_LIMITS,
    budget: budgetOf(),
    gistToken: "gist-token",
    ...options,
  });
}

function read(url: string, options?: Partial<SourceOptions>) {
  return readAll(open(url, options));
}

/** A host that answers only requests that carry no credential. */
function host(name: string) {
  return nock(`https://${name}`, { badheaders: ["authorization", "cookie"] });
}

function logRequest() {
  return host("logs.example.com").get("/crash.log");
}

afterEach(() => {
  nock.abortPendingRequests();
  nock.cleanAll();
  jest.restoreAllMocks();
});

describe("a file", () => {
  test.each([
    ["/user-attachments/files/17/crash.log", "objects.githubusercontent.com"],
    ["/octo/infra/files/17/crash.log", "github-production-repository-file-5c1aeb.s3.amazonaws.com"],
  ])("attached at %s is followed to %s", async (path, storage) => {
    host("github.com")
      .get(path)
      .reply(302, "", { location: `https://${storage}/17?signature=abc` });
    host(storage).get("/17?signature=abc").reply(200, "text");
    expect(await read(`https://github.com${path}`)).toEqual([{ name: "crash.log", text: "text" }]);
  });

  test("in a repository is fetched raw, over HTTPS and without the link's token", async () => {
    host("raw.githubusercontent.com").get("/octo/infra/main/a.log").reply(200, "text");
    expect(await read("http://github.com/octo/infra/blob/main/a.log?token=x")).toEqual([
      { name: "a.log", text: "text" },
    ]);
  });

  test("of a gist is fetched alone", async () => {
    host("gist.githubusercontent.com").get("/octo/42/raw/a.log").reply(200, "text");
    expect(await read("https://gist.github.com/octo/42/raw/a.log")).toEqual([{ name: "a.log", text: "text" }]);
  });

  test.each([
    [404, {}, false],
    [403, {}, false],
    [302, {}, false],
    [403, { "x-ratelimit-remaining": "0" }, true],
    [429, {}, true],
    [503, {}, true],
  ])("that answers %i with %j is unread", async (status, headers, transient) => {
    logRequest().reply(status, "", headers);
    expect(await read(LOG_URL)).toEqual([
      {
        source: "crash.log",
        reason: expect.stringContaining(`${status}`),
        transient,
        isGone: [404, 410].includes(status) || undefined,
      },
    ]);
  });

  test.each([
    ["https://other.example.com/a?signature=abc", "not on the list"],
    ["https://logs.example.com:8443/a", "not on the list"],
    ["https://other-bucket.s3.amazonaws.com/a", "not on the list"],
    ["http://logs.example.com/a", "not HTTPS"],
    ["https://me:pw@logs.example.com/a", "user name"],
    ["https://github.com/login?return_to=a", "sign-in"],
    ["https://", "not valid"],
  ])("is not followed to %s", async (location, reason) => {
    const fetched = jest
      .spyOn(globalThis, "fetch")
      .mockResolvedValue(new Response("", { status: 302, headers: { location } }));
    const results = await read(LOG_URL);
    expect(results).toMatchObject([{ source: "crash.log", reason: expect.stringContaining(reason), transient: false }]);
    expect(JSON.stringify(results)).not.toContain("signature");
    expect(fetched).toHaveBeenCalledTimes(1);
  });

  test.each([
    [5, { text: "text" }],
    [6, { reason: "stopped at the limit of 5 redirects" }],
  ])("behind %i redirects gives %j", async (count, expected) => {
    logRequest().times(count).reply(307, "", { location: "/crash.log" });
    logRequest().reply(200, "text");
    expect(await read(LOG_URL)).toMatchObject([expected]);
  });

  test("is kept up to the size limit", async () => {
    logRequest().reply(200, "0123456789");
    expect(await read(LOG_URL, { limits: { ...DEFAULT_LIMITS, downloadBytes: 4 } })).toEqual([
      { name: "crash.log", text: "0123", cut: "stopped at the limit of 4 bytes for one download", transient: false },
    ]);
  });

  test("whose host stalls may be tried again", async () => {
    logRequest().delay(60_000).reply(200, "late");
    expect(await read(LOG_URL, { limits: { ...DEFAULT_LIMITS, downloadMs: 50 } })).toEqual([
      {
        source: "crash.log",
        reason: "stopped at the limit of 0.05 s for one download",
        transient: true,
        atLimit: true,
      },
    ]);
  });

  test("whose body stalls keeps what arrived", async () => {
    jest.spyOn(globalThis, "fetch").mockImplementation(async (_url, init) => {
      const start = (body: ReadableStreamDefaultController) => {
        body.enqueue(Buffer.from("start"));
        init?.signal?.addEventListener("abort", () => body.error(init.signal?.reason));
      };
      return new Response(new ReadableStream({ start }));
    });
    expect(await read(LOG_URL, { limits: { ...DEFAULT_LIMITS, downloadMs: 50 } })).toMatchObject([
      { text: "start", cut: expect.stringContaining("0.05 s"), transient: true },
    ]);
  });

  test("is not fetched once the issue's time is up", async () => {
    const request = logRequest().reply(200, "text");
    expect(await read(LOG_URL, { budget: budgetOf({ readingMs: 0 }) })).toMatchObject([
      { reason: expect.stringContaining("for reading one issue"), transient: true },
    ]);
    expect(request.isDone()).toBe(false);
  });

  test("whose connection fails is unread, without the error's own words", async () => {
    logRequest().replyWithError("reset at https://logs.example.com/?signature=abc");
    expect(await read(LOG_URL)).toEqual([{ source: "crash.log", reason: "the connection failed", transient: true }]);
  });

  test("that is a web page is unread", async () => {
    logRequest().reply(200, "\n<!DOCTYPE html><title>Sign in</title>");
    expect(await read(LOG_URL)).toMatchObject([{ reason: expect.stringContaining("web page"), transient: false }]);
  });
});

describe("a gist", () => {
  const GIST = "https://gist.github.com/octo/42";
  const big = {
    content: "sta",
    truncated: true,
    size: 9,
    raw_url: "https://gist.githubusercontent.com/octo/42/raw/big",
  };
  const api = (path = "/gists/42") =>
    nock("https://api.github.com", { reqheaders: { authorization: "Bearer gist-token" } }).get(path);
  const raw = () => host("gist.githubusercontent.com").get("/octo/42/raw/big");
  const archive = (revision = "HEAD") => host("codeload.github.com").get(`/gist/42/tar.gz/${revision}`);
  const packed = () => tgzOf({ "42-abc/": "", "42-abc/a.log": "small", "42-abc/big": "start end" });
  const both = [
    { name: "a.log", text: "small" },
    { name: "big", text: "start end" },
  ];

  test("is read from the API, and a truncated file from its raw URL", async () => {
    api().reply(200, { files: { "a.log": { content: "small" }, big } });
    raw().reply(200, "start end");
    expect(await read(GIST)).toEqual(both);
  });

  test("has a file that JSON garbled fetched raw", async () => {
    api().reply(200, { files: { big: { ...big, truncated: false, content: "\uFFFD" } } });
    raw().reply(200, "start end");
    expect(await read(GIST)).toEqual([both[1]]);
  });

  test.each([
    [403, ""],
    [500, ""],
    [200, "not JSON"],
  ])("is read from its archive, spending nothing, when the API answers %i %s", async (status, body) => {
    api().reply(status, body);
    archive().reply(200, await packed());
    const budget = budgetOf();
    expect(await read(GIST, { budget })).toEqual(both);
    expect(budget.remainingBytes).toBe(DEFAULT_LIMITS.unpackedBytes);
  });

  test("is read at the linked revision by either route", async () => {
    const revision = "a".repeat(40);
    const listing = api(`/gists/42/${revision}`).reply(500);
    archive(revision).reply(200, await packed());
    expect(await read(`${GIST}/${revision}`)).toEqual(both);
    expect(listing.isDone()).toBe(true);
  });

  test.each([
    [500, ""],
    [200, "start"],
  ])("takes a file from its archive when the raw URL answers %i %s", async (status, body) => {
    api().reply(200, { files: { big, "a.log": { content: "small" } } });
    raw().reply(status, body);
    archive().reply(200, await packed());
    expect(await read(GIST)).toEqual(both);
  });

  test("keeps the start of a file that no route gives whole", async () => {
    api().reply(200, { files: { big } });
    raw().reply(503);
    archive().reply(404);
    expect(await read(GIST)).toEqual([
      { name: "big", text: "sta", cut: "the host answered HTTP 503", transient: true },
    ]);
  });

  test("takes the files that the API leaves out from its archive, or says that it could not", async () => {
    api()
      .twice()
      .reply(200, { truncated: true, files: { "a.log": { content: "small" } } });
    archive().reply(200, await packed());
    archive().reply(404);
    expect(await read(GIST)).toEqual(both);
    expect(await read(GIST)).toMatchObject([both[0], { source: "gist 42", reason: expect.stringContaining("300") }]);
  });

  test.each([
    [404, 503, false],
    [503, 404, true],
  ])("goes by the API's %i when its archive answers %i", async (apiStatus, archiveStatus, transient) => {
    api().reply(apiStatus);
    archive().reply(archiveStatus);
    expect(await read(GIST)).toEqual([
      {
        source: "gist 42",
        reason: expect.stringContaining(`${apiStatus}`),
        transient,
        isGone: apiStatus === 404 || undefined,
      },
    ]);
  });

  test("never lends its token to a redirect", async () => {
    logRequest().reply(302, "", { location: "https://api.github.com/gists/starred" });
    host("api.github.com").get("/gists/starred").reply(401);
    expect(await read(LOG_URL)).toMatchObject([{ reason: expect.stringContaining("refused (HTTP 401)") }]);
  });
});
