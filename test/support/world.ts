// The whole bot against the fake GitHub: signed webhooks in, GitHub's resulting state out.
import { afterEach, expect } from "@jest/globals";
import { toIndexEntry } from "../../src/catalog/bugs/index-entry.ts";
import { Database } from "../../src/catalog/database.ts";
import { createLog } from "../../src/jobs/log.ts";
import { TRIAGE_MARKER } from "../../src/triage/own-comments.ts";
import { FakeGitHub } from "./fake-github.ts";
import { FaultyStore } from "./faulty-store.ts";
import { createServeHost } from "./serve-host.ts";

export const HOSTS = ["serve", "lambda"];
/** What each of them answers to a webhook that it has saved. */
export const ACCEPTED = [200, 202];
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const cleanUps: (() => Promise<void>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});

async function importNothing(store, repo) {
  const database = new Database(store, () => {});
  const entry = await database.findOrAdd(repo.reference, repo.installationId);
  await database.updateEntry(entry, { imported: true });
}

export async function createWorld({
  host: hostName = "serve",
  repository = "example/terraform-provider-aws",
  installed = true,
  /** Whether the store starts with the finished import of an empty tracker. */
  imported = installed,
  settings = null,
  workers = 4,
  env = {},
  direct = false,
} = {}) {
  let time = Date.parse("2025-03-01T12:00:00Z");
  const now = () => time;
  const github = new FakeGitHub({ now });
  const unmount = github.intercept({ direct });
  const repo = github.addRepository(repository, { installed });
  if (settings !== null) repo.setFile(".github/inquest.yml", settings);
  const store = new FaultyStore();
  if (imported) await importNothing(store.inner, repo);
  const logLines: string[] = [];
  const log = createLog({ LOG_LEVEL: "debug" }, { write: (line) => logLines.push(line) });
  const credentials = { appId: github.app.id, privateKey: github.app.privateKey, secret: github.app.webhookSecret };
  const createHost = hostName === "serve" ? createServeHost : (await import("./lambda-host.ts")).createLambdaHost;
  const host = await createHost({ store, credentials, now, log, workers, env });
  github.receiver = (signed) => host.deliver(signed);
  const close = async () => {
    await host.stop();
    unmount();
  };
  cleanUps.push(close);

  const world = {
    github,
    repo,
    store,
    host,
    logLines,
    now,
    /** For a test that makes several worlds. Every world is closed after its test. */
    close,

    pass(ms: number) {
      time += ms;
    },

    /** Delivers a webhook, and runs what is due at once. Time moves on a second, as GitHub's clock counts. */
    async send(webhook) {
      expect(ACCEPTED).toContain(await github.deliver(webhook));
      await host.drain();
      world.pass(1000);
      return webhook;
    },

    /** Runs every job, letting time pass for those that wait, up to `ms` of it. */
    async settle(ms = 48 * HOUR) {
      const end = time + ms;
      await host.drain();
      for (let due = host.nextDueAt(); due !== null && due <= end; due = host.nextDueAt()) {
        time = Math.max(due, time + 1);
        await host.drain();
      }
    },

    /** Lets time pass, and then runs what the hourly schedule starts. */
    async tickAfter(ms: number) {
      world.pass(ms);
      await host.tick();
      await world.settle(HOUR);
    },

    async open(body: string | null, options = {}): Promise<number> {
      return (await world.send(repo.openIssue({ body, ...options }))).number;
    },

    /** Comments as the maintainer, unless another author is given. Returns the comment. */
    async say(issue: number, body: string, author = "maintainer") {
      return repo.comment((await world.send(repo.addComment(issue, body, { author }))).commentId);
    },

    triageComments(issue: number, inRepo = repo) {
      return inRepo.botComments(issue).filter(({ body }) => body.endsWith(TRIAGE_MARKER));
    },

    /** The text of the issue's one triage comment, or null if it has none. */
    comment(issue: number, inRepo = repo): string | null {
      const comments = world.triageComments(issue, inRepo);
      expect(comments.length).toBeLessThanOrEqual(1);
      return comments[0]?.body ?? null;
    },

    headline: (issue: number, inRepo = repo) => world.comment(issue, inRepo)?.split("\n")[0] ?? null,
    labels: (issue: number) => repo.issue(issue).labels.toSorted(),
    replies: (issue: number) =>
      repo.botComments(issue).flatMap(({ body }) => (body.endsWith(TRIAGE_MARKER) ? [] : body)),
    downloads: () => github.requests.filter(({ host, path }) => host !== "api.github.com" || path.startsWith("/gists")),
    logs: () => logLines.map((line) => JSON.parse(line)),

    /** The database as a new process would find it. */
    async database() {
      const database = new Database(store.inner, (error) => {
        throw error;
      });
      const entry = await database.findById(repo.id);
      return { database, entry, catalog: entry && database.catalog(entry) };
    },

    async record(issue: number) {
      return (await (await world.database()).catalog.records.load(issue)).record;
    },

    /** Every record can be read, the index says what the records say, and no job was given up on. */
    async expectWhole() {
      const { catalog } = await world.database();
      const view = await catalog.index.view();
      let recorded = 0;
      const damage = [];
      for await (const record of catalog.records.all((error) => damage.push(error))) {
        expect(view.summary(record.number)).toEqual(toIndexEntry(record).content?.summary ?? null);
        if (record.issue) recorded += 1;
      }
      expect({ damage, indexed: view.size, dead: await host.deadLetters() }).toEqual({
        damage: [],
        indexed: recorded,
        dead: [],
      });
    },
  };
  return world;
}
