import { describe, expect, jest, test } from "@jest/globals";
import { Octokit } from "@octokit/rest";
import { ProbotOctokit } from "probot";
import { connectWithToken } from "../../src/tracker/github/connect.ts";
import { GitHubTracker } from "../../src/tracker/github/tracker.ts";
import { issueJson } from "../support/github/json.ts";
import { setUp } from "./harness.ts";

const baseUrl = "https://api.github.com";
const paths = (github) =>
  github.requests.map(({ method, path }) => `${method} ${path.replace("/repos/example/widget", "")}`);

describe("reading", () => {
  test("an issue costs one request", async () => {
    const { github, repo, tracker, wait } = await setUp();
    repo.openIssue({ title: "Crash", labels: ["bug"] });
    wait(60);
    repo.closeIssue(1, { milestone: "v1.2.0" });
    expect(await tracker.issue(1)).toEqual({
      number: 1,
      association: "NONE",
      closedBy: "maintainer",
      title: "Crash",
      body: "",
      author: { login: "reporter", isBot: false },
      createdAt: "2024-01-01T00:00:00.000Z",
      updatedAt: "2024-01-01T00:01:00.000Z",
      state: "closed",
      stateReason: "completed",
      closedAt: "2024-01-01T00:01:00.000Z",
      locked: false,
      labels: ["bug"],
      milestone: "v1.2.0",
      commentCount: 0,
      duplicateOf: null,
    });
    expect(github.requests).toHaveLength(1);
    expect(tracker.quota()).toEqual({ remaining: 4998, limit: 5000, resetsAt: "2024-01-01T01:00:00.000Z" });
  });

  test("a sparse answer is accepted, and a senseless one is an error", async () => {
    const { github, tracker } = await setUp();
    const sparse = {
      number: 1,
      title: "t",
      user: null,
      labels: ["a", { name: "b" }],
      created_at: "2024-01-01T02:00:00+02:00",
    };
    github.fault = () => Response.json(sparse);
    expect(await tracker.issue(1)).toMatchObject({
      author: { login: "ghost" },
      labels: ["a", "b"],
      updatedAt: "2024-01-01T00:00:00.000Z",
    });
    github.fault = () => new Response("<html>");
    await expect(tracker.issue(1)).rejects.toThrow("makes no sense");
  });

  test("a pull request and a deleted or transferred issue are null", async () => {
    const { github, repo, tracker } = await setUp();
    repo.transferIssue(repo.openIssue().number, github.addRepository("example/other"));
    repo.deleteIssue(repo.openIssue().number);
    repo.openPullRequest();
    expect([await tracker.issue(1), await tracker.issue(2), await tracker.issue(3)]).toEqual([null, null, null]);
    await expect(tracker.createComment(1, "text")).rejects.toMatchObject({ why: "gone" });
    expect(github.webhooks.filter(({ name }) => name === "issue_comment")).toEqual([]);
  });

  test("a renamed repository keeps working, for writes too", async () => {
    const { repo, tracker } = await setUp();
    repo.openIssue();
    repo.rename("gadget");
    await tracker.createComment(1, "text");
    expect(repo.botComments(1)).toHaveLength(1);
    expect((await tracker.issue(1)).commentCount).toBe(1);
    expect(tracker.repository).toEqual({ id: repo.id, owner: "example", name: "gadget" });
  });

  test("comments and label events are read through all their pages", async () => {
    const { repo, tracker } = await setUp();
    repo.openIssue();
    const ids = Array.from({ length: 205 }, () => repo.addComment(1, "Me too").commentId);
    await tracker.addLabels(1, ["crash"]);
    repo.removeLabel(1, "crash");
    repo.closeIssue(1);
    expect((await tracker.comments(1)).map(({ id }) => id)).toEqual(ids);
    expect(await tracker.labelEvents(1)).toEqual([
      { label: "crash", action: "added", actor: { login: "inquest[bot]", isBot: true } },
      { label: "crash", action: "removed", actor: { login: "maintainer", isBot: false } },
    ]);
  });

  test("a next page on another host is not fetched", async () => {
    const { github, tracker } = await setUp();
    github.fault = () => Response.json([], { headers: { link: '<https://gist.github.com/next>; rel="next"' } });
    await expect(tracker.comments(1)).rejects.toThrow("not on its API's host");
    expect(github.requests).toHaveLength(1);
  });

  test("labels are listed once, and a long list is not read to its end", async () => {
    const { github, repo, tracker } = await setUp();
    for (let index = 0; index < 350; index++) repo.labels.add(`service/s${index}`);
    const answers = [];
    for (const name of ["Service/S1", "service/s2", "service/s349", "none", "none"])
      answers.push(await tracker.hasLabel(name));
    expect(answers).toEqual([true, true, true, false, false]);
    expect(github.requests).toHaveLength(3);
  });

  test.each([
    ["read", undefined, false],
    ["triage", undefined, true],
    ["admin", undefined, true],
    ["triage", "gardener", true],
    ["read", "auditor", false],
  ])("the role %s, named %s, is a maintainer's: %s", async (role, name, expected) => {
    const { repo, tracker } = await setUp();
    repo.setRole("helper", role, name);
    repo.addComment(repo.openIssue().number, "/triage", {
      author: "helper",
      association: expected ? "NONE" : "MEMBER",
    });
    expect(await tracker.isMaintainer((await tracker.comments(1))[0])).toBe(expected);
  });

  test("a token that may not ask for roles tries once, and goes by the association", async () => {
    const { github, tracker } = await setUp();
    github.fault = () => ({ status: 403 });
    const ask = (login, association) => tracker.isMaintainer({ author: { login }, association });
    expect([await ask("a", "MEMBER"), await ask("b", "NONE"), github.requests.length]).toEqual([true, false, 1]);
  });

  test("a repository is public only while GitHub says so", async () => {
    const { github, repo, tracker } = await setUp();
    const answers = [];
    for (const visibility of ["public", "private", "internal"]) {
      repo.visibility = visibility;
      answers.push(await tracker.isPublic(repo));
    }
    answers.push(await tracker.isPublic(github.addRepository("elsewhere/secret", { isPrivate: true })));
    for (const fault of [{ status: 403 }, Response.json({ private: false, visibility: "internal" })]) {
      github.fault = () => fault;
      answers.push(await tracker.isPublic(repo));
    }
    expect([answers, github.requests.length]).toEqual([[true, false, false, false, false, false], 6]);
  });

  test("files are read by ref, over 1 MB, and from the owner's repository", async () => {
    const { github, repo, tracker } = await setUp();
    const long = "é\n".repeat(500_000);
    repo.setFile("CHANGELOG.md", long, "release/1.9");
    expect(await tracker.readFile("CHANGELOG.md", "release/1.9")).toBe(long);
    expect(await tracker.readFile("CHANGELOG.md")).toBeNull();
    expect(await tracker.readOwnerFile(".github/inquest.yml")).toBeNull();
    github.addRepository("example/.github").setFile(".github/inquest.yml", "comment: never");
    expect(await tracker.readOwnerFile(".github/inquest.yml")).toBe("comment: never");
  });

  test("a file in UTF-16 is decoded", async () => {
    const { github, tracker } = await setUp();
    github.fault = () => new Response(Buffer.from("\ufeffcomment: never", "utf16le"));
    expect(await tracker.readFile(".github/inquest.yml")).toBe("comment: never");
  });

  test("a file that comes as JSON is unwrapped, through its blob if it is large", async () => {
    const { github, tracker } = await setUp();
    const wrapped = { encoding: "base64", content: `${Buffer.from("héllo").toString("base64")}\n` };
    github.fault = ({ path }) =>
      Response.json(path.endsWith("large") ? { encoding: "none", content: "", sha: "abc" } : wrapped);
    expect([await tracker.readFile("small"), await tracker.readFile("large")]).toEqual(["héllo", "héllo"]);
    expect(paths(github).at(-1)).toBe("GET /git/blobs/abc");
  });

  test("releases come newest first, without drafts", async () => {
    const { repo, tracker } = await setUp();
    repo.publishRelease("v1.1.0", { publishedAt: "2023-06-01T00:00:00Z" });
    repo.publishRelease("v1.0.0", { publishedAt: "2023-01-01T00:00:00Z" });
    repo.releases.push({ id: 1, tag: "v2.0.0", notes: "", publishedAt: null });
    expect((await tracker.releases()).map(({ tag }) => tag)).toEqual(["v1.1.0", "v1.0.0"]);
  });

  test("issues are counted by search, else by the newest number", async () => {
    const { github, repo, tracker } = await setUp();
    repo.openIssue();
    repo.openPullRequest();
    expect(await tracker.estimateIssueCount()).toBe(1);
    github.fault = ({ path }) => (path.startsWith("/search") ? { status: 429 } : undefined);
    expect(await tracker.estimateIssueCount()).toBe(2);
  });
});

describe("closing pull requests", () => {
  const numbers = async (tracker) => (await tracker.closingPullRequests(1)).map(({ number }) => number);

  test("the fix and its backport count; mentions and unmerged ones do not", async () => {
    const { github, repo, tracker } = await setUp();
    repo.openIssue();
    repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
    const backport = repo.openPullRequest({ closes: [1], body: "> Fixes: https://github.com/example/widget/issues/1" });
    repo.mergePullRequest(backport.number, { isBackport: true });
    repo.mergePullRequest(
      repo.openPullRequest({ closes: [1], body: "Relates #1, fixes #12, fixes other/repo#1" }).number,
    );
    repo.openPullRequest({ closes: [1] });
    expect(await numbers(tracker)).toEqual([2, 3]);
    expect(github.requests).toHaveLength(1);
  });

  test("one from before a reopening does not count", async () => {
    const { repo, tracker, wait } = await setUp();
    repo.openIssue();
    repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
    repo.reopenIssue(1);
    expect(await numbers(tracker)).toEqual([]);
    wait();
    repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
    expect(await numbers(tracker)).toEqual([3]);
  });

  test("one is found through the closing commit", async () => {
    const { repo, tracker } = await setUp();
    repo.openIssue();
    repo.mergePullRequest(repo.openPullRequest().number);
    repo.closeIssue(1, { commit: repo.issue(2).pull.commit });
    expect(await numbers(tracker)).toEqual([2]);
  });

  test("GraphQL is asked when the timeline shows none, and its errors are failures unless they would last", async () => {
    const { github, repo, tracker } = await setUp();
    repo.openIssue();
    repo.mergePullRequest(repo.openPullRequest({ closes: [1] }).number);
    repo.issue(1).events = repo.issue(1).events.filter(({ source }) => !source);
    expect(await numbers(tracker)).toEqual([2]);
    const failWith = (error) => {
      const answer = { data: { repository: { issue: null } }, errors: [error] };
      github.fault = ({ path }) => (path === "/graphql" ? Response.json(answer) : undefined);
      return numbers(tracker);
    };
    await expect(failWith({ message: "Something went wrong" })).rejects.toMatchObject({ name: "GitHubError" });
    expect(await failWith({ extensions: { code: "undefinedField" } })).toEqual([]);
  });

  test("the merge commit is read from the events where the pull request cannot be", async () => {
    const { github, repo, tracker } = await setUp();
    repo.mergePullRequest(repo.openPullRequest().number);
    github.fault = ({ path }) => (path.endsWith("/pulls/1") ? { status: 403 } : undefined);
    expect(await tracker.mergeCommit(1)).toBe(repo.issue(1).pull.commit);
  });

  test("one linked by hand needs GraphQL, and is left out without it", async () => {
    const { github, repo, tracker } = await setUp();
    repo.openIssue();
    repo.mergePullRequest(repo.openPullRequest({ closes: [1], byHand: true }).number);
    expect(await numbers(tracker)).toEqual([2]);
    github.fault = ({ path }) => (path === "/graphql" ? { status: 404 } : undefined);
    expect([await numbers(tracker), await numbers(tracker)]).toEqual([[], []]);
    expect(paths(github).filter((path) => path === "POST /graphql")).toHaveLength(2);
  });
});

describe("closed as a duplicate", () => {
  const stripCloser =
    (repo) =>
    ({ path }) =>
      path.endsWith("/issues/1")
        ? Response.json({ ...issueJson(repo, repo.issue(1)), closed_by: undefined })
        : undefined;

  test.each([
    ["its author", "reporter", "reporter", null, null],
    ["a stranger", "reporter", "bystander", null, 7],
    ["a bot", "reporter", "stale[bot]", null, null],
    ["a maintainer", "reporter", "maintainer", 7, 7],
    ["its author, a maintainer", "maintainer", "maintainer", 7, 7],
    ["its author, a private member", "hidden", "hidden", 7, null],
  ])("by %s", async (_name, author, by, expected, withoutRoles) => {
    const { github, repo, tracker } = await setUp();
    repo.setRole("hidden", "triage");
    repo.privateMembers.add("hidden");
    repo.closeIssue(repo.openIssue({ author }).number, { duplicateOf: 7, by });
    expect((await tracker.issue(1)).duplicateOf).toBe(expected);
    expect((await tracker.issuePage({ since: null, cursor: null })).items[0].duplicateOf).toBe(expected);
    const outsider = await connectWithToken(repo, { token: github.addToken("outsider"), baseUrl });
    expect((await outsider.issue(1)).duplicateOf).toBe(withoutRoles);
    github.fault = stripCloser(repo);
    expect((await tracker.issue(1)).duplicateOf).toBe(expected);
  });

  test("by a collaborator who has no role any more", async () => {
    const { repo, tracker } = await setUp();
    repo.addComment(repo.openIssue().number, "Thanks", { author: "former", association: "COLLABORATOR" });
    repo.closeIssue(1, { duplicateOf: 7, by: "former" });
    expect((await tracker.issue(1)).duplicateOf).toBe(7);
  });
});

describe("writing", () => {
  test("comments, labels and reactions reach the issue, and removing twice is no error", async () => {
    const { repo, tracker } = await setUp();
    repo.openIssue();
    const id = await tracker.createComment(1, "first");
    await tracker.updateComment(id, "second {x}");
    await tracker.react(id, "+1");
    expect(repo.comment(id)).toMatchObject({ body: "second {x}", reactions: [{ content: "+1" }] });
    await tracker.addLabels(1, ["provider/aws", "kind:crash #1"]);
    for (const _ of [1, 2]) {
      await tracker.removeLabel(1, "kind:crash #1");
      await tracker.deleteComment(id);
    }
    expect(repo.issue(1)).toMatchObject({ labels: ["provider/aws"], comments: [] });
  });

  test.each([
    ["the project's", {}],
    ["Probot's own", { Octokit: ProbotOctokit }],
  ])("a 502 after the write does not post twice with %s Octokit", async (_name, options) => {
    const { github, repo, tracker } = await setUp(options);
    repo.openIssue();
    github.fault = () => ({ status: 502, afterWrite: true });
    const error = await tracker.createComment(1, "a private line").catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "GitHubError", status: 502 });
    expect(JSON.stringify(error)).not.toContain("private line");
    expect(repo.botComments(1)).toHaveLength(1);
  });

  test.each([
    ["locked", (repo) => repo.lockIssue(1)],
    ["archived", (repo) => repo.archive()],
    ["gone", (repo) => repo.deleteIssue(1)],
  ])("%s is a refusal", async (why, change) => {
    const { repo, tracker } = await setUp();
    repo.openIssue();
    change(repo);
    await expect(tracker.createComment(1, "text")).rejects.toMatchObject({ name: "RefusedError", why });
  });

  test("no body reaches Probot's log, even at the debug level", async () => {
    const lines = [];
    const write = (...values) => lines.push(JSON.stringify(values));
    const log = { trace: write, debug: write, info: write, warn: write, error: write, child: () => log };
    const { repo, tracker } = await setUp({ log });
    await tracker.createComment(repo.openIssue().number, "a private line");
    expect(lines.join()).not.toMatch(/private line|ghs_/);
  });
});

describe("limits and faults", () => {
  const reset = String(Date.parse("2024-01-01T00:10:00Z") / 1000);
  test.each([
    [{ status: 429, headers: { "retry-after": "30" } }, 30_000],
    [{ status: 403, headers: { "retry-after": "Mon, 01 Jan 2024 00:02:00 GMT" } }, 120_000],
    [{ status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset } }, 601_000],
    [{ status: 403, message: "You have exceeded a secondary rate limit" }, 60_000],
    [{ status: 429, headers: { "x-ratelimit-remaining": "90", "x-ratelimit-reset": reset } }, 60_000],
  ])("%j asks for a wait of %d ms", async (fault, waitMs) => {
    const { github, tracker } = await setUp();
    github.fault = () => fault;
    await expect(tracker.issue(1)).rejects.toMatchObject({ name: "RateLimitError", waitMs });
    expect(github.requests).toHaveLength(1);
  });

  test("a 403 with quota left is no rate limit", async () => {
    const { github, repo, tracker } = await setUp();
    github.app.permissions.issues = "read";
    await expect(tracker.createComment(repo.openIssue().number, "text")).rejects.toMatchObject({ status: 403 });
  });

  test("the write limit passes after the wait that it names", async () => {
    const { github, repo, tracker, wait } = await setUp();
    github.limits.writesPerMinute = 1;
    await tracker.createComment(repo.openIssue().number, "first");
    wait(20);
    await expect(tracker.createComment(1, "second")).rejects.toMatchObject({ waitMs: 40_000 });
    wait(40);
    await tracker.createComment(1, "second");
    expect(repo.botComments(1)).toHaveLength(2);
  });

  test("GraphQL's limit comes as a 200", async () => {
    const { github, repo, tracker } = await setUp();
    repo.closeIssue(repo.openIssue().number, { duplicateOf: 7 });
    github.fault = ({ path }) =>
      path === "/graphql" ? Response.json({ errors: [{ type: "RATE_LIMITED" }] }) : undefined;
    await expect(tracker.issue(1)).rejects.toMatchObject({ name: "RateLimitError" });
  });

  test("a stalled request is given up", async () => {
    const { github, repo } = await setUp();
    github.fault = () => "stall";
    const log = { debug() {}, info() {}, warn() {}, error() {} };
    const tracker = new GitHubTracker(new Octokit({ log }).request, repo.reference, {
      credentials: "none",
      timeoutMs: 50,
    });
    await expect(tracker.issue(1)).rejects.toThrow("GitHub did not answer");
  });
});

describe("installations", () => {
  test("opening makes no request, and the app's login is asked for once", async () => {
    const { github, repo, installations } = await setUp();
    for (const _ of [1, 2]) {
      expect(await (await installations.open(repo.installationId, repo.reference)).selfLogin()).toBe("inquest[bot]");
    }
    expect(paths(github)).toEqual(["GET /app"]);
    expect(await installations.createdAt(repo.installationId)).toBe("2024-01-01T00:00:00.000Z");
  });

  test("the request for a token has a deadline too", async () => {
    const { github, installations } = await setUp();
    const other = github.addRepository("elsewhere/widget");
    const fetched = jest.spyOn(globalThis, "fetch");
    await (await installations.open(other.installationId, other.reference)).issue(1);
    const [url, options] = fetched.mock.calls[0];
    fetched.mockRestore();
    expect(url).toContain("/access_tokens");
    expect(options.signal).toBeInstanceOf(AbortSignal);
  });

  test("only GitHub's own 404 says that a repository is not covered", async () => {
    const { github, repo, installations } = await setUp();
    repo.rename("gadget");
    expect(await installations.covers({ id: repo.id, owner: "example", name: "widget" })).toBe(true);
    repo.uninstall();
    expect(await installations.covers(repo.reference)).toBe(false);
    expect(await installations.createdAt(repo.installationId)).toBeNull();
    github.fault = () => ({ status: 503 });
    await expect(installations.covers(repo.reference)).rejects.toMatchObject({ status: 503 });
  });

  test("an uninstall is a refusal, with or without a cached token", async () => {
    const { github, repo, tracker, installations } = await setUp();
    const other = github.addRepository("elsewhere/widget");
    const unused = await installations.open(other.installationId, other.reference);
    repo.uninstall();
    other.uninstall();
    // Octokit waits and retries when a token under five seconds old is rejected.
    jest.useFakeTimers({ now: Date.now() + 10_000, advanceTimers: true });
    try {
      await expect(tracker.issue(1)).rejects.toMatchObject({ why: "uninstalled" });
      await expect(unused.issue(1)).rejects.toMatchObject({ why: "uninstalled" });
    } finally {
      jest.useRealTimers();
    }
  });
});

describe("with a personal token or none", () => {
  test("the repository's id and current name are looked up", async () => {
    const { github, repo } = await setUp();
    repo.rename("gadget");
    const token = github.addToken("maintainer");
    const tracker = await connectWithToken({ owner: "example", name: "widget" }, { token, baseUrl });
    expect(tracker.repository).toEqual({ id: repo.id, owner: "example", name: "gadget" });
    expect(await tracker.selfLogin()).toBe("maintainer");
  });

  test("without a token, nothing is asked that needs one", async () => {
    const { github, repo } = await setUp();
    repo.closeIssue(repo.openIssue().number, { duplicateOf: 7 });
    repo.addComment(1, "Duplicate of #7", { author: "maintainer" });
    const tracker = await connectWithToken(repo, { token: null, baseUrl });
    expect((await tracker.issue(1)).duplicateOf).toBeNull();
    expect(await tracker.isMaintainer((await tracker.comments(1))[0])).toBe(true);
    expect(await tracker.selfLogin()).toBeNull();
    expect(github.requests.map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  test.each([
    ["missing", null, "The repository example/missing was not found, or it is private and needs GITHUB_TOKEN."],
    ["widget", "wrong", "GitHub did not accept the token: it is wrong, expired or revoked."],
  ])("example/%s with the token %s fails in one sentence, and prints nothing", async (name, token, message) => {
    await setUp();
    const printed = jest.spyOn(console, "error");
    await expect(connectWithToken({ owner: "example", name }, { token, baseUrl })).rejects.toMatchObject({ message });
    expect(printed).not.toHaveBeenCalled();
    printed.mockRestore();
  });
});
