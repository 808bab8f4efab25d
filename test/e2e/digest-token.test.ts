import { expect, test } from "@jest/globals";
import { createWorld } from "../support/world.ts";

test("a digest that was posted with a person's token starts no work, and is no evidence", async () => {
  const world = await createWorld({ direct: true });
  const issue = await world.open("Subscribe here.", { author: "maintainer" });
  const requests = world.github.requests.length;
  await world.say(issue, "- #2, `panic: value is null`\n\n<!-- inquest:digest:week:2025-03-03 -->");
  expect(world.github.requests).toHaveLength(requests);
  await world.say(issue, "Thanks.");
  expect((await world.record(issue)).posts).toHaveLength(1);
});
