import type { WorkflowRun } from "../../jobs/workflow-run.ts";
import { ScratchStore } from "../../store/scratch.ts";
import { RefusedError } from "../../tracker/errors.ts";
import type { TrackerWriter } from "../../tracker/tracker.ts";

const refuse = (): Promise<never> => Promise.reject(new RefusedError("archived", "A dry run writes nothing"));

const NO_WRITER: TrackerWriter = {
  createComment: refuse,
  updateComment: refuse,
  deleteComment: refuse,
  addLabels: refuse,
  removeLabel: refuse,
  react: refuse,
};

/** The same run with no means to write: the store's changes stay in memory, and GitHub is as good as archived. */
export function withoutWrites(run: WorkflowRun): WorkflowRun {
  const { installations, open } = run;
  return {
    ...run,
    isDryRun: true,
    open: async () => ({ store: new ScratchStore((await open()).store), save: async () => {} }),
    installations: {
      ...installations,
      open: async (installation, repository) =>
        Object.assign(await installations.open(installation, repository), NO_WRITER),
    },
  };
}
