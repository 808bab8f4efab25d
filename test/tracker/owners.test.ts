import { expect, test } from "@jest/globals";
import { createInstallations } from "../../src/tracker/github/app.ts";
import { listWithToken } from "../../src/tracker/github/connect.ts";
import { FakeGitHub } from "../support/fake-github.ts";

test("an owner's repositories are those that the credentials can see, on every page", async () => {
  const github = new FakeGitHub();
  const { url: baseUrl, close } = await github.listen();
  try {
    for (let index = 0; index < 101; index++) github.addRepository(`example/r${index}`, { installed: index < 2 });
    github.addRepository("maintainer/open");
    github.addRepository("maintainer/secret", { isPrivate: true });
    const token = github.addToken("maintainer");
    const app = createInstallations({ appId: github.app.id, privateKey: github.app.privateKey }, baseUrl);
    const lists = [
      await listWithToken("example", { token, baseUrl }),
      await app.listByOwner("example"),
      await listWithToken("maintainer", { token, baseUrl }),
      await listWithToken("maintainer", { token: null, baseUrl }),
      await listWithToken("nobody", { token, baseUrl }),
    ];
    expect(lists.map((list) => list?.length)).toEqual([101, 2, 2, 1, undefined]);
  } finally {
    await close();
  }
});
