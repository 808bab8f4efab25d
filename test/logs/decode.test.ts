import { describe, expect, test } from "@jest/globals";
import { archiveFormat } from "../../src/logs/archives/format.ts";
import { decodeRuns } from "../../src/logs/decode.ts";
import { ReadError } from "../../src/logs/file.ts";
import { whyNotText } from "../../src/logs/file-kind.ts";
import { decodeText } from "../../src/text/decode.ts";
import { rawFile } from "../support/archives.ts";

const TEXT = "│ Ошибка: café 🙂\npanic: boom\n";
const utf16 = (text) => Buffer.from(text, "utf16le");
const latin1 = (text) => Buffer.from(text, "latin1");

async function decode(bytes, runs = []) {
  for await (const run of decodeRuns(bytes, 1000)) runs.push(run);
  return runs.join("");
}

describe.each([
  ["UTF-8", Buffer.from],
  ["marked UTF-8", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", (text) => utf16(`\ufeff${text}`)],
  ["big-endian UTF-16", (text) => utf16(`\ufeff${text}`).swap16()],
])("%s", (_name, encode) => {
  test.each(["", '<meta charset="shift_jis">\n', '<?xml version="1.0" encoding="ISO-8859-1"?>\n'])(
    "is decoded whole and in any chunks after %j",
    async (start) => {
      const text = start + TEXT.repeat(50);
      expect(decodeText(encode(text))).toBe(text);
      for (const size of [1, 7, 5000]) expect(await decode(rawFile("log", encode(text), size).bytes)).toBe(text);
    },
  );

  test.each(["a", `${TEXT.repeat(50)}unfinished`])("gives what it held before a cut (%#)", async (text) => {
    async function* cut() {
      yield encode(text);
      throw new ReadError("cut");
    }
    const runs = [];
    await expect(decode(cut(), runs)).rejects.toThrow("cut");
    expect(runs.join("")).toBe(text);
  });
});

test.each([
  ["UTF-16 with no mark", utf16("panic: boom\r\n")],
  ["big-endian UTF-16 with no mark", utf16("panic: boom\r\n").swap16()],
  ["NULs from a truncated file", Buffer.from(`${"\0".repeat(500)}panic: boom\n`)],
])("the ASCII of %s is kept", async (_name, bytes) => {
  expect(await decode(rawFile("log", bytes, 3).bytes)).toBe("panic: boom\n");
});

test.each(["BM", "MZ", "BZh", "GIF", "ID3", "PK", "RIFF", "%!", `${"x".repeat(256)}mustard`])(
  "a log that starts like another type of file is text (%#)",
  (start) => {
    const log = Buffer.from(`${start} panic: boom\0\n`);
    expect([archiveFormat(log), whyNotText(log)]).toEqual([null, null]);
  },
);

test.each([
  ["image", latin1("\xff\xd8\xff\xe0\0\x10JFIF")],
  ["image", latin1("RIFF\x24\0\0\0WEBPVP8 ")],
  ["PDF", latin1("%PDF-1.7\n")],
  ["it is encrypted", latin1("Salted__\x9a\xf3")],
  ["binary", latin1(`\x7fELF\x02\x01\x01${"\0".repeat(9)}\x03\0>\0\x01\0`)],
  ["binary", Buffer.alloc(2000)],
  ["binary", Buffer.alloc(2000, "\0\x01\x02\x03")],
])("a file that is not text gets the reason %j (%#)", (reason, bytes) => {
  expect(whyNotText(bytes)).toContain(reason);
});
