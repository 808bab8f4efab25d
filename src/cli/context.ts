import type { Catalog } from "../catalog/catalog.ts";
import { Database, type RepositoryEntry } from "../catalog/database.ts";
import { type Environment, readHost } from "../config/host.ts";
import { UsageError } from "../config/usage-error.ts";
import { openStore } from "../store/open.ts";
import { ScratchStore } from "../store/scratch.ts";
import type { ProbotInstallations } from "../tracker/github/installations.ts";
import type { GitHubTracker } from "../tracker/github/tracker.ts";
import { fullName, parseOwner, parseRepositoryName } from "../tracker/names.ts";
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

export async function openDatabase({ store }: StoreOption): Promise<Database> {
  return new Database(await openStore(store), reportDamage);
}

/** Nothing reaches the store, not even an index that had to be rebuilt. */
export async function openReadOnly({ store }: StoreOption): Promise<Database> {
  return new Database(new ScratchStore(await openStore(store)), reportDamage);
}

export async function findRepository(
  database: Database,
  text: string,
): Promise<{ entry: RepositoryEntry; catalog: Catalog }> {
  const repository = repositoryArgument(text);
  const entry = await database.searchByName(repository);
  if (entry) return { entry, catalog: database.catalog(entry) };
  const name = fullName(repository);
  throw new Error(
    `The store ${database.store.location} has nothing on ${name}: run \`inquest backfill ${name}\`, or check --store.`,
  );
}

/** The one repository that `OWNER/NAME` names, or all that the store has of an `OWNER`. */
export async function findRepositories(
  database: Database,
  text: string,
): Promise<{ owner: string | null; entries: RepositoryEntry[] }> {
  const owner = parseOwner(text);
  if (!owner) return { owner, entries: [(await findRepository(database, text)).entry] };
  const entries = await database.ownedBy(owner);
  if (entries.length > 0) return { owner, entries };
  throw new Error(
    `The store ${database.store.location} has no repository of the owner ${owner}: write OWNER/NAME for one repository, run \`inquest backfill ${owner}\`, or check --store.`,
  );
}

export async function connect(repository: RepositoryName, env: Environment): Promise<GitHubTracker> {
  const { connectWithToken } = await import("../tracker/github/connect.ts");
  return connectWithToken(repository, { token: env.GITHUB_TOKEN || null, baseUrl: readHost(env).apiUrl });
}

/** Opens a repository as the app. Null if no app's credentials are set, or if the app is not installed there. */
export async function connectAsApp(repository: RepositoryName, env: Environment): Promise<Tracker | null> {
  return (await openApp(env))?.openByName(repository) ?? null;
}

/** An owner's repositories on GitHub: those that the token sees, else the app's, else the public ones. */
export async function listRepositories(owner: string, env: Environment): Promise<RepositoryName[]> {
  const { listWithToken } = await import("../tracker/github/connect.ts");
  const app = env.GITHUB_TOKEN ? null : await openApp(env);
  const listed =
    (await app?.listByOwner(owner)) ??
    (await listWithToken(owner, { token: env.GITHUB_TOKEN || null, baseUrl: readHost(env).apiUrl }));
  if (!listed) throw new UsageError(`GitHub has no owner "${owner}": for one repository, write OWNER/NAME.`);
  return listed;
}

async function openApp(env: Environment): Promise<ProbotInstallations | null> {
  const { hasCredentials, readAppId, readPrivateKey } = await import("../config/credentials.ts");
  if (!hasCredentials(env)) return null;
  const { createInstallations } = await import("../tracker/github/app.ts");
  const credentials = { appId: readAppId(env), privateKey: readPrivateKey(env) };
  return createInstallations(credentials, readHost(env).apiUrl);
}
