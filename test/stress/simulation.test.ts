import { expect, test } from "@jest/globals";
import { ConflictError } from "../../src/store/store.ts";
import { SEED, seeded } from "../support/chance.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { expectedHeadlines } from "../support/expected-headlines.ts";
import { drainUntilKilled } from "../support/kill.ts";
import { ACCEPTED, createWorld, HOSTS, MINUTE } from "../support/world.ts";

const ISSUES = 500;
const BUGS = 120;

test.each(HOSTS)(
  "on %s, 500 issues under random faults each end with exactly one right comment",
  async (host) => {
    const world = await createWorld({ host, installed: false, direct: true });
    const { github, repo, store } = world;
    const { chance, below } = seeded(SEED);
    github.limits.requestsPerHour = Number.MAX_SAFE_INTEGER;
    const installed = repo.install();
    const injected = new Set<string>();
    const inject = (name: string, fault) => injected.add(name) && fault;

    const hasFailed = new Set<string>();
    github.fault = ({ host: server, path, isWrite }) => {
      if (server === "github.com" && !hasFailed.has(path) && chance(0.15))
        return hasFailed.add(path) && inject("log host", { status: 503 });
      if (server !== "api.github.com") return;
      if (isWrite && chance(0.03)) return inject("502 after the write", { status: 502, afterWrite: true });
      if (chance(0.005)) return inject("500", { status: 500 });
      if (chance(0.005)) return inject("429", { status: 429, headers: { "retry-after": "90" } });
    };
    store.fault = ({ operation, key }) => {
      if (operation === "put" && key.startsWith("data/") && chance(0.02)) return inject("412", new ConflictError(key));
      if (chance(0.004)) return inject("store", Object.assign(new Error("Slow Down"), { afterWrite: chance(0.5) }));
    };

    const bugByIssue = new Map<number, number>();
    const edited = new Set<number>();
    const report = (bug: number) => {
      const log = providerCrash({ culprit: `flatten${bug}Rules`, version: `3.${below(70)}.0` });
      return chance(0.3) ? github.addAttachment("crash.log", log) : fenced(log);
    };
    // GitHub redelivers what was refused, and may deliver anything late or twice.
    const undelivered = [];
    const deliver = async (webhook) => {
      const isLate = chance(0.1) && inject("late", true);
      if (isLate || !ACCEPTED.includes(await github.deliver(webhook)) || (chance(0.1) && inject("twice", true)))
        undelivered.push(webhook);
    };
    const change = async (issue: number) => {
      if (chance(0.2)) {
        bugByIssue.delete(issue);
        return deliver(inject("gone", repo.deleteIssue(issue)));
      }
      bugByIssue.set(issue, below(BUGS));
      edited.add(issue);
      return deliver(inject("edit", repo.editIssue(issue, { body: report(bugByIssue.get(issue)) })));
    };

    for (let count = 1; count <= ISSUES; count++) {
      world.pass(1000 + below(MINUTE));
      bugByIssue.set(count, below(BUGS));
      await deliver(repo.openIssue({ body: report(bugByIssue.get(count)) }));
      const earlier = 1 + below(count);
      if (chance(0.1) && bugByIssue.has(earlier)) await change(earlier);
      if (count === ISSUES / 2) await deliver(inject("backfill", installed));
      if (chance(0.2) && undelivered.length > 0) await deliver(undelivered.splice(below(undelivered.length), 1)[0]);
      // By the count, since five chances in 500 can all be missed.
      if (count % 100 === 75) {
        const keys = (await store.keys("data/")).filter((key) => key.includes("/index/"));
        for (const key of keys) await store.inner.put(key, inject("damaged index", Buffer.from("garbage")));
      }
      if (chance(0.05)) inject(`killed: ${await drainUntilKilled(world, below(60))}`, null);
      else if (chance(0.3)) await world.host.drain();
    }
    while (undelivered.length > 0) await deliver(undelivered.pop());
    await world.settle();
    [github.fault, store.fault] = [null, null];
    // A job of many requests, such as a page of an import, can be unlucky six times. An operator runs it again.
    await world.host.reviveDeadLetters();
    world.pass(MINUTE);
    await world.settle();

    const headlines = expectedHeadlines(bugByIssue, edited, (issue) => world.headline(issue));
    const expected = [...headlines].map(([issue, headline]) => ({
      issue,
      headline,
      labels: headline.startsWith("**Same") ? ["crash", "known-bug", "v3.x"] : ["crash", "v3.x"],
    }));
    expect(
      expected.map(({ issue }) => ({ issue, headline: world.headline(issue), labels: world.labels(issue) })),
    ).toEqual(expected);
    await world.expectWhole();
    expect([...injected]).toEqual(
      expect.arrayContaining([
        "log host",
        "502 after the write",
        "429",
        "412",
        "store",
        "late",
        "twice",
        "gone",
        "edit",
        "damaged index",
        "killed: true",
      ]),
    );
  },
  480_000,
);
