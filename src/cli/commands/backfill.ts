import type { Database } from "../../catalog/database.ts";
import { dueRetractions, purgeStore } from "../../catalog/purge.ts";
import { explain } from "../../config/explain-error.ts";
import { type Environment, readHost } from "../../config/host.ts";
import { Backfill, type Checkpoint } from "../../history/backfill.ts";
import { isWalkDue, walkForDeletions } from "../../history/deletions.ts";
import { importThreads } from "../../history/import-threads.ts";
import { count } from "../../text/markdown.ts";
import { fullName, parseOwner } from "../../tracker/names.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";
import {
  connect,
  connectAsApp,
  listRepositories,
  openDatabase,
  repositoryArgument,
  type StoreOption,
} from "../context.ts";
import { countLines, threadsIn } from "../issue-file.ts";
import { Progress } from "../output/progress.ts";
import { note, print } from "../output/terminal.ts";

export interface BackfillOptions extends StoreOption {
  from?: string;
  follow?: boolean;
  full?: boolean;
}

interface Run {
  full: boolean;
  env: Environment;
  progress: Progress;
}

export async function runBackfill(name: string, options: BackfillOptions, env: Environment): Promise<void> {
  // A file holds one repository's issues.
  const owner = options.from ? null : parseOwner(name);
  if (owner) return backfillOwner(owner, options, env);
  const repository = repositoryArgument(name);
  const database = await openDatabase(options);
  const progress = new Progress();
  const { follow = false, full = false } = options;
  try {
    const summary = options.from
      ? await fromFile(database, repository, options.from, { follow, full, env, progress })
      : await fromGitHub(database, repository, { full, env, progress });
    progress.stop();
    await print(`${summary} The database is in ${database.store.location}.`);
  } finally {
    progress.stop();
  }
}

/** One repository that fails does not keep the others from being read. */
async function backfillOwner(owner: string, options: BackfillOptions, env: Environment): Promise<void> {
  const progress = new Progress();
  const repositories = await progress.retrying(() => listRepositories(owner, env));
  if (repositories.length === 0) throw new Error(`${owner} shows no repository with issues: check GITHUB_TOKEN.`);
  const database = await openDatabase(options);
  let read = 0;
  for (const repository of repositories) {
    try {
      const run = { full: options.full ?? false, env, progress };
      await print(await fromGitHub(database, repository, run).finally(() => progress.stop()));
      read += 1;
    } catch (error) {
      note(`inquest: ${fullName(repository)}: ${explain(error)}`);
      process.exitCode = 1;
    }
  }
  const all = count(repositories.length, "repository", "repositories");
  await print(`Read ${read} of ${all}. The database is in ${database.store.location}.`);
}

async function fromFile(
  database: Database,
  repository: RepositoryName,
  path: string,
  { follow, full, env, progress }: Run & { follow: boolean },
): Promise<string> {
  const expected = await countLines(path);
  const { issues, crashes, duplicates, fixes } = await importThreads(threadsIn(path), {
    catalog: database.catalog(await database.findOrAdd({ ...repository, id: null })),
    repository,
    follow,
    full,
    host: readHost(env),
    now: Date.now,
    onProgress: (counts) => progress.show("Issues", counts.issues, expected),
  });
  const found = `${crashes} with a crash, ${duplicates} marked as duplicates, ${fixes} with a known fix`;
  return `Read ${count(issues, "issue")} of ${fullName(repository)}: ${found}.`;
}

async function fromGitHub(database: Database, name: RepositoryName, { full, env, progress }: Run): Promise<string> {
  const asApp = env.GITHUB_TOKEN ? null : await progress.retrying(() => connectAsApp(name, env));
  if (!env.GITHUB_TOKEN && !asApp) {
    note(
      "Without GITHUB_TOKEN or an app that is installed there, GitHub allows 60 requests an hour, so this may wait a lot.",
    );
  }
  const tracker = asApp ?? (await progress.retrying(() => connect(name, env)));
  const entry = await database.findOrAdd(tracker.repository);
  const backfill = new Backfill(database, entry, { tracker, host: readHost(env), now: Date.now });
  await backfill.findLost();
  let place = await backfill.begin({ full });
  if (place.run > 1 && isWalkDue(entry, Date.now())) {
    const suspects = await progress.retrying(() => walkForDeletions(database, entry, { tracker, now: Date.now }));
    for (const issue of suspects) await database.catalog(entry).records.lost.add(issue);
  }
  const issueCount =
    place.phase === "issues" && !place.since ? await progress.retrying(() => tracker.estimateIssueCount()) : null;
  while (place.phase !== "done") {
    showPlace(progress, place, issueCount);
    place = await progress.retrying(() => backfill.step());
  }
  const catalog = database.catalog(entry);
  // The notes stay for the app, which alone may change its comments.
  await purgeStore(catalog, await dueRetractions(catalog.records, Infinity));
  const read = `${count(place.issues, "issue")} and ${count(place.comments, "comment")} of ${fullName(tracker.repository)}`;
  return `Read ${read}${place.since ? ` changed since ${place.since}` : ""}, and looked for the fixes of ${count(place.fixes, "issue")}.`;
}

function showPlace(progress: Progress, place: Checkpoint, issueCount: number | null): void {
  if (place.phase === "issues") progress.show("Issues", place.issues, issueCount);
  else if (place.phase === "comments")
    progress.show("Comments", place.comments, place.since ? null : place.commentsExpected);
  else if (place.fixesLeft > 0) progress.show("Fixes", place.fixes, place.fixes + place.fixesLeft);
}
