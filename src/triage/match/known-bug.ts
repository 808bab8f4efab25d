import type { Bug } from "../../catalog/bugs/bugs.ts";
import type { Encounter } from "../../catalog/bugs/same-signature.ts";
import type { BugStatus, Fix } from "../../fixes/fix.ts";
import { fixStatus } from "../../fixes/status.ts";
import { compareVersions, normalizeVersion, parseVersion } from "../../fixes/versions.ts";
import { DAY_MS } from "../../model/durations.ts";
import { OWN_PROJECT, type Product } from "../../model/product.ts";
import { projects } from "../../projects/index.ts";
import type { RepositoryName } from "../../tracker/tracker.ts";

/** Why two reports are one bug. With "refusal", equal errors may be each reporter's own doing, so it is only probable. */
export type Proof =
  { kind: "signature" | "error" | "refusal"; sameKeyIssue: number } | { kind: "maintainer" } | { kind: "rule" };

/** What the database or a rule says of a reporter's bug, measured against the version that they run. */
export interface Known {
  /** Null when this issue is itself the canonical one, or a rule names none. */
  issue: number | null;
  /** Set if the issue and the fix are another repository's. */
  repository?: RepositoryName;
  proof: Proof;
  /** Why equal keys make it only probably the same: the rule that made them is weak, or the bug was resolved long ago. */
  doubt?: "weak" | "old";
  isAside: boolean;
  isWithdrawn: boolean;
  isNotPlanned: boolean;
  /** Null when a rule names an issue that is not on record. */
  status: BugStatus | null;
  fixedIn: string | null;
  /** Whether `fixedIn` is only a promise, or the first release after the merge. */
  isGuess: boolean;
  upgradeTo: string | null;
  pullRequests: number[];
  /** Whose version `fixedIn` is, where that is sure. */
  product: Product | null;
  /** The reporter's version of that product. */
  running: string | null;
}

export interface BugMatch {
  issue: number | null;
  proof: Proof;
  bug: Pick<
    Bug,
    "isOpen" | "isAside" | "isWithdrawn" | "isNotPlanned" | "fix" | "fixedProduct" | "crashedVersion"
  > | null;
  /** What failed for the reporter, and at which version. */
  failed: { product: Product | null; version: string | null; isError?: boolean };
}

/** `versionsOf` says whose the fix's versions are, where that is not what the repository releases. */
export function compareWithFix(
  { issue, proof, bug, failed }: BugMatch,
  repository: RepositoryName,
  versionsOf: Product | null = null,
): Known {
  const fixed = bug?.fixedProduct ?? null;
  const isReleasedHere = fixed === OWN_PROJECT || (bug !== null && seemsToRelease(repository, bug));
  const released =
    versionsOf ?? projects.repositoryProduct(repository.name) ?? (isReleasedHere ? (fixed ?? OWN_PROJECT) : null);
  // Where the crash is not in what this repository releases, a version named here could be either's.
  const product = fixed === null || fixed === released ? released : null;
  const running = product !== null && product === failed.product ? failed.version : null;
  const fix: Fix | null = bug?.fix ?? null;
  const status = bug
    ? fixStatus({ isOpen: bug.isOpen, fix, running })
    : { status: null, fixedIn: null, upgradeTo: null };
  const source = fix?.versions.find(({ version }) => version === status.fixedIn)?.source;
  return {
    issue,
    isGuess: source === "date" || source === "promise",
    proof,
    isAside: bug?.isAside ?? false,
    isWithdrawn: bug?.isWithdrawn ?? false,
    isNotPlanned: bug?.isNotPlanned ?? false,
    ...status,
    // The same words come back years later from another cause, so an error never shows a regression.
    ...(failed.isError && status.status === "regression" && { status: "closed" }),
    pullRequests: fix?.pullRequests ?? [],
    product,
    running,
  };
}

/**
 * Whether a repository whose name does not say, such as a fork or a tracker of its own, releases what crashed. An SDK
 * or a wrapper gets the same crashes, and its fix versions must not be held against the version that crashed.
 */
function seemsToRelease({ name }: RepositoryName, { fix, crashedVersion }: NonNullable<BugMatch["bug"]>): boolean {
  if (projects.isNeighbour(name)) return false;
  const crashed = normalizeVersion(crashedVersion ?? "");
  if (!crashed) return true;
  const isNext = (version: string): boolean => parseVersion(version).major <= parseVersion(crashed).major + 1;
  return fix?.versions.some(({ version }) => compareVersions(version, crashed) > 0 && isNext(version)) ?? false;
}

/** A fix takes time to reach people. After that, equal keys are as often a new bug in the same place as the old one. */
const FIX_SPREAD_MS = 14 * DAY_MS;

/** Adds the doubt that a match by keys alone leaves. Age leaves none if the reporter's version and the fix's are known. */
export function withDoubt(
  known: Known,
  bug: Bug,
  { fingerprint, reportedAt }: Pick<Encounter, "fingerprint" | "reportedAt">,
): Known {
  if (known.issue === null || !("sameKeyIssue" in known.proof)) return known;
  const isOld = bug.resolvedAt !== null && Date.parse(reportedAt) - Date.parse(bug.resolvedAt) > FIX_SPREAD_MS;
  const isCompared = known.status === "unreleased" || (known.running !== null && known.fixedIn !== null);
  if (isOld && !isCompared) return { ...known, doubt: "old" };
  return fingerprint?.isWeak ? { ...known, doubt: "weak" } : known;
}

export function hasFix({ fixedIn, pullRequests }: Known): boolean {
  return fixedIn !== null || pullRequests.length > 0;
}

/** False for a match that is only probable. */
export function isProven({ proof, doubt }: Known): boolean {
  return proof.kind !== "refusal" && !doubt;
}
