import { describe, expect, test } from "@jest/globals";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, HOUR } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const PLAIN_CRASH = `### Version\n\nv1.5.0\n\n${fenced(
  "panic: boom\n\ngoroutine 1 [running]:\ngithub.com/example/engine/cart.Total()\n\t/src/cart/total.go:9 +0x1\n",
)}`;

async function plainProject(release: string) {
  const world = await createWorld({ repository: "example/engine" });
  world.repo.publishRelease(release);
  await world.open(PLAIN_CRASH);
  return world;
}

test("a version that is not out advises no upgrade until it is", async () => {
  const world = await plainProject("v1.5.2");
  await world.say(1, "/triage fixed-in v1.9.0");
  await world.open(PLAIN_CRASH);
  expect(world.headline(2)).toBe("**Same crash as #1. Its fix is not released yet; it is due in v1.9.0.**");
  await world.send(world.repo.publishRelease("v1.9.0"));
  await world.settle(HOUR);
  expect(world.comment(2)).toContain("Upgrade to v1.9.0 or later");
});

test("a release candidate is taken as Python writes it, and found among the releases", async () => {
  const world = await plainProject("3.0.0rc1");
  await world.say(1, "/triage fixed-in 3.0.0rc1");
  expect(world.headline(await world.open(PLAIN_CRASH))).toContain("#1, fixed in v3.0.0-rc1");
});

describe("fixed-in none", () => {
  async function withWrongFix() {
    const world = await createWorld();
    await world.open(CRASH);
    await world.open(CRASH);
    await world.say(1, "Fixed in v3.74.0.");
    await world.send(world.repo.closeIssue(1));
    expect(world.headline(2)).toContain("fixed in AWS provider v3.74.0");
    return world;
  }

  test("takes back a fix that was found or given, on whichever report, and a later verdict stands", async () => {
    const world = await withWrongFix();
    await world.say(1, "/triage fixed-in v3.73.1");
    await world.say(2, "/triage fixed-in none");
    expect(world.headline(2)).toBe("**Same crash as #1, which was closed with no known fix.**");
    await world.say(1, "/triage fixed-in v3.80.0");
    expect(world.headline(2)).toContain("fixed in AWS provider v3.80.0");
    await world.say(2, "/triage fixed-in None");
    expect(world.headline(2)).toContain("no known fix");
  });

  test("holds when the issue is closed again, and leaves room for another fix", async () => {
    const world = await withWrongFix();
    await world.say(1, "/triage fixed-in none");
    await world.send(world.repo.reopenIssue(1));
    await world.send(world.repo.closeIssue(1));
    expect(world.headline(2)).toContain("no known fix");
    await world.say(2, "Fixed in v3.81.0.");
    await world.send(world.repo.closeIssue(2));
    expect(world.headline(await world.open(CRASH))).toContain("fixed in AWS provider v3.81.0");
  });
});
