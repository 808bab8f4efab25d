// What GitHub remembers of a workflow's earlier runs, for when none of them could save anything.
import * as z from "zod";
import { latestTime } from "../time.ts";
import { isForbidden, isGone, nullIf } from "./errors.ts";
import { PAGE_SIZE } from "./pages.ts";
import { type RepositoryApi, repositoryPath } from "./repository.ts";
import { timeShape } from "./shapes.ts";

const workflowShape = z.object({ created_at: timeShape });
const runsShape = z.object({ workflow_runs: z.array(z.object({ run_number: z.number(), created_at: timeShape })) });
const pushedShape = z.object({ pushed_at: timeShape.nullish() });

/**
 * A time since which the workflow in `file` has existed, and none of its runs before the one of this number has
 * succeeded. Null if GitHub does not tell.
 */
export async function findUnservedSince(api: RepositoryApi, file: string, runNumber: number): Promise<string | null> {
  const path = `/actions/workflows/${encodeURIComponent(file)}`;
  const workflow = (await nullIf(api.send({ url: path }), isForbidden, isGone))?.as(workflowShape);
  // A private repository shows runs only with `actions: read`. But the workflow came by a push, the last at the latest.
  if (!workflow)
    return (await api.client.send({ url: repositoryPath(api.repository) })).as(pushedShape).pushed_at ?? null;
  const runs = (await api.send({ url: `${path}/runs?status=success&per_page=${PAGE_SIZE}` })).as(runsShape);
  const earlier = runs.workflow_runs.filter(({ run_number }) => run_number < runNumber);
  return latestTime(workflow.created_at, ...earlier.map(({ created_at }) => created_at));
}
