import { expect, test } from "@jest/globals";
import { recurrenceIn } from "../../src/evidence/recurrence.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { createWorld } from "../support/world.ts";

test.each([
  ["Still happens in v1.10.3", "1.10.3"],
  ["Thanks! Sadly I'm still seeing this on `1.10`.", "1.10.0"],
  ["Upgraded from 1.9.8 to 1.10.3 and it still crashes.", "1.10.3"],
  ["I don't use modules, but it still panics with 1.11.0-beta1", "1.11.0-beta1"],
  ["Still an issue in 1.10.3, any news?", "1.10.3"],
  ["This is not fixed in v1.10.3.", "1.10.3"],
  ["Same crash on 1.10.3.", "1.10.3"],
  ["I can reproduce this with 1.10.3", "1.10.3"],
  ["Still happens in 1.9.8 and 1.10.3", "1.10.3"],
  ["This still happens in 1.9.8, but is fixed in 1.10.0.", "1.9.8"],
  ["Upgrading to 1.10.3 didn't fix it.", "1.10.3"],
  ["The problem persists.", null],
  ["It’s happening again", null],
  ["Still fails against 10.0.0.1", null],
])("%j says that it still happens, in %s", (text, version) => {
  expect(recurrenceIn(text)).toEqual({ version });
});

test.each([
  "Does this still happen in v1.10.3?",
  "Still happening?",
  "Please reopen if it still happens in v1.10.3.",
  "If this is not fixed in 1.10.3, let us know.",
  "I can't reproduce this on 1.10.3.",
  "I don't think this is still an issue.",
  "> Still happens in v1.10.3\n\nWorks for me.",
  "```\nstill failing after 3 attempts\n```",
  "I am still working on a fix.",
  "Same here.",
  "Closing as won't fix.",
  "I will try to reproduce it on 1.10.3.",
])("%j does not", (text) => {
  expect(recurrenceIn(text)).toBeUndefined();
});

test("the record follows such a comment as it is written and edited", async () => {
  const world = await createWorld();
  const issue = await world.open(fenced(providerCrash()));
  const recurrences = async () => (await world.record(issue)).posts.map(({ recurrence }) => recurrence);
  const { id } = await world.say(issue, "Still happens in v3.75.0", "bystander");
  expect(await recurrences()).toEqual([undefined, { version: "3.75.0" }]);
  await world.send(world.repo.editComment(id, "~~Still happens in v3.75.0~~ My mistake."));
  expect(await recurrences()).toEqual([undefined]);

  // As an earlier reader may have left it, on a text that has not changed since.
  const { catalog } = await world.database();
  await catalog.records.update(await catalog.records.load(issue), (record) => ({
    ...record,
    posts: record.posts.map((post) => ({ ...post, recurrence: { version: null } })),
  }));
  await world.say(issue, "/triage");
  expect(await recurrences()).toEqual([undefined]);
});
