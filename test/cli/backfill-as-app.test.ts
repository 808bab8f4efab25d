import { writeFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { createShell } from "../support/cli.ts";

test("with no token, backfill reads a private repository with the app's credentials from .env", async () => {
  const { github, credentials, run, path } = await createShell();
  github.addRepository("example/widget", { isPrivate: true }).openIssue({ body: "Hello" });
  writeFileSync(
    path(".env"),
    Object.entries(credentials)
      .map(([name, value]) => `${name}=${JSON.stringify(value)}\n`)
      .join(""),
  );
  expect(await run(["backfill", "example/widget"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Read 1 issue"),
  });
});
