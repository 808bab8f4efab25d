// After an upgrade, the app analyses the text of past issues again by itself. That is an import like any other: it runs
// in short steps, leaves a share of the rate limit to live triage, and starts no comment.

import type { Bugs } from "../catalog/bugs/bugs.ts";
import { KEYS } from "../catalog/bugs/summary.ts";
import type { Database, RepositoryEntry } from "../catalog/database.ts";
import { Backfill, checkpointIn } from "../history/backfill.ts";
import { ANALYSIS_VERSION } from "../model/facts.ts";
import type { JobOf } from "../queue/job.ts";
import { type FollowUp, type Handled, jobAfter } from "./follow-up.ts";
import type { Services } from "./services.ts";

/** A repository, as jobs name it. */
export type Target = Pick<JobOf<"reanalyze">, "installation" | "repository">;

/** Every sender uses one id, so the queue merges them. */
function reanalysisJob({ installation, repository }: Target): JobOf<"reanalyze"> {
  return { id: `reanalyze-${repository.id}-${ANALYSIS_VERSION}`, installation, repository, kind: "reanalyze" };
}

/** What a triage queues when it notices old facts. */
export function reanalysisAfter(parent: Target, { view }: Bugs): FollowUp[] {
  return view.countWithKey(KEYS.oldAnalysis) > 0 ? [{ job: reanalysisJob(parent) }] : [];
}

/** A job if an earlier release imported the repository, and otherwise none. */
export async function reanalysisIfDue(
  target: Target,
  entry: RepositoryEntry,
  database: Database,
): Promise<JobOf<"reanalyze">[]> {
  const checkpoint = await checkpointIn(database, entry).read();
  return checkpoint && checkpoint.analysis < ANALYSIS_VERSION ? [reanalysisJob(target)] : [];
}

export async function handleReanalyze(
  job: JobOf<"reanalyze">,
  { database, installations, host, now }: Services,
): Promise<Handled> {
  const entry = await database.findById(job.repository.id);
  if (!entry) return { outcome: "uninstalled" };
  const tracker = await installations.open(job.installation, job.repository);
  const { run } = await new Backfill(database, entry, { tracker, host, now }).begin();
  return { outcome: "reanalyzing", followUps: [jobAfter(job, "backfill", `${run}`)] };
}
