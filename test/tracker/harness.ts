import { afterEach } from "@jest/globals";
import { Probot } from "probot";
import { ProbotInstallations } from "../../src/tracker/github/installations.ts";
import { InquestOctokit } from "../../src/tracker/github/probot-octokit.ts";
import { FakeGitHub } from "../support/fake-github.ts";

const mounted: (() => void)[] = [];
afterEach(() => {
  for (const unmount of mounted.splice(0)) unmount();
});

/** A fake GitHub with one repository and a clock, and the app's tracker for it with its token already fetched. */
export async function setUp(probotOptions = {}) {
  const clock = { now: Date.parse("2024-01-01T00:00:00Z") };
  const github = new FakeGitHub({ now: () => clock.now });
  mounted.push(github.intercept());
  const repo = github.addRepository("example/widget");
  const { id: appId, privateKey } = github.app;
  const probot = new Probot({ appId, privateKey, logLevel: "fatal", Octokit: InquestOctokit, ...probotOptions });
  const installations = new ProbotInstallations((installation) => probot.auth(installation));
  const tracker = await installations.open(repo.installationId, repo.reference);
  await tracker.issue(999_999);
  github.requests.length = 0;
  const wait = (seconds = 1) => {
    clock.now += seconds * 1000;
  };
  return { github, repo, probot, installations, tracker, wait };
}
