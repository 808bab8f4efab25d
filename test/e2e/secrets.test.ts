import { expect, test } from "@jest/globals";
import { renderHtml } from "../../src/report/html.ts";
import { buildOverview } from "../../src/report/overview.ts";
import { fenced, providerCrash } from "../support/crashes.ts";
import { CREDENTIALS, PRINTED_FORMS, random, uuid } from "../support/credentials.ts";
import { createWorld } from "../support/world.ts";

const WARNING = "A credential seems to be exposed";

async function reportPage(world: Awaited<ReturnType<typeof createWorld>>): Promise<string> {
  const { catalog } = await world.database();
  const options = { repository: { owner: "example", name: "app" }, webUrl: "https://github.com", now: world.now() };
  return renderHtml(await buildOverview(catalog, { ...options, onDamage: (error) => expect(error).toBeNull() }));
}

test("a credential in a panic's message reaches neither the comment, the store, the report nor the log", async () => {
  const world = await createWorld();
  const unlisted = [null, "rejected VALUE", random(40, "unlisted")];
  const forms = [...CREDENTIALS, unlisted];
  const comments = [];
  for (const [index, [kind, template, value]] of forms.entries()) {
    const crash = providerCrash({ culprit: `read${index}`, message: template.replace("VALUE", () => value) });
    const comment = world.comment(await world.open(fenced(crash)));
    expect([template, comment.includes("[redacted]"), comment.includes(WARNING)]).toEqual([template, true, !!kind]);
    comments.push(comment);
  }

  const report = await reportPage(world);
  expect(report).toContain("[redacted]");
  const everything = [...comments, await world.store.dump(), report, ...world.logLines].join("\n");
  // A message may be cut short or escaped, so a part of a value counts as a leak.
  const leaked = forms.filter(([, , value]) =>
    [value.slice(2, 14), value.slice(-9)].some((part) => everything.includes(part)),
  );
  expect(leaked).toEqual([]);
}, 60_000);

test("private text in a message and a title is in no comment, stored file or report page", async () => {
  const world = await createWorld();
  const messages = [
    ...PRINTED_FORMS.map((form) => form.replace("VALUE", "quince walrus 42")),
    `rejected HR${"KU"}-${uuid()}`,
    "no account for ottoline@example.com",
    String.raw`open \\wsl.localhost\Ubuntu\home\ottoline\app.cfg`,
    "open /Volumes/Data/Users/ottoline/app.cfg",
    "open C%3A%5CUsers%5Cottoline%5Capp.cfg",
    "open file:///c%3A/Users/ottoline/app.js",
  ];
  const comments = [];
  for (const [index, message] of messages.entries()) {
    const body = fenced(providerCrash({ culprit: `read${index}`, message }));
    // The second report of a crash is answered, and the answer quotes it.
    await world.open(body, { title: message });
    comments.push(world.comment(await world.open(body, { title: message })));
  }

  expect(comments).not.toContain(null);
  const places = { comments: comments.join("\n"), store: await world.store.dump(), report: await reportPage(world) };
  for (const [place, text] of Object.entries(places)) {
    const leaked = ["quince", "walrus", "ottoline", uuid().slice(-12)].filter((part) => text.includes(part));
    expect([place, text.includes("[redacted]"), leaked]).toEqual([place, true, []]);
  }
}, 60_000);

test("ordinary output draws no warning, and so no comment", async () => {
  const world = await createWorld();
  const output = [
    "Refreshing state... [id=arn:aws:secretsmanager:us-east-1:123456789012:secret:example-x9Yz12]",
    'Www-Authenticate: Bearer authorization_uri="https://login.example.com/x", error="invalid_token"',
    'secret = "app-config-v2"',
    `"nextForwardToken":"f/${random(40)}"`,
    "postgres://postgres:postgres@localhost:5432/db",
  ];
  expect(world.comment(await world.open(fenced(output.join("\n"))))).toBeNull();
});
