import { collectEvidence, toolThatRan } from "../../catalog/records/evidence.ts";
import type { Loaded } from "../../catalog/records/records.ts";
import type { FixFinder } from "../../fixes/find-fix.ts";
import { projects } from "../../projects/index.ts";
import type { RepositoryContext } from "../context.ts";

/** `/triage fixed-in` often names a version before it is out. This notes those that now are. */
export async function confirmReleases(
  { catalog, tracker }: RepositoryContext,
  loaded: Loaded,
  fixes: FixFinder,
): Promise<Loaded> {
  const awaited = loaded.record.verdicts.flatMap((verdict) =>
    verdict.kind === "fixed-in" && !verdict.released ? verdict.version : [],
  );
  if (awaited.length === 0) return loaded;
  // This repository's releases say nothing of another product's, so there the maintainer's word stands.
  const [found] = collectEvidence(loaded.record).crashes;
  const crashed = found && projects.crashProduct(found.crash, toolThatRan(found)?.name ?? null);
  const isUpstream = Boolean(crashed) && crashed !== projects.repositoryProduct(tracker.repository.name);
  const released = new Set<string>();
  for (const version of awaited) if (isUpstream || (await fixes.isReleased(version))) released.add(version);
  return catalog.records.update(loaded, (current) => ({
    ...current,
    verdicts: current.verdicts.map((verdict) =>
      verdict.kind === "fixed-in" && released.has(verdict.version) ? { ...verdict, released: true } : verdict,
    ),
  }));
}
