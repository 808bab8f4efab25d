import { expect } from "@jest/globals";
import { fenced, providerCrash } from "./crashes.ts";
import { createWorld } from "./world.ts";

export const CRASH = fenced(providerCrash());
export const sameAs = (issue: number) => `**Same crash as #${issue}, which is still open.**`;
export const crashIn = (culprit: string) => fenced(providerCrash({ culprit }));

/** A world with one report of the crash, so that the next has a match to get right. */
export async function worldWithFirstReport(options) {
  const world = await createWorld(options);
  await world.open(CRASH);
  const expectRight = async (issue: number) => {
    await world.settle();
    expect([world.headline(issue), world.labels(issue)]).toEqual([sameAs(1), ["crash", "known-bug", "v3.x"]]);
    await world.expectWhole();
  };
  return { ...world, expectRight };
}
