import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import nock from "nock";
import { S3Store } from "../../src/store/s3.ts";
import { ConflictError } from "../../src/store/store.ts";
import { keysIn, testStoreConformance, textAt } from "./conformance.ts";
import { MockS3 } from "./mock-s3.ts";

const endpoint = "http://127.0.0.1:9";
const store = new S3Store({ bucket: "bucket", prefix: "team/inquest", endpoint });
let s3: MockS3;

beforeEach(() => {
  s3 = new MockS3(endpoint, "bucket");
});
afterEach(() => nock.cleanAll());

describe("as a store", () => testStoreConformance(() => store));

test("keeps to its prefix, and ignores folder markers", async () => {
  for (const key of ["team/inquest-old/a", "team/inquest/folder/"]) s3.objects.set(key, Buffer.alloc(0));
  await store.put("a", Buffer.from("1"));
  expect(s3.objects.has("team/inquest/a")).toBe(true);
  expect(await keysIn(store)).toEqual(["a"]);
});

test("says that it is read-only when a write is denied", async () => {
  s3.failNext(403, "AccessDenied");
  await expect(store.put("a", Buffer.from("1"))).rejects.toThrow("cannot be written, as it is read-only");
});

test("takes a 409 for a conflict", async () => {
  s3.failNext(409, "ConditionalRequestConflict");
  await expect(store.put("a", Buffer.from("1"), { ifVersion: null })).rejects.toThrow(ConflictError);
});

test("tries again after a 503", async () => {
  s3.failNext(503, "SlowDown");
  await store.put("a", Buffer.from("1"), { ifVersion: null });
  expect(await textAt(store, "a")).toBe("1");
});

test.each([
  [404, "NoSuchBucket"],
  [403, "AccessDenied"],
])("does not take %i %s for a missing key", async (status, code) => {
  s3.failNext(status, code);
  await expect(store.get("a")).rejects.toThrow(code);
});
