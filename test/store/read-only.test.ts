import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, jest, test } from "@jest/globals";
import { explain } from "../../src/config/explain-error.ts";

// Permissions do not bind root, and a test cannot mount a disk. This answers as Node does on either.
let refusal = "";
jest.unstable_mockModule("node:fs", () => ({
  ...fs,
  mkdirSync(path, options) {
    throw Object.assign(new Error("mkdir"), { code: options?.recursive ? "ENOENT" : refusal, path });
  },
}));
const { DirectoryStore } = await import("../../src/store/directory.ts");
const { takeLease } = await import("../../src/hosts/serve/lease.ts");

test.each([
  ["EROFS", "it is on a read-only disk"],
  ["EACCES", "it is read-only for this user"],
])("a server cannot take a store that answers %s, and says why", async (code, why) => {
  refusal = code;
  const path = join(tmpdir(), "inquest-never-made");
  expect(await takeLease(new DirectoryStore(path), {}).catch(explain)).toContain(
    `${path} cannot be written, as ${why}`,
  );
});
