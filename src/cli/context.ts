import type { Catalog } from "../catalog/catalog.ts";
import { Database, type RepositoryEntry } from "../catalog/database.ts";
import { type Environment, readHost } from "../config/host.ts";
import { UsageError } from "../config/usage-error.ts";
import { openStore } from "../store/open.ts";
import { ScratchStore } from "../store/scratch.ts";
import type { GitHubTracker } from "../tracker/github/tracker.ts";
import { fullName, parseRepositoryName } from "../tracker/names.ts";
import type { RepositoryName, Tracker } from "../tracker/tracker.ts";
import { note } from "./output/terminal.ts";

export interface StoreOption {
  store: string;
}

export function repositoryArgument(text: string): RepositoryName {
  const repository = parseRepositoryName(text);
  if (!repository) throw new UsageError(`"${text}" is not a repository: write OWNER/NAME, such as golang/go.`);
  return repository;
}

/** Says that a record was passed over, and makes the command end with a failure. */
export function reportDamage(error: Error): void {
  note(`inquest: ${error.message}`);
  process.exitCode = 1;
}

/** With "read", nothing reaches the store, not even an index that had to be rebuilt. */
export async function openDatabase({ store: location }: StoreOption, mode: "read" | "write"): Promise<Database> {
  const store = await openStore(location);
  return new Database(mode === "read" ? new ScratchStore(store) : store, reportDamage);
}

export async function findRepository(
  database: Database,
  text: string,
): Promise<{ entry: RepositoryEntry; catalog: Catalog }> {
  const repository = repositoryArgument(text);
  const entry = await database.findByName(repository);
  if (entry) return { entry, catalog: database.catalog(entry) };
  const name = fullName(repository);
  throw new Error(
    `The store ${database.store.location} has nothing on ${name}: run \`inquest backfill ${name}\`, or check --store.`,
  );
}

export async function connect(repository: RepositoryName, env: Environment): Promise<GitHubTracker> {
  const { connectWithToken } = await import("../tracker/github/connect.ts");
  return connectWithToken(repository, { token: env.GITHUB_TOKEN || null, baseUrl: readHost(env).apiUrl });
}

/** Opens a repository as the app. Null if no app's credentials are set, or if the app is not installed there. */
export async function connectAsApp(repository: RepositoryName, env: Environment): Promise<Tracker | null> {
  const { hasCredentials, readAppId, readPrivateKey } = await import("../config/credentials.ts");
  if (!hasCredentials(env)) return null;
  const { createInstallations } = await import("../tracker/github/app.ts");
  const credentials = { appId: readAppId(env), privateKey: readPrivateKey(env) };
  return createInstallations(credentials, readHost(env).apiUrl).openByName(repository);
}
