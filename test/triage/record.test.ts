import { expect, test } from "@jest/globals";
import { memoryCatalog } from "../../src/catalog/catalog.ts";
import { readHost } from "../../src/config/host.ts";
import { collectEvidence } from "../../src/evidence/evidence.ts";
import { historyOptions } from "../../src/history/import-threads.ts";
import { RecordedTracker } from "../../src/tracker/file/recorded.ts";
import { forgetIssue } from "../../src/triage/record/forget.ts";
import { recordReading } from "../../src/triage/triage.ts";
import { providerCrash } from "../support/crashes.ts";

const at = (hour: number) => new Date(Date.UTC(2025, 0, 1, hour)).toISOString();
const author = { login: "reporter", isBot: false };
const issue = (title: string, hour: number) => ({
  ...{ number: 1, title, body: "", author, createdAt: at(0), updatedAt: at(hour), state: "open", stateReason: null },
  ...{ closedAt: null, locked: false, labels: [], milestone: null, commentCount: 0, duplicateOf: null },
});
const crashComment = {
  id: 5,
  issue: 1,
  body: providerCrash(),
  author,
  association: "NONE",
  createdAt: at(1),
  updatedAt: at(1),
};

function recorder() {
  const catalog = memoryCatalog();
  const context = {
    tracker: new RecordedTracker({ id: null, owner: "example", name: "widget" }),
    catalog,
    host: readHost({}),
    now: Date.now,
  };
  const record = async (reading, from?) => {
    const whole = { issue: null, comments: [], complete: true, ...reading };
    return (await recordReading(context, from ?? (await catalog.records.load(1)), whole, historyOptions(false))).record;
  };
  return { catalog, record };
}

test("an older reading never replaces a newer one, even one that was written while it was being made", async () => {
  const { catalog, record } = recorder();
  const before = await catalog.records.load(1);
  await record({ issue: issue("new", 2), readAt: at(2) });
  expect((await record({ issue: issue("old", 1), readAt: at(3) }, before)).issue.title).toBe("new");
});

test("a page of comments from before a deletion does not bring the comment back", async () => {
  const { record } = recorder();
  await record({ issue: issue("one", 1), comments: [crashComment], readAt: at(1) });
  await record({ issue: issue("one", 1), readAt: at(3) });
  expect(collectEvidence(await record({ comments: [crashComment], complete: false, readAt: at(2) })).crashes).toEqual(
    [],
  );
});

test("a reading of the issue alone keeps what its comments showed", async () => {
  const { record } = recorder();
  await record({ issue: issue("one", 1), comments: [crashComment], readAt: at(1) });
  expect(
    collectEvidence(await record({ issue: issue("two", 2), complete: false, readAt: at(2) })).crashes,
  ).toHaveLength(1);
});

test("an old export does not bring back a deleted issue", async () => {
  const { catalog, record } = recorder();
  await record({ issue: issue("one", 1), readAt: at(1) });
  await forgetIssue(catalog, 1, at(5));
  expect((await record({ issue: issue("one", 2), readAt: at(2) })).issue).toBeNull();
});

test("reading the same again writes nothing", async () => {
  const { record } = recorder();
  const first = await record({ issue: issue("one", 1), comments: [crashComment], readAt: at(1) });
  expect(await record({ issue: issue("one", 1), comments: [crashComment], readAt: at(9) })).toEqual(first);
});
