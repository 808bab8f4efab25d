// A bug that the store has in another repository.
import { expect, test } from "@jest/globals";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld } from "../support/world.ts";

const CRASH = fenced(providerCrash());
const OWNER = "hashicorp/terraform-provider-aws";

/** The bot serves core's tracker, and a provider's in which the crash was fixed. */
async function twoTrackers({ provider = OWNER, settings = null } = {}) {
  const world = await createWorld({ repository: "example/terraform", settings });
  const other = world.github.addRepository(provider);
  await world.send(other.openIssue({ body: "Something else" }));
  await world.send(other.openIssue({ body: CRASH }));
  await world.send(other.addComment(2, "Fixed in v3.74.0.", { author: "maintainer" }));
  await world.send(other.closeIssue(2));
  await world.settle(60_000);
  return { world, other };
}

const fixedAs = (repository: string) =>
  `**Same crash as ${repository}#2, fixed in AWS provider v3.74.0. You are running v3.68.0.**`;

test("is found in the repository that owns the crashing code", async () => {
  const { world } = await twoTrackers();
  expect(world.headline(await world.open(CRASH))).toBe(fixedAs(OWNER));
  const repeat = await world.open(CRASH);
  expect(world.headline(repeat)).toBe(fixedAs(OWNER));
  expect(world.comment(repeat)).toContain("In this repository it was first reported in #1.");
  expect(world.labels(repeat)).toContain("known-bug");
});

test("is found in a listed repository, and not in one that is merely in the store", async () => {
  const provider = "example/terraform-provider-aws";
  const { world } = await twoTrackers({ provider });
  expect(world.headline(await world.open(CRASH))).toContain("No earlier issue");
  world.repo.setFile(".github/inquest.yml", `alsoSearch: [${provider}]`);
  await world.say(1, "/triage");
  expect(world.headline(1)).toBe(fixedAs(provider));
});

test.each(["private", "internal"])("never shows once its repository is %s", async (visibility) => {
  const { world, other } = await twoTrackers();
  await world.open(CRASH);
  await world.say(1, `/triage same-as ${OWNER}#2`);
  other.visibility = visibility;
  await world.open(CRASH);
  await world.say(1, "/triage");
  await world.say(2, `/triage same-as ${OWNER}#2`);
  for (const issue of [1, 2]) expect(world.comment(issue)).not.toMatch(/aws#2|3\.74/);
  expect(world.replies(2)).toEqual([expect.stringContaining("not public or does not exist")]);
});

test("never shows when a public repository has taken a private one's name", async () => {
  const { world, other } = await twoTrackers();
  other.id += 1000;
  expect(world.comment(await world.open(CRASH))).not.toMatch(/aws#2|3\.74/);
});

test("follows a maintainer's word, on later reports too, until it is taken back", async () => {
  const { world } = await twoTrackers();
  const unlike = fenced(providerCrash({ culprit: "flattenTags" }));
  await world.open(unlike);
  await world.open(unlike);
  await world.say(1, `/triage same-as ${OWNER}#2`);
  expect([1, 2].map((issue) => world.headline(issue))).toEqual([fixedAs(OWNER), fixedAs(OWNER)]);
  expect(world.comment(1)).toContain(`tied to ${OWNER}#2 by a maintainer`);
  await world.say(2, `/triage different-from ${OWNER}#2`);
  expect(world.comment(1)).not.toContain("aws#2");
  await world.expectWhole();
});

test("costs the same store requests however many repositories there are", async () => {
  const cost = async (repositories: number) => {
    const world = await createWorld({ repository: "example/terraform" });
    const { database } = await world.database();
    for (let id = 0; id < repositories; id++) await database.findOrAdd({ id: 9000 + id, owner: "a", name: `r${id}` });
    const before = world.store.requests.length;
    await world.open(CRASH);
    await world.close();
    return world.store.requests.length - before;
  };
  const few = await cost(1);
  expect(few).toBeGreaterThan(0);
  expect(await cost(20)).toBe(few);
});
