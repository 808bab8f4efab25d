import { expect, test } from "@jest/globals";
import { renderHtml } from "../../src/report/html.ts";
import { crash, type Draft, fault, fixedIn, loadOverview, refusal } from "./tracker.ts";

const load = (drafts: Draft[]) => loadOverview(drafts, "terraform-provider-aws");
const marked = (body: string): Draft => ({ body, comments: [{ body: "Duplicate of #1", by: "maintainer" }] });
const [FAULT, REFUSAL] = [{ body: fault("5.1.0") }, { body: refusal("5.1.0") }];

test("an error is a bug, with its reports, versions and fix", async () => {
  const overview = await load([{ ...FAULT, ...fixedIn("5.3.0") }, { body: fault("5.2.0") }]);
  expect(overview.bugs).toMatchObject([
    {
      ...{ kind: "error", language: null, resourceType: "aws_s3_bucket", culprit: "", stack: [] },
      ...{ canonical: 1, known: 1, knownBy: "error", status: "fixed", fixedIn: "5.3.0" },
      message: expect.stringContaining("inconsistent result"),
      versions: ["5.1.0", "5.2.0"],
    },
  ]);
  expect(renderHtml(overview)).toContain("<title>Crashes and errors in");
});

test.each<[string, Draft[], number | null, string | null]>([
  ["a crash", [{ body: crash("load", "1.5.7") }], 1, "signature"],
  [
    "crashes that a maintainer joined",
    [{ body: crash("load", "1.5.7") }, marked(crash("save", "1.5.7"))],
    1,
    "verdict",
  ],
  ["a refusal", [REFUSAL, REFUSAL], null, null],
  ["a refusal that had a fix", [{ ...REFUSAL, ...fixedIn("5.3.0") }], 1, "error"],
])("says how %s is known", async (_, drafts, known, knownBy) => {
  expect((await load(drafts)).bugs).toMatchObject([{ canonical: 1, known, knownBy }]);
});

test.each([fault, refusal])("an error after its fix is no regression, and is not closable", async (report) => {
  const { bugs, closable } = await load([{ body: report("5.1.0"), ...fixedIn("5.3.0") }, { body: report("5.3.1") }]);
  expect(bugs).toMatchObject([{ status: "closed", isUnresolved: true, issues: [{}, { isRegression: false }] }]);
  expect(closable).toEqual([]);
});

test.each<[string, Draft[], string | null]>([
  ["an error that blames the project", [FAULT, FAULT], "Same error as #1, which is still open."],
  ["a mere refusal", [REFUSAL, REFUSAL], null],
  ["a refusal whose first issue was closed with no fix", [{ ...REFUSAL, state: "closed" }, REFUSAL, REFUSAL], null],
  [
    "a refusal that a maintainer marked",
    [REFUSAL, marked(REFUSAL.body), REFUSAL],
    "Same error as #1, which is still open.",
  ],
  [
    "a refusal that had a fix",
    [{ ...REFUSAL, ...fixedIn("5.3.0") }, REFUSAL],
    "Probably the same error as #1, fixed in AWS provider v5.3.0. They are running v5.1.0.",
  ],
])("offers for closing, or not, %s", async (_, drafts, reason) => {
  expect((await load(drafts)).closable).toMatchObject(reason ? [{ number: 2, reason }] : []);
});

test("a bug with an error and a crash is listed by its crash", async () => {
  expect((await load([FAULT, marked(crash("load", "1.5.7"))])).bugs).toMatchObject([
    { canonical: 1, kind: "crash", language: "go", culprit: "configs.load" },
  ]);
});
