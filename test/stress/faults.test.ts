import { describe, expect, test } from "@jest/globals";
import { providerCrash } from "../support/crashes.ts";
import { CRASH, crashIn, sameAs, worldWithFirstReport } from "../support/first-report.ts";
import { drainUntilKilled } from "../support/kill.ts";
import { createWorld, HOSTS, HOUR } from "../support/world.ts";

const NEW_CRASH =
  "**Crash in the AWS provider, at `ec2.readBlockDevices`. No earlier issue is known to be the same crash.**";

describe.each(HOSTS)("on %s", (host) => {
  test("the worker killed at each step", async () => {
    let steps = 0;
    for (let wasKilled = true; wasKilled; steps++) {
      const world = await worldWithFirstReport({ host });
      await world.github.deliver(
        world.repo.openIssue({ body: world.github.addGist({ "crash.log": providerCrash() }) }),
      );
      wasKilled = await drainUntilKilled(world, steps);
      await world.expectRight(2);
      await world.close();
    }
    expect(steps).toBeGreaterThan(12);
  });

  test("50 reports of one new crash at once, on four workers", async () => {
    const world = await createWorld({ host, workers: 4, direct: true });
    const opened = Array.from({ length: 50 }, () => world.repo.openIssue({ body: CRASH }));
    await Promise.all(opened.toReversed().map((webhook) => world.github.deliver(webhook)));
    await world.settle();
    expect(opened.map(({ number }) => world.headline(number))).toEqual([NEW_CRASH, ...Array(49).fill(sameAs(1))]);
    expect((await (await world.database()).catalog.bugs()).all()).toHaveLength(1);
    await world.expectWhole();
  });

  test("the worker killed at each step of a verdict that changes other issues", async () => {
    for (let steps = 0, wasKilled = true; wasKilled; steps += 2) {
      const world = await worldWithFirstReport({ host, direct: true });
      const [judged, follower] = [await world.open(crashIn("expandDisks")), await world.open(crashIn("expandDisks"))];
      await world.github.deliver(world.repo.addComment(judged, "/triage same-as #1", { author: "maintainer" }));
      wasKilled = await drainUntilKilled(world, steps);
      await world.expectRight(judged);
      await world.expectRight(follower);
      expect((await world.record(judged)).verdicts).toHaveLength(1);
      await world.close();
    }
  });

  test("the worker killed at each step of an installation", async () => {
    for (let steps = 0, wasKilled = true; wasKilled; steps++) {
      const world = await createWorld({ host, installed: false, direct: true });
      world.repo.openIssue({ body: CRASH });
      await world.github.deliver(world.repo.install());
      wasKilled = await drainUntilKilled(world, steps);
      await world.open(CRASH);
      await world.settle();
      expect([world.headline(2), world.comment(2).includes("imported")]).toEqual([sameAs(1), false]);
      await world.close();
    }
  });

  test("a burst of 600 issues against the hourly write limit", async () => {
    const world = await createWorld({ host, direct: true });
    Object.assign(world.github.limits, { writesPerMinute: 80, writesPerHour: 500 });
    const opened = Array.from({ length: 600 }, (_, index) =>
      world.repo.openIssue({ body: crashIn(`read${index % 200}Disks`) }),
    );
    for (const webhook of opened) await world.github.deliver(webhook);
    const started = world.now();
    await world.settle();
    expect(world.now() - started).toBeGreaterThan(HOUR);
    expect(
      opened.map(
        ({ number }) =>
          /Same crash as #(\d+)|Crash in/.exec(world.headline(number))?.[1] ?? world.headline(number)?.slice(0, 10),
      ),
    ).toEqual(opened.map((_, index) => (index < 200 ? "**Crash in" : `${(index % 200) + 1}`)));
    await world.expectWhole();
  }, 240_000);
});
