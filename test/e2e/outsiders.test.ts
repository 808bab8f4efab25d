// What somebody with no role does is evidence of their own failure, and decides nothing for others.
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { buildOverview } from "../../src/report/overview.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld, DAY, HOUR } from "../support/world.ts";

const crash = (options = {}) => fenced(providerCrash(options));
const CRASH = crash();
const sameAs = (issue: number) => `**Same crash as #${issue}, which is still open.**`;

async function overview(world) {
  const { catalog } = await world.database();
  return buildOverview(catalog, { repository: world.repo.reference, webUrl: "", now: world.now(), onDamage() {} });
}

test.each([
  ["its body", (world) => world.send(world.repo.editIssue(1, { body: CRASH }))],
  ["a new comment", (world) => world.say(1, CRASH, "stranger")],
  ["an old comment", (world) => world.send(world.repo.editComment(world.repo.issue(1).comments[0].id, CRASH))],
])("a crash that a stranger puts in %s does not make their older issue canonical", async (_, paste) => {
  const world = await createWorld();
  await world.open("A question", { author: "stranger" });
  await world.say(1, "Anybody?", "stranger");
  for (const author of ["first", "second"]) await world.open(CRASH, { author });
  await paste(world);
  await world.settle(HOUR);
  expect([1, 3, await world.open(CRASH)].map((issue) => world.headline(issue))).toEqual(Array(3).fill(sameAs(2)));
});

test("a crash keeps the date of the comment that showed it when the body gains an older version of it", async () => {
  const world = await createWorld();
  await world.open("A question", { author: "stranger" });
  await world.open(CRASH);
  await world.say(1, crash({ version: "3.70.0", line: 1950 }), "stranger");
  await world.send(world.repo.editIssue(1, { body: CRASH }));
  expect(world.headline(await world.open(CRASH))).toBe(sameAs(2));
});

test("an issue stays canonical when its author edits the crash's message", async () => {
  const world = await createWorld();
  for (const name of ["jane", "john"]) await world.open(crash({ message: `no seat for "${name}"` }));
  await world.send(world.repo.editIssue(1, { body: crash({ message: 'no seat for "somebody"' }) }));
  await world.settle(HOUR);
  expect(world.headline(2)).toBe(sameAs(1));
});

test("an issue stays canonical when its author shows the crash again, on a newer version", async () => {
  const world = await createWorld();
  for (const author of ["first", "second"]) await world.open(CRASH, { author });
  await world.say(1, crash({ version: "3.70.0", line: 1950 }), "first");
  await world.settle(HOUR);
  expect(world.headline(2)).toBe(sameAs(1));
});

test("an author who closes their own issue leaves the bug open, whatever its milestone", async () => {
  const world = await createWorld();
  for (const author of ["first", "second"]) await world.open(CRASH, { author });
  await world.send(world.repo.closeIssue(1, { by: "first", milestone: "v3.74.0" }));
  await world.settle(HOUR);
  expect(world.headline(2)).toBe("**Same crash as #1. Its author closed it, but it has no known fix.**");
  expect(await overview(world)).toMatchObject({ bugs: [{ status: "open" }], closable: [] });
});

test("a merged fix counts, whoever closed the issue", async () => {
  const world = await createWorld();
  for (const author of ["first", "second"]) await world.open(CRASH, { author });
  const { number } = world.repo.openPullRequest({ closes: [1] });
  world.repo.mergePullRequest(number, { isBackport: true });
  world.pass(HOUR);
  world.repo.publishRelease("v3.74.0");
  await world.send(world.repo.closeIssue(1, { by: "first" }));
  await world.settle(HOUR);
  expect(world.headline(2)).toContain("fixed in AWS provider v3.74.0");
});

test("a maintainer who closes their own issue closes the bug, though GitHub hides their membership", async () => {
  const world = await createWorld();
  world.repo.privateMembers.add("maintainer");
  for (const author of ["maintainer", "second"]) await world.open(CRASH, { author });
  await world.send(world.repo.closeIssue(1));
  expect(world.headline(2)).toContain("closed with no known fix");
});

test('a "me too" at another line splits no bug, and takes no later report', async () => {
  const world = await createWorld();
  await world.open(crash({ version: "1.5.0", line: 74 }));
  await world.open(crash({ version: "1.6.0", line: 80 }));
  await world.open("A question");
  await world.say(3, crash({ version: "1.5.0", line: 99 }), "stranger");
  await world.settle(HOUR);
  const later = await world.open(crash({ version: "1.7.0", line: 99 }));
  expect([2, later].map((issue) => world.headline(issue))).toEqual([sameAs(1), sameAs(1)]);
});

test("one stranger's crashes do not crowd a real bug out of the digest", async () => {
  const world = await createWorld({ settings: "digestIssue: 1", direct: true });
  for (let left = 7; left > 0; left--) await world.open("A question", { author: "maintainer" });
  for (const author of ["first", "second"]) await world.open(CRASH, { author });
  for (const issue of [2, 3, 4, 5, 6, 7]) {
    const culprits = [..."ABCDEFGHIJ"].map((letter) => `madeUp${letter}${issue >> 1}`);
    await world.say(issue, culprits.map((culprit) => crash({ culprit })).join(""), "stranger");
  }
  await world.tickAfter(2 * DAY);
  expect(world.repo.botComments(1)[0].body).toMatch(/### New bugs\n\n- #8, [\s\S]*- And 6 more/);
});

test.each([
  ["1.99.0", "fixed"],
  ["1.5.3", "regression"],
])("a fixed crash that is pasted under v%s leaves the bug %s", async (version, status) => {
  const world = await createWorld();
  for (const tag of ["v1.5.0", "v1.5.2", "v1.5.3"]) world.repo.publishRelease(tag);
  await world.open(crash({ version: "1.5.0" }));
  await world.say(1, "Fixed in v1.5.2.");
  await world.send(world.repo.closeIssue(1));
  await world.say(1, crash({ version }), "stranger");
  expect((await overview(world)).bugs).toMatchObject([{ status }]);
});

test("after three refusals a stranger's commands cost no request, for an hour", async () => {
  const world = await createWorld();
  await world.open(CRASH);
  const costOf = async (author) => {
    const before = world.github.requests.length;
    await world.say(1, "/triage", author);
    return world.github.requests.length - before;
  };
  const costs = [];
  for (const author of [...Array(5).fill("stranger"), "maintainer"]) costs.push((await costOf(author)) > 0);
  world.pass(HOUR);
  expect([...costs, (await costOf("stranger")) > 0]).toEqual([true, true, true, false, false, true, true]);
});

test.each(["This is not a duplicate of #1.", "Not a duplicate."])(
  "%j withdraws a claim if a maintainer says it",
  async (denial) => {
    const world = await createWorld();
    for (const author of ["first", "second"]) await world.open(CRASH, { author });
    await world.say(2, denial, "second");
    expect(world.headline(2)).toBe(sameAs(1));
    await world.say(2, denial);
    expect([world.comment(2), world.labels(2)]).toEqual([expect.not.stringContaining("#1"), ["crash", "v3.x"]]);
    await world.say(2, "Duplicate of #1");
    expect(world.headline(2)).toBe(sameAs(1));
  },
);

/** The stranger has opened #1, about something else, and #2, the first report of a bug. */
const MOVES = {
  open: (repo, _, text) => repo.openIssue({ body: text, author: "stranger" }),
  comment: (repo, pick, text) => repo.addComment(pick([...repo.issues.keys()]), text, { author: "stranger" }),
  say: (repo, pick) =>
    repo.addComment(
      pick([...repo.issues.keys()]),
      pick(["Duplicate of #1", "Not a duplicate of #2.", "Fixed in v3.69.0.", "/triage fixed-in none"]),
      {
        author: "stranger",
      },
    ),
  edit: (repo, _, text) => repo.editIssue(1, { body: text }),
  append: (repo, _, text) => repo.editIssue(2, { body: repo.issue(2).body + text }),
  closeOrReopen(repo, pick) {
    const { number, state } = pick([...repo.issues.values()].filter(({ author }) => author === "stranger"));
    const how = pick([{}, { reason: "not_planned" }, { duplicateOf: 1 }]);
    return state === "open"
      ? repo.closeIssue(number, { ...how, by: "stranger" })
      : repo.reopenIssue(number, "stranger");
  },
};

test("no posts, edits and closings of a stranger's change the original, state or fix that others are given", async () => {
  const text = fc
    .record({
      culprit: fc.constantFrom("readBlockDevices", "flattenTags"),
      version: fc.constantFrom("3.68.0", "3.70.0", "9.9.9"),
      line: fc.constantFrom(1901, 1950, 7),
    })
    .map(crash);
  const moves = fc.array(fc.record({ move: fc.constantFrom(...Object.keys(MOVES)), text, at: fc.nat(99) }), {
    minLength: 6,
    maxLength: 10,
  });
  const property = fc.asyncProperty(moves, async (sequence) => {
    const world = await createWorld({ direct: true });
    await world.open("A question", { author: "stranger" });
    await world.open(CRASH, { author: "stranger" });
    const others = [];
    for (const options of [
      {},
      { version: "3.70.0", line: 1950 },
      { culprit: "flattenTags" },
      { culprit: "flattenTags" },
    ])
      others.push(await world.open(crash(options), { author: `person-${others.length}` }));
    await world.say(5, "Fixed in v3.74.0.");
    await world.send(world.repo.closeIssue(5));
    const given = async () => {
      const bugs = await (await world.database()).catalog.bugs();
      return others
        .map((issue) => bugs.ofIssue(issue))
        .map(({ canonical, isOpen, fix }) => [canonical, isOpen, fix?.versions[0].version]);
    };
    const expected = [...Array(2).fill([2, true, undefined]), ...Array(2).fill([5, false, "3.74.0"])];
    expect(await given()).toEqual(expected);
    for (const { move, text, at } of sequence) {
      await world.send(MOVES[move](world.repo, (list) => list[at % list.length], text));
      expect(await given()).toEqual(expected);
    }
    await world.close();
  });
  await fc.assert(property, { seed: 21, numRuns: 8, endOnFailure: true });
});
