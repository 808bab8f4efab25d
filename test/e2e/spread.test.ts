import { expect, test } from "@jest/globals";
import { findBursts } from "../../src/catalog/bugs/bursts.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, HOUR } from "../support/world.ts";

const report = (world, version: string, author = "reporter") =>
  world.open(fenced(providerCrash({ version })), { author });
const every = (hours: number, count: number, start = 0) =>
  Array.from({ length: count }, (_, index) => start + index * hours);

test.each([
  ["five in a day", every(4, 5), null, 1],
  ["three in a day", every(4, 3), null, 0],
  ["five by two people", every(4, 5), 2, 0],
  ["one a day", every(24, 90), null, 0],
  ["one a day, and then eight in a day", [...every(24, 30), ...every(2, 8, 720)], null, 1],
  ["one a day, and then two a day", [...every(24, 30), ...every(12, 10, 720)], null, 0],
  ["two bursts a month apart", [...every(1, 5), ...every(1, 5, 720)], null, 2],
])("%s: bursts", (_name, hours, people, expected) => {
  const fingerprint = { signature: "a" };
  const reports = hours.map((hour, index) => ({
    issue: index + 1,
    fingerprint,
    reportedAt: new Date(hour * HOUR).toISOString(),
    summary: { crashes: [{ fingerprint, author: people && `person-${index % people}` }], errors: [] },
  }));
  expect(findBursts({ reports })).toHaveLength(expected);
});

test.each([
  ["", true],
  ["labels: { burst: false }", false],
])("with %j, the canonical issue counts the reports, and a burst has its label: %s", async (settings, isLabelled) => {
  const world = await createWorld({ settings });
  for (const [index, version] of ["3.68.0", "3.70.0", "3.70.0"].entries())
    await report(world, version, `person-${index}`);
  await world.settle(HOUR);
  expect(world.comment(1)).toContain("3 reports so far, counting this one, on v3.68.0 and v3.70.0.");
  expect(world.labels(1)).not.toContain("burst");

  await report(world, "3.70.0", "person-4");
  await world.settle(HOUR);
  expect([1, 2, 4].map((issue) => world.labels(issue).includes("burst"))).toEqual([isLabelled, false, isLabelled]);
  expect(world.comment(2)).not.toContain("reports so far");
});

test.each([
  ["announceFixes: true", ["**The fix for this is released, in AWS provider v3.74.0.**"]],
  ["", []],
])(
  "with %j, a release is announced once on open issues, and the closed original is brought up to date",
  async (settings, notices) => {
    const world = await createWorld({ settings });
    world.repo.publishRelease("v3.73.0");
    const [original, repeat] = [await report(world, "3.68.0"), await report(world, "3.70.0")];
    await world.send(world.repo.closeIssue(original));
    await world.say(original, "/triage fixed-in v3.74.0");
    await world.settle(HOUR);
    expect([original, repeat].map((issue) => world.headline(issue))).toEqual(
      Array(2).fill(expect.stringContaining("not released yet")),
    );

    await world.send(world.repo.publishRelease("v3.74.0"));
    await world.settle(HOUR);
    const late = await report(world, "3.70.0");
    await world.say(repeat, "/triage");
    expect(world.headline(original)).toContain("fixed in AWS provider v3.74.0");
    expect(world.replies(repeat).map((body) => body.split(" Allow")[0])).toEqual(notices);
    expect([world.replies(original), world.replies(late)]).toEqual([[], []]);
  },
);
