import { stat } from "node:fs/promises";
import { DirectoryStore } from "./directory.ts";
import { hasCode } from "./file-system.ts";
import { isKey } from "./keys.ts";
import { hostsHandler } from "./s3-transport.ts";
import type { Store } from "./store.ts";

// Sample: gs://bucket
const ANY_URL = /^[a-z][a-z\d+.-]+:\/\//i;
// Sample: s3://inquest-data/production/
const S3_URL = /^s3:\/\/(?<bucket>[a-z\d][a-z\d.-]{1,61}[a-z\d])(?:\/(?<prefix>.*?)\/?)?$/;

/** Opens a directory or `s3://bucket/prefix`, creating nothing. The environment is the one that the AWS SDK reads. */
export async function openStore(location: string, env: NodeJS.ProcessEnv = process.env): Promise<Store> {
  if (location.trim() === "")
    throw new Error("The store must be a directory or s3://bucket/prefix, and none was given.");
  if (!ANY_URL.test(location)) return openDirectory(location);

  const { bucket, prefix = "" } = S3_URL.exec(location)?.groups ?? {};
  if (!bucket || (prefix !== "" && !isKey(prefix))) {
    throw new Error(`The store must be a directory or s3://bucket/prefix, and ${location} is neither.`);
  }
  // The SDK takes longer to load than most commands take to run.
  const { S3Store } = await import("./s3.ts");
  const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL;
  return new S3Store({ bucket, prefix, endpoint }, await hostsHandler(endpoint));
}

async function openDirectory(path: string): Promise<Store> {
  const isUsable = await stat(path).then(
    (found) => found.isDirectory(),
    (error: unknown) => hasCode(error, "ENOENT"),
  );
  if (!isUsable) throw new Error(`The store ${path} is not a directory that can be opened.`);
  return new DirectoryStore(path);
}
