import { expect, test } from "@jest/globals";
import { freePort } from "../../src/hosts/serve/address.ts";
import { takeLease } from "../../src/hosts/serve/lease.ts";
import { MemoryStore } from "../../src/store/memory.ts";

const options = { log: { warn() {} }, onLost() {}, machine: "here", now: () => 0 };

test("a store has one server, until it lets go", async () => {
  const store = new MemoryStore();
  const tries = await Promise.allSettled([1, 2, 3].map(() => takeLease(store, options)));
  const taken = tries.flatMap(({ value }) => value ?? []);
  expect(taken).toHaveLength(1);
  await taken[0].release();
  await (await takeLease(store, { ...options, machine: "there" })).release();
});

test("a dead server is replaced at once on its own machine, and after a minute on another", async () => {
  const store = new MemoryStore();
  const dead = { id: "dead", machine: "here", pid: process.pid, port: await freePort(), renewedAt: 0 };
  const die = () => store.put("queue/lease.json", Buffer.from(JSON.stringify(dead)));
  await die();
  await (await takeLease(store, options)).release();
  await die();
  await expect(takeLease(store, { ...options, machine: "there", now: () => 59_000 })).rejects.toThrow("wait a minute");
  await (await takeLease(store, { ...options, machine: "there", now: () => 60_000 })).release();
});

test("a server that was replaced while it was cut off hears of it, and leaves the new one's lease alone", async () => {
  const store = new MemoryStore();
  let onLost = null;
  const lost = new Promise((resolve) => (onLost = resolve));
  const first = await takeLease(store, { ...options, onLost, renewMs: 5 });
  const later = { ...options, machine: "there", now: () => 60_000 };
  const second = await takeLease(store, later);
  expect((await lost).message).toContain("on there");
  await first.release();
  await expect(takeLease(store, later)).rejects.toThrow("Another");
  await second.release();
});
