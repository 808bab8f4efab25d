import { constants, copyFileSync, existsSync } from "node:fs";
import type { RequestListener } from "node:http";
import { run } from "probot";
import { saveEnvFile } from "../../config/env-file.ts";
import { packageFile } from "../../config/package-file.ts";
import { createLog } from "../../jobs/log.ts";
import { freePort } from "./address.ts";
import { probotOptions } from "./threads.ts";

export type Credentials = Record<string, string>;

// Sample: "-----BEGIN RSA PRIVATE KEY-----…", quotes and all, as Probot hands the key over
const QUOTED = /^"(?<text>.*)"$/s;

/**
 * Probot's registration pages, which make the app from `app.yml`. They are returned as a listener for our own server, so
 * that the port and its open connections pass to the app with no gap. `onRegistered` runs before the browser is sent on.
 */
export async function registrationPages(onRegistered: (credentials: Credentials) => void): Promise<RequestListener> {
  // Probot looks for the manifest in the working directory, and without one would ask for no permissions.
  if (!existsSync("app.yml")) copyFileSync(packageFile("app.yml"), "app.yml", constants.COPYFILE_EXCL);
  // GitHub hands the key over only once, so a file that cannot be written must show now.
  saveEnvFile(".env", {});
  // Probot would otherwise make a smee.io channel unasked.
  process.env.NO_SMEE_SETUP = "true";

  const setup = await run(() => {}, {
    // Probot insists on listening, if only for a moment.
    env: { HOST: "127.0.0.1", PORT: `${await freePort()}` },
    // Its other messages ask for a restart.
    log: createLog({ LOG_LEVEL: "warn" }),
    updateEnv: (values) => {
      const credentials: Credentials = Object.fromEntries(
        Object.entries(values).map(([name, value]) => [name, String(value ?? "").replace(QUOTED, "$<text>")]),
      );
      // What is typed into the page for an existing app can be wrong, and must not end the registration.
      probotOptions(credentials);
      saveEnvFile(".env", credentials);
      onRegistered(credentials);
      return credentials;
    },
  });
  // Only `start` gives away Probot's HTTP server.
  await setup.stop();
  const server = await setup.start();
  await setup.stop();
  return (request, response) => server.emit("request", request, response);
}
