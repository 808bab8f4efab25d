import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { unpack } from "../../src/logs/archives/unpack.ts";
import type { ReadLimits } from "../../src/logs/budget.ts";
import { isUnread, ReadError } from "../../src/logs/file.ts";
import { budgetOf, type Files, rawFile, readAll, tarOf, tgzOf, zipOf } from "../support/archives.ts";

const MEGABYTE = 1024 * 1024;
const LOG = Array.from({ length: 20_000 }, (_, line) => `line ${line} ${(line * 7919) % 10007}\n`).join("");
const CONTAINERS: [string, (files: Files) => Buffer | Promise<Buffer>][] = [
  ["zip", (files) => zipOf(files)],
  ["stored zip", (files) => zipOf(files, { method: 0 })],
  ["streamed zip", (files) => zipOf(files, { streamed: true })],
  ["streamed, stored zip", (files) => zipOf(files, { streamed: true, method: 0 })],
  ["tar", tarOf],
  ["tgz", tgzOf],
];

function read(content: string | Uint8Array, limits: Partial<ReadLimits> = {}, chunkBytes?: number) {
  return readAll(unpack(rawFile("in", content, chunkBytes), budgetOf(limits)));
}

function unread(source: string, reason: string) {
  return {
    source,
    reason: expect.stringContaining(reason),
    transient: false,
    ...(reason.includes("limit") && { atLimit: true }),
  };
}

describe("a single file", () => {
  test.each(["", "short", LOG, "PK is how this log starts"])("passes through (%#)", async (text) => {
    expect(await read(text)).toEqual([{ name: "in", text }]);
  });

  test("is unpacked by content, even a byte at a time", async () => {
    expect(await read(gzipSync("panic: boom"), {}, 1)).toEqual([{ name: "in", text: "panic: boom" }]);
  });

  test("may be several gzip members and padding", async () => {
    const packed = Buffer.concat([gzipSync("one "), gzipSync("two"), Buffer.alloc(100)]);
    expect(await read(packed)).toEqual([{ name: "in", text: "one two" }]);
  });

  test("gives its text up to the limit", async () => {
    expect(await read(LOG, { unpackedBytes: 10 })).toMatchObject([
      { text: LOG.slice(0, 10), cut: "stopped at the limit of 10 bytes of unpacked text" },
    ]);
  });

  test("stops when time is up", async () => {
    let now = 0;
    const budget = budgetOf({ readingMs: 3000 }, () => (now += 1000));
    expect(await readAll(unpack(rawFile("in", LOG, 1000), budget))).toMatchObject([
      { text: LOG.slice(0, 1000), cut: "stopped at the limit of 3 s for reading one issue" },
    ]);
  });

  test("that is a cut-off gzip gives what it holds", async () => {
    expect(await read(gzipSync(LOG).subarray(0, -8))).toMatchObject([{ text: LOG, cut: "the archive is cut off" }]);
  });

  test("that is a damaged gzip says so", async () => {
    expect(await read(gzipSync(LOG).fill(0xff, 10, 40))).toMatchObject([{ cut: "the archive is damaged" }]);
  });

  test("that is a bomb is not unpacked past the limit", async () => {
    const member = gzipSync(Buffer.alloc(16 * MEGABYTE));
    let members = 0;
    async function* endless() {
      for (; ; members++) yield member;
    }
    const files = await readAll(unpack({ name: "in", bytes: endless() }, budgetOf({ unpackedBytes: MEGABYTE })));
    expect(files).toMatchObject([{ cut: expect.stringContaining("1 MB") }]);
    expect(members).toBe(0);
  });

  test.each([
    ["7z", "377abcaf271c"],
    ["rar", "526172211a0700"],
    ["xz", "fd377a585a0000"],
    ["bzip2", "425a6839314159265359"],
    ["zstd", "28b52ffd"],
  ])("in %s format is named as unsupported", async (format, hex) => {
    expect(await read(Buffer.from(hex, "hex"))).toEqual([unread("in", `${format} archives are not supported`)]);
  });
});

describe.each(CONTAINERS)("a %s", (_kind, packUp) => {
  test.each([7, 1000, MEGABYTE])("gives its files, read %i bytes at a time", async (chunkBytes) => {
    const text = LOG.slice(0, 5000);
    const files = {
      "logs/": "",
      "./logs/a.log": text,
      "__MACOSX/a": "x",
      "logs/._a.log": "x",
      empty: "",
      "é.log": "b",
    };
    expect(await read(await packUp(files), {}, chunkBytes)).toEqual([
      { name: "in/logs/a.log", text },
      { name: "in/empty", text: "" },
      { name: "in/é.log", text: "b" },
    ]);
  });

  test("spends each byte of text once", async () => {
    const budget = budgetOf({ unpackedBytes: 20 * LOG.length });
    const archive = await packUp({ a: LOG.repeat(10), "b.gz": gzipSync(LOG.repeat(9)) });
    await readAll(unpack(rawFile("in", archive, archive.length), budget));
    expect(budget.remainingBytes).toBe(LOG.length);
  });

  test("that is cut off gives what it holds, and says so once", async () => {
    const archive = await packUp({ a: "first", b: LOG });
    const results = await read(archive.subarray(0, Math.floor(archive.length * 0.9)));
    expect(results).toMatchObject([
      { name: "in/a", text: "first" },
      { name: "in/b", text: expect.stringContaining(LOG.slice(0, LOG.length * 0.85)), cut: "the archive is cut off" },
    ]);
  });

  test("passes on why its download stopped", async () => {
    const archive = await packUp({ a: LOG });
    async function* stalled() {
      yield archive.subarray(0, 20_000);
      throw new ReadError("it stalled", { transient: true });
    }
    expect(await readAll(unpack({ name: "in", bytes: stalled() }, budgetOf()))).toMatchObject([
      { name: "in/a", cut: "it stalled", transient: true },
    ]);
  });

  test("goes on after files that were abandoned or never opened", async () => {
    const firstBytes: string[] = [];
    for await (const file of unpack(rawFile("in", await packUp({ a: LOG, b: LOG, c: "last" })), budgetOf())) {
      if (isUnread(file) || file.name === "in/b") continue;
      for await (const chunk of file.bytes) {
        firstBytes.push(Buffer.from(chunk).toString("utf8", 0, 4));
        break;
      }
    }
    expect(firstBytes).toEqual(["line", "last"]);
  });

  test("names the limit on files once", async () => {
    expect(await read(await packUp({ a: "1", b: "2", c: "3" }), { files: 1 })).toEqual([
      { name: "in/a", text: "1" },
      unread("in/b", "limit of 1 files"),
    ]);
  });

  test("ends at the file that passes the limit on text", async () => {
    expect(await read(await packUp({ a: LOG, b: "2" }), { unpackedBytes: 5 })).toMatchObject([
      { name: "in/a", text: "line ", cut: expect.stringContaining("5 bytes") },
    ]);
  });

  test("counts as one level of nesting", async () => {
    const inner = await packUp({ "a.log": "found", "deep.gz": gzipSync("hidden") });
    expect(await read(await packUp({ inner, "b.log": "after" }))).toEqual([
      { name: "in/inner/a.log", text: "found" },
      unread("in/inner/deep.gz", "limit of archives 2 deep"),
      { name: "in/b.log", text: "after" },
    ]);
  });

  test("never throws or hangs, wherever it is cut or damaged", async () => {
    const archive = await packUp({ a: LOG.slice(0, 900), "b.gz": gzipSync("text") });
    const offset = fc.nat(archive.length - 1);
    const property = fc.asyncProperty(offset, offset, fc.nat(255), async (end, at, byte) => {
      const changed = Buffer.from(archive).fill(byte, at, at + 1);
      await expect(read(changed)).resolves.toBeDefined();
      await expect(read(changed.subarray(0, end))).resolves.toBeDefined();
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("zip", () => {
  test("names an encrypted entry and reads the others", async () => {
    expect(await read(zipOf({ a: "1", b: "2" }, { encrypted: ["a"], streamed: true }))).toEqual([
      unread("in/a", "encrypted"),
      { name: "in/b", text: "2" },
    ]);
  });

  test("names an entry that is packed another way", async () => {
    expect(await read(zipOf({ a: "1" }, { method: 14 }))).toEqual([unread("in/a", "zip method")]);
  });

  test("reads an archive with no directory, and says that it is cut off", async () => {
    const archive = zipOf({ a: "1" });
    expect(await read(archive.subarray(0, archive.indexOf("PK\x01\x02")))).toEqual([
      { name: "in/a", text: "1" },
      unread("in", "cut off"),
    ]);
  });

  test("notices a wrong checksum", async () => {
    const archive = zipOf({ a: "right", b: "2" }, { method: 0 });
    archive.write("wrong", archive.indexOf("right"));
    expect(await read(archive)).toMatchObject([{ cut: "the archive is damaged" }, { text: "2" }]);
  });

  test("is not misled by the marks of a zip stored inside it", async () => {
    const inner = zipOf({ a: "1", b: "2" }, { streamed: true });
    expect(await read(zipOf({ inner }, { streamed: true, method: 0 }))).toMatchObject([{ text: "1" }, { text: "2" }]);
  });
});

test.each([
  ["a skipped entry", () => tgzOf({ "._bomb": Buffer.alloc(8 * MEGABYTE), "a.log": "1" })],
  ["padding", async () => gzipSync(Buffer.concat([await tarOf({ "logs/": "" }), Buffer.alloc(8 * MEGABYTE)]))],
])("a bomb in %s of a tgz stops at the limit", async (_where, build) => {
  expect(await read(await build(), { unpackedBytes: MEGABYTE })).toEqual([unread("in", "limit of 1 MB")]);
});

test("closes its source when the reader stops early", async () => {
  let isClosed = false;
  async function* source() {
    try {
      yield* rawFile("in", await tgzOf({ a: LOG, b: LOG }), 1000).bytes;
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of unpack({ name: "in", bytes: source() }, budgetOf())) break;
  expect(isClosed).toBe(true);
});
