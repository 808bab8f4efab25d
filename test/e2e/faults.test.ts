import { describe, expect, test } from "@jest/globals";
import { ConflictError } from "../../src/store/store.ts";
import { providerCrash } from "../support/crashes.ts";
import { CRASH, crashIn, sameAs, worldWithFirstReport } from "../support/first-report.ts";
import { createWorld, HOSTS, HOUR, MINUTE } from "../support/world.ts";

const NEW_CRASH =
  "**Crash in the AWS provider, at `ec2.readBlockDevices`. No earlier issue is known to be the same crash.**";

/** Gives `fault` for the first `times` requests that match, and lets the rest through. */
function failing(times: number, matches, fault) {
  let left = times;
  return (request) => (matches(request) && left-- > 0 ? fault(request) : undefined);
}

describe.each(HOSTS)("on %s", (host) => {
  test("a wrong signature is refused", async () => {
    const world = await createWorld({ host });
    const status = await world.host.deliver(world.github.sign(world.repo.openIssue({ body: CRASH }), "development"));
    await world.settle();
    expect([Math.floor(status / 100), world.github.requests]).toEqual([4, []]);
  });

  test("webhooks delivered twice, late and out of order", async () => {
    const world = await worldWithFirstReport({ host });
    const opened = world.repo.openIssue({ body: crashIn("expandDisks") });
    world.pass(1000);
    const edited = world.repo.editIssue(2, { body: CRASH });
    await Promise.all([edited, edited, opened].map((webhook) => world.github.deliver(webhook)));
    await world.settle();
    world.pass(24 * HOUR);
    await world.host.restart();
    await world.send(opened);
    await world.expectRight(2);
  });

  test("an edit during triage", async () => {
    const world = await worldWithFirstReport({ host });
    world.github.fault = failing(
      1,
      ({ isWrite }) => isWrite,
      async () => void (await world.github.deliver(world.repo.editIssue(2, { body: CRASH }))),
    );
    await world.open(crashIn("expandDisks"));
    await world.expectRight(2);
  });

  test.each([
    ["502 after it posted the comment", /comments$/, () => ({ status: 502, afterWrite: true })],
    ["502 after it added the labels", /labels$/, () => ({ status: 502, afterWrite: true })],
    ["500 to a read", /issues\/2$/, () => ({ status: 500 })],
  ])("GitHub answering %s", async (_, path, fault) => {
    const world = await worldWithFirstReport({ host });
    world.github.fault = failing(1, (request) => path.test(request.path), fault);
    await world.expectRight(await world.open(CRASH));
  });

  test.each([403, 429])("GitHub answering %i with a wait, more often than a job may fail", async (status) => {
    const world = await worldWithFirstReport({ host });
    const times = [];
    const limited = () => {
      times.push(world.now());
      return { status, message: "You have exceeded a secondary rate limit.", headers: { "retry-after": "120" } };
    };
    world.github.fault = failing(15, ({ isWrite }) => isWrite, limited);
    await world.expectRight(await world.open(CRASH));
    expect(Math.min(...times.slice(1).map((time, index) => time - times[index]))).toBeGreaterThanOrEqual(2 * MINUTE);
  });

  test.each([
    ["deleted", (world) => world.repo.deleteIssue(2)],
    ["transferred", (world) => world.repo.transferIssue(2, world.github.addRepository("example/elsewhere"))],
    [
      "answered with 404",
      (world) => (world.github.fault = ({ path }) => (path.endsWith("/issues/2") ? { status: 404 } : undefined)),
    ],
    ["locked", (world) => world.repo.lockIssue(2)],
    ["in an archived repository", (world) => world.repo.archive()],
  ])("an issue that is %s by the time of its job", async (_, change) => {
    const world = await worldWithFirstReport({ host });
    const comments = () =>
      world.github.writes.filter(({ path, status }) => path.endsWith("/comments") && status === 201);
    const opened = world.repo.openIssue({ body: CRASH });
    change(world);
    await world.send(opened);
    await world.settle();
    expect(comments()).toHaveLength(1);
    await world.expectWhole();
  });

  test.each([
    ["a failed condition", ({ key }) => new ConflictError(key)],
    ["503", () => new Error("Slow Down")],
    ["503 after it did the write", () => Object.assign(new Error("Slow Down"), { afterWrite: true })],
    ["a full disk", () => Object.assign(new Error("no space left on device"), { code: "ENOSPC" })],
  ])("the store answering each write in turn with %s", async (_, fault) => {
    for (const nth of [1, 2, 3, 4]) {
      const world = await worldWithFirstReport({ host, direct: true });
      let writes = 0;
      world.store.fault = failing(
        1,
        ({ operation, key }) => operation === "put" && key.startsWith("data/") && ++writes === nth,
        fault,
      );
      await world.expectRight(await world.open(CRASH));
      expect(writes).toBeGreaterThan(nth);
      await world.close();
    }
  });

  test.each(["damaged", "deleted"])("a %s index is rebuilt from the records", async (harm) => {
    const world = await worldWithFirstReport({ host });
    await (await world.database()).catalog.index.fold();
    for (const key of (await world.store.keys()).filter((name) => name.includes("/index/"))) {
      await (harm === "deleted" ? world.store.inner.delete(key) : world.store.inner.put(key, Buffer.from("garbage")));
    }
    await world.host.restart();
    await world.expectRight(await world.open(CRASH));
  });

  test("a record from a newer format is never overwritten: its job is set aside, holds up nothing, and can run again", async () => {
    const world = await worldWithFirstReport({ host });
    const key = `data/${world.repo.id}/issues/2.json`;
    await world.store.inner.put(key, Buffer.from('{"format":99}'));
    const [stuck, other] = [await world.open(CRASH), await world.open(CRASH)];
    expect(world.headline(other)).toBe(sameAs(1));
    await world.settle();
    expect(await world.host.deadLetters()).toMatchObject([{ kind: "triage", issue: stuck }]);
    expect([await world.store.text(key), world.comment(stuck)]).toEqual(['{"format":99}', null]);

    await world.store.inner.delete(key);
    await world.host.reviveDeadLetters();
    world.pass(MINUTE);
    await world.expectRight(stuck);
  });

  test.each([
    ["stalls", () => "stall"],
    ["fails", () => ({ status: 503 })],
  ])("a log host that %s once is tried again, and the comment updated", async (_, fault) => {
    const world = await worldWithFirstReport({ host, env: { INQUEST_MAX_DOWNLOAD_SECONDS: "0.5" } });
    world.github.fault = failing(1, (request) => request.host === "github.com", fault);
    const issue = await world.open(world.github.addAttachment("crash.log", providerCrash()));
    expect(world.headline(issue)).toMatch(/^\*\*Could not read `crash.log`: .* It will be tried again\.\*\*$/);
    await world.expectRight(issue);
  });

  test("a backfill running beside live triage", async () => {
    const world = await createWorld({ host, installed: false });
    for (let number = 1; number <= 230; number++) {
      world.pass(1000);
      world.repo.openIssue({ body: number === 220 ? CRASH : `Question ${number}` });
    }
    world.pass(HOUR);
    const live = [];
    world.github.fault = async ({ path }) => {
      if (!/\/issues(\/comments)?$/.test(path)) return;
      const opened = world.repo.openIssue({ body: CRASH });
      live.push(opened.number);
      await world.github.deliver(opened);
    };
    await world.send(world.repo.install());
    await world.settle();
    expect(live.length).toBeGreaterThan(2);
    expect(live.map((issue) => world.headline(issue))).toEqual(live.map(() => sameAs(220)));
    expect(live.filter((issue) => world.comment(issue).includes("imported"))).toEqual([]);
    expect(world.comment(220)).toBeNull();
    await world.expectWhole();
  });
});

test("a refresh that died after its write is finished, though the database has since changed back", async () => {
  const world = await createWorld();
  await world.open(crashIn("expandDisks"));
  const issue = await world.open(CRASH);
  world.github.fault = failing(
    1,
    ({ path }) => path.endsWith(`/issues/${issue}/labels`),
    () => ({ status: 502, afterWrite: true }),
  );
  await world.send(world.repo.editIssue(1, { body: CRASH }));
  await world.send(world.repo.editIssue(1, { body: crashIn("expandDisks") }));
  await world.settle();
  expect([world.headline(issue), world.labels(issue)]).toEqual([NEW_CRASH, ["crash", "v3.x"]]);
});
