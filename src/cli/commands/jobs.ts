import { listDeadLetters, reviveDeadLetters } from "../../queue/dead-letters.ts";
import { openStore } from "../../store/open.ts";
import { fullName } from "../../tracker/names.ts";
import type { StoreOption } from "../context.ts";
import { print, table } from "../output/terminal.ts";

export async function runJobsList(options: StoreOption & { json?: boolean }): Promise<void> {
  const letters = await listDeadLetters(await openStore(options.store));
  if (options.json) {
    for (const letter of letters) await print(JSON.stringify(letter));
    return;
  }
  const rows = letters.map(({ job, failedAt, error }) => {
    const subject = `${job.repository ? fullName(job.repository) : ""}${"issue" in job ? `#${job.issue}` : ""}`;
    return [job.id, job.kind, subject, failedAt, error];
  });
  await print(
    rows.length > 0 ? table([["Id", "Job", "For", "Failed at", "Error"], ...rows]) : "No job has been given up on.",
  );
}

export async function runJobsRetry(ids: string[], options: StoreOption): Promise<void> {
  const revived = await reviveDeadLetters(await openStore(options.store), ids.length > 0 ? ids : undefined);
  if (revived < new Set(ids).size) {
    throw new Error(
      `Only ${revived} of those jobs were found and queued again: see \`inquest jobs list\` for the ids.`,
    );
  }
  await print(`Jobs queued again: ${revived}. A running \`inquest serve\` takes them up within a minute.`);
}
