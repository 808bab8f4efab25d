import { collectEvidence, productThatCrashed } from "../../catalog/records/evidence.ts";
import type { IssueRecord } from "../../catalog/records/record.ts";
import type { FixFinder } from "../../fixes/find-fix.ts";
import { OWN_PROJECT } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";

/** `/triage fixed-in` often names a version before it is out. This finds those that now are. */
export async function findReleasedVersions(
  record: IssueRecord,
  repository: RepositoryName,
  fixes: FixFinder,
): Promise<string[]> {
  const awaited = record.verdicts.flatMap((verdict) =>
    verdict.kind === "fixed-in" && !verdict.released ? verdict.version : [],
  );
  if (awaited.length === 0) return [];
  // This repository's releases say nothing of another product's, so there the maintainer's word stands.
  const [found] = collectEvidence(record).crashes;
  const crashed = found && productThatCrashed(found);
  if (crashed && crashed !== OWN_PROJECT && crashed !== projects.repositoryProduct(repository.name)) return awaited;
  const released: string[] = [];
  for (const version of awaited) if (await fixes.isReleased(version)) released.push(version);
  return released;
}
