import type { Bug } from "../catalog/bugs/bugs.ts";
import { reportId } from "../catalog/bugs/connected-reports.ts";
import { type Product, productOfCrash, productOfRepository } from "../catalog/product.ts";
import { type Evidence, evidenceOf, type FoundCrash, toolOf } from "../catalog/records/evidence.ts";
import type { IssueRecord } from "../catalog/records/record.ts";
import { shareKey } from "../signatures/fingerprint.ts";
import type { RepositoryName } from "../tracker/tracker.ts";
import { type Claim, type Known, knownOf, versionOf } from "../triage/match/known-bug.ts";

/** One person's run into a bug, measured against the bug's fix. */
export interface Sighting extends Pick<Claim, "failed"> {
  known: Known;
}

/** What one issue shows of one bug. */
export interface Appearance {
  bug: Bug;
  /** Null where the issue has no such stack, and is in the bug on a maintainer's word. */
  found: FoundCrash | null;
  first: Sighting;
  /** The first, and those of later posts that show the same crash again. */
  sightings: Sighting[];
}

/** The bugs that an issue is part of, by the id of its report in each. */
export type Memberships = Map<string, Bug>;

export function appearancesIn(
  record: IssueRecord,
  evidence: Evidence,
  memberships: Memberships,
  repository: RepositoryName,
): Appearance[] {
  // Evidence lists a crash once, but "me too, in a newer version" is how a regression comes to light.
  const repeats = record.posts.flatMap((post) => evidenceOf({ ...record, posts: [post] }).crashes);
  return [...memberships].map(([id, bug]) => {
    const found = evidence.crashes.find(({ print }) => print && reportId(record.number, print) === id) ?? null;
    const sight = (failed: Claim["failed"]): Sighting => ({ failed, known: standingOf(bug, failed, repository) });
    const product = bug.fixedProduct ?? productOfRepository(repository.name);
    const first = sight(found ? failureOf(found) : { product, version: versionOf(product, evidence.facts) });
    const again = repeats.filter(({ print }) => shareKey(print, found?.print ?? null));
    return { bug, found, first, sightings: [first, ...again.map(failureOf).map(sight)] };
  });
}

/** Where a bug stands for someone who saw it in this version. */
export function standingOf(bug: Bug, failed: Claim["failed"], repository: RepositoryName): Known {
  // The overview never quotes the proof, so it does not work out which kind joined each report.
  return knownOf({ issue: bug.canonical, proof: { kind: "maintainer" }, bug, failed }, repository);
}

/** Whether the crash was seen in a version that has the fix, or was meant to have it. */
export function defiesFix({ status, fixedIn }: Known): boolean {
  return status === "regression" || (status === "closed" && fixedIn !== null);
}

function failureOf(found: FoundCrash): { product: Product | null; version: string | null } {
  return { product: productOfCrash(found.crash, toolOf(found)?.name ?? null), version: found.crash.version };
}
