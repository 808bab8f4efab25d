import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { CAPS } from "../../src/model/caps.ts";
import { rawFile, zipOf } from "../support/archives.ts";
import { analyzeAll, panic } from "./reports.ts";

const LOG = `Terraform v1.5.7\n╷\n│ Error: Café closed\n╵\n${panic("boom", "main.work")}`;
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each([
  ["CRLF", Buffer.from(LOG.replaceAll("\n", "\r\n"))],
  ["lone carriage returns", Buffer.from(LOG.replaceAll("\n", "\r"))],
  ["a byte order mark", Buffer.from(`\ufeff${LOG}`)],
  ["UTF-16", utf16(`\ufeff${LOG}`)],
  ["big-endian UTF-16", utf16(`\ufeff${LOG}`).swap16()],
  ["trailing spaces", Buffer.from(LOG.replaceAll("\n", "   \n"))],
  ["gzip", gzipSync(LOG)],
])("a log saved with %s gives the same facts", async (_name, bytes) => {
  expect(await analyzeAll(rawFile("log", bytes, 7))).toEqual({ facts: [analyzeText(LOG)], unread: [] });
});

test.each([
  ["UTF-16 with no mark", utf16(LOG)],
  ["Windows-1252", Buffer.from(LOG.replace(/[╷│╵]/g, "?"), "latin1")],
])("a log saved as %s gives the same version and crash", async (_name, bytes) => {
  const { tool, crashes } = analyzeText(LOG);
  expect(await analyzeAll(rawFile("log", bytes, 7))).toMatchObject({ facts: [{ tool, crashes }], unread: [] });
});

test.each([
  ["an image", Buffer.from("\x89PNG\r\n\x1a\n\0\0", "latin1"), "image"],
  ["a program", Buffer.from(Array.from({ length: 2000 }, (_, index) => index % 256)), "binary"],
  ["an armoured message", "-----BEGIN PGP MESSAGE-----\n\nhQEMA", "encrypted"],
])("%s gets a reason and no facts", async (_name, bytes, reason) => {
  expect(await analyzeAll(rawFile("log", bytes))).toMatchObject({
    facts: [],
    unread: [{ reason: expect.stringContaining(reason) }],
  });
});

test("each text in an archive has its own facts", async () => {
  const { facts, unread } = await analyzeAll(rawFile("a.zip", zipOf({ "a.log": LOG, "b.gif": "GIF89a", "c.log": "" })));
  expect(facts.map(({ crashes }) => crashes.length)).toEqual([1, 0]);
  expect(unread).toMatchObject([{ source: "a.zip/b.gif" }]);
});

describe("past a limit, what was read is kept and the limit is named", () => {
  test.each([
    ["one line", `${"x".repeat(5000)}\n${LOG}`, { lineBytes: 1000 }, "1000 bytes for one line"],
    ["unpacked text", LOG + "noise\n".repeat(1000), { unpackedBytes: 500 }, "500 bytes of unpacked text"],
  ])("%s", async (_name, text, limits, reason) => {
    expect(await analyzeAll(rawFile("log", text), limits)).toMatchObject({
      facts: [{ crashes: [{ message: "boom" }] }],
      unread: [{ reason: expect.stringContaining(reason) }],
    });
  });

  test("time", async () => {
    let now = 0;
    expect(
      await analyzeAll(rawFile("log", LOG + "noise\n".repeat(9000), 2000), { readingMs: 10_000 }, () => (now += 1000)),
    ).toMatchObject({
      facts: [{ crashes: [{ message: "boom" }] }],
      unread: [{ reason: expect.stringContaining("10 s") }],
    });
  });
});

test("facts stay small, and a stack still counts after many bare messages", () => {
  const noise = Array.from(
    { length: 500 },
    (_, index) => `Error: problem ${index} ${"long ".repeat(200)}\n\npanic: number ${index}.\n\n`,
  );
  const facts = analyzeText(noise.join("") + panic("boom", ...Array(300).fill("main.deep")));
  expect(facts.errors).toHaveLength(CAPS.errors);
  expect(facts.errors[0]?.summary).toHaveLength(CAPS.summaryLength);
  expect(facts.crashes).toHaveLength(CAPS.crashes);
  expect(facts.crashes.at(-1)?.frames).toHaveLength(CAPS.frames);
});

test("a secret reaches no fact, even where it is repeated with no name or would be cut in two", () => {
  const secret = "Zk3vQ9xT7mW2pL8rB5nD";
  const text = `db_password = "${secret}"\nError: ${"x".repeat(CAPS.summaryLength - 11)} ${secret}\n${panic(`bad ${secret}`, "main.work /home/ada/a.go:1")}`;
  const facts = analyzeText(text);
  expect(facts.secrets).toEqual([{ kind: "password", line: 1 }]);
  expect(JSON.stringify(facts)).not.toMatch(/Zk3vQ|ada/);
});
