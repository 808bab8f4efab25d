import { afterEach, describe, expect, test } from "@jest/globals";
import nock from "nock";
import { zipOf } from "../support/archives.ts";
import { providerCrash } from "../support/crashes.ts";
import { createWorld, HOUR } from "../support/world.ts";

const FOUND = "`ec2.readBlockDevices`";
const crashLog = ({ github }) => github.addAttachment("crash.log", providerCrash());
const chatter = ({ github }, count) =>
  Array.from({ length: count }, () => github.addAttachment("a.log", "hi")).join(" ");
const downloads = (world) => world.downloads().filter(({ host }) => host === "github.com").length;

describe("downloads", () => {
  async function postAndDelete(world, issue, author) {
    for (let round = 0; round < 7; round++) {
      const { id } = await world.say(issue, chatter(world, 2), author);
      await world.send(world.repo.deleteComment(id, author));
    }
  }

  test.each([
    ["stranger", 2],
    ["reporter", 5],
    ["maintainer", 7],
  ])("a %s who posts and deletes links gets %i rounds, and what is gone is never fetched", async (author, rounds) => {
    const world = await createWorld({ direct: true });
    await postAndDelete(world, await world.open("Log to follow."), author);
    await world.settle();
    expect(downloads(world)).toBe(2 * rounds);
  });

  test("strangers' links wait and are fetched together, and the author's do not wait for them", async () => {
    const world = await createWorld({ direct: true });
    const issue = await world.open("Log to follow.");
    for (const stranger of ["a", "b", "c", "d", "e"]) await world.say(issue, chatter(world, 1), stranger);
    await world.say(issue, crashLog(world), "reporter");
    expect([world.headline(issue), downloads(world)]).toEqual([expect.stringContaining(FOUND), 3]);
    await world.settle(2 * HOUR);
    const laterRounds = (await world.record(issue)).bot.downloadTimes.filter((time) => time > "2025-03-01T13");
    expect([downloads(world), laterRounds.length]).toEqual([6, 1]);
  });

  test.each([
    ["links", { INQUEST_MAX_LINKS: "5" }],
    ["files", { INQUEST_MAX_FILES: "2" }],
    ["time", {}],
  ])("a stranger cannot use up the author's %s", async (_, env) => {
    const world = await createWorld({ direct: true, env });
    const issue = await world.open("Log to follow.");
    world.repo.addComment(issue, chatter(world, 5), { author: "stranger" });
    world.github.fault = ({ path }) => void (path.endsWith("/a.log") && world.pass(60_000));
    await world.say(issue, crashLog(world), "reporter");
    expect(world.headline(issue)).toContain(FOUND);
  });
});

describe("a document", () => {
  const docx = zipOf({ "[Content_Types].xml": "<Types/>", "word/document.xml": `<w:t>${providerCrash()}</w:t>` });
  const rtf = `{\\rtf1\\ansi ${providerCrash()}}`;
  const html = `<pre>${providerCrash()}</pre>`;

  test.each([
    ["crash.docx", docx, "URL"],
    ["CrashLog.pdf", "%PDF-1.7", "URL"],
    ["Terminal Saved Output.rtf", rtf, "URL"],
    ["run.html", html, "### Debug Output\n\n[run.html](URL)"],
    ["run.pdf", "%PDF-1.7", "It died. Here is the log: [run.pdf](URL)"],
    ["run.docx", docx, "It died, see [the stack trace](URL)."],
    ["renamed.zip", docx, "URL"],
    ["renamed.txt", rtf, "URL"],
    ["files.zip", zipOf({ "crash.html": html }), "URL"],
  ])("%s, offered as a log, gets a request for plain text", async (name, content, body) => {
    const world = await createWorld({ direct: true });
    const comment = world.comment(await world.open(body.replace("URL", world.github.addAttachment(name, content))));
    expect(comment).toMatch(/Could not read .*as plain text/);
    expect(comment).not.toMatch(/panic|w:t/);
  });

  test.each([
    ["design.pdf", "%PDF-1.7", "Please rotate the logs daily, as in [design.pdf](URL)"],
    ["mockup.html", html, "### Debug Output\n\nNone\n\n### References\n\nURL"],
    ["designs.zip", zipOf({ "a.pdf": "%PDF-1.7", "b.docx": docx, "index.html": html }), "URL"],
  ])("%s, which is no log, gets no comment", async (name, content, body) => {
    const world = await createWorld({ direct: true });
    expect(world.comment(await world.open(body.replace("URL", world.github.addAttachment(name, content))))).toBeNull();
  });
});

describe("on GitHub Enterprise", () => {
  const SERVER = "https://git.example.com";
  const env = { GHE_HOST: "git.example.com", INQUEST_GIST_TOKEN: "public", INQUEST_GHE_GIST_TOKEN: "own" };
  const anonymous = (origin) => nock(origin, { badheaders: ["authorization"] });
  afterEach(() => nock.cleanAll());

  test.each([`${SERVER}/gist/octo/4242`, "https://gist.git.example.com/octo/4242"])("%s is read", async (url) => {
    const world = await createWorld({ env });
    const files = { "crash.log": { truncated: true, raw_url: "https://raw.git.example.com/gist/4242/crash.log" } };
    nock(SERVER).get("/api/v3/gists/4242").matchHeader("authorization", "Bearer own").reply(200, { files });
    anonymous("https://raw.git.example.com").get("/gist/4242/crash.log").reply(200, providerCrash());
    expect([world.headline(await world.open(url)), world.downloads()]).toEqual([expect.stringContaining(FOUND), []]);
  });

  test.each([
    ["/user-attachments/files/7/crash.log", "/user-attachments/files/7/crash.log"],
    ["/octo/infra/files/7/crash.log", "/octo/infra/files/7/crash.log"],
    ["/octo/infra/blob/main/crash.log?token=abc", "/octo/infra/raw/main/crash.log"],
    ["/gist/octo/4242/raw/crash.log", "/gist/octo/4242/raw/crash.log"],
  ])("%s is read with no token", async (linked, fetched) => {
    const world = await createWorld({ env });
    anonymous(SERVER).get(fetched).reply(302, "", { location: "https://media.git.example.com/7" });
    anonymous("https://media.git.example.com").get("/7").reply(200, providerCrash());
    expect(world.headline(await world.open(SERVER + linked))).toContain(FOUND);
  });

  test("a private log is asked for as pasted text, and github.com hears nothing of it", async () => {
    const world = await createWorld({ env });
    nock(SERVER).get("/api/v3/gists/4242").reply(401);
    anonymous(SERVER).get("/octo/infra/files/7/crash.log").reply(302, "", { location: "/login?return_to=x" });
    const issue = await world.open(`${SERVER}/gist/4242 ${SERVER}/octo/infra/files/7/crash.log`);
    expect([world.comment(issue).match(/please paste the log/g).length, world.downloads()]).toEqual([2, []]);
  });

  test("github.com gets only its own token", async () => {
    const world = await createWorld({ env });
    await world.open(world.github.addGist({ "crash.log": providerCrash() }));
    expect(world.downloads().flatMap(({ authorization }) => authorization ?? [])).toEqual(["Bearer public"]);
  });
});
