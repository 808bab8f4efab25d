// The author's bug in the store's other repositories.

import type { Bug, Bugs } from "../../catalog/bugs/bugs.ts";
import { toFailure } from "../../catalog/bugs/summarize.ts";
import type { Failure } from "../../catalog/bugs/summary.ts";
import type { Database } from "../../catalog/database.ts";
import type { IssueRecord } from "../../catalog/records/record.ts";
import type { ForeignVerdict } from "../../catalog/records/verdicts.ts";
import type { Settings } from "../../config/settings.ts";
import { collectEvidence } from "../../evidence/evidence.ts";
import { languageOf } from "../../languages/index.ts";
import { firstDistinct } from "../../model/caps.ts";
import { OWN_PROJECT, productVersion } from "../../model/product.ts";
import { fullName, parseRepositoryName, sameRepository } from "../../tracker/names.ts";
import type { Repository, RepositoryName } from "../../tracker/tracker.ts";
import type { RepositoryContext } from "../context.ts";
import { compareWithFix, type Known, withDoubt } from "./known-bug.ts";
import type { Matches } from "./match.ts";
import { match } from "./match.ts";
import type { Subject } from "./subject.ts";
import { recordedSubject } from "./subject.ts";

export interface Search {
  database: Database;
  here: RepositoryName;
  subject: Subject;
  /** The setting of that name. */
  alsoSearch: string[];
  /** Asked last, of a repository that has a match. */
  mayShow(repository: Repository): Promise<boolean>;
}

/** Another repository, and the author's failures as they would be read there. */
interface Neighbour {
  repository: Repository;
  bugs: Bugs;
  failures: Failure[];
}

/** Follows a maintainer's word, or else looks in the repository that owns the crashing code and in those listed. */
export async function withElsewhere(matches: Matches, search: Search): Promise<Matches> {
  const issueOf = ({ repository, issue }: ForeignVerdict): string => `${fullName(repository).toLowerCase()}#${issue}`;
  const standing = firstDistinct(matches.foreignVerdicts, issueOf, Number.POSITIVE_INFINITY);
  const sameAs = standing.find(({ kind }) => kind === "same-as");
  if (sameAs) return { ...matches, elsewhere: await knownByVerdict(sameAs, matches, search) };

  for (const name of placesToLook(matches, search)) {
    const neighbour = await openNeighbour(name, matches, search);
    const ruledOut = standing.filter(({ repository }) => sameRepository(repository, name)).map(({ issue }) => issue);
    const elsewhere = neighbour && knownByKey(neighbour, ruledOut, search.subject.reportedAt);
    if (elsewhere && (await search.mayShow(neighbour.repository))) return { ...matches, elsewhere };
  }
  return matches;
}

function placesToLook({ main, error }: Matches, { here, alsoSearch }: Search): RepositoryName[] {
  if (!main?.fingerprint?.keys.length && error?.fingerprint.kind !== "error") return [];
  const library = main?.crash.site && languageOf(main.crash).sourceLocation?.(main.crash.culprit ?? main.crash.site);
  const names = [main?.upstream ?? library?.repository ?? "", ...alsoSearch].flatMap(
    (text) => parseRepositoryName(text) ?? [],
  );
  return firstDistinct(names, (name) => fullName(name).toLowerCase(), names.length).filter(
    (name) => !sameRepository(name, here),
  );
}

async function openNeighbour(name: RepositoryName, matches: Matches, search: Search): Promise<Neighbour | null> {
  const entry = await search.database.findByName(name);
  if (!entry || sameRepository(entry, search.here)) return null;
  const repository = { id: entry.id, owner: entry.owner, name: entry.name };
  const catalog = search.database.catalog(entry);
  const codebase = { ...repository, packages: await catalog.records.packages() };
  const { main, errors } = collectEvidence({ ...search.subject.record, codebase });
  const failures = (main?.fingerprint ? [main] : errors).flatMap((found) => toFailure(found) ?? []);
  // A version that names no product, as in a form's field, is that of the repository where it was typed.
  const isTypedHere = ({ product, version }: Failure): boolean =>
    product === OWN_PROJECT && version === matches.evidence.facts.projectVersion;
  return {
    repository,
    bugs: await catalog.bugs(),
    failures: failures.map((failure) => (isTypedHere(failure) ? { ...failure, version: null } : failure)),
  };
}

function knownByKey({ repository, bugs, failures }: Neighbour, ruledOut: number[], reportedAt: string): Known | null {
  for (const { fingerprint, product, version } of failures) {
    const bug = fingerprint.kind === "refusal" ? null : bugs.ofNewFailure({ fingerprint, version, reportedAt });
    if (!bug || bug.reports.some(({ issue }) => ruledOut.includes(issue))) continue;
    const isError = fingerprint.kind === "error";
    const proof = { kind: isError ? "error" : "signature", sameKeyIssue: bug.canonical } as const;
    const known = compareWithFix(
      { issue: bug.canonical, proof, bug, failed: { product, version, isError } },
      repository,
    );
    return { ...withDoubt(known, bug, { fingerprint, reportedAt }), repository };
  }
  return null;
}

/** The issue need not be on record. Nothing is then known of its state. */
async function knownByVerdict(verdict: ForeignVerdict, matches: Matches, search: Search): Promise<Known | null> {
  const neighbour = await openNeighbour(verdict.repository, matches, search);
  const repository = neighbour?.repository ?? { ...verdict.repository, id: null };
  if (!(await search.mayShow(repository))) return null;
  const bug: Bug | null = neighbour?.bugs.ofIssue(verdict.issue) ?? null;
  const [failure] = neighbour?.failures ?? [];
  const product = bug?.fixedProduct ?? null;
  const shown = product && product !== OWN_PROJECT ? productVersion(product, matches.evidence.facts) : null;
  const failed = { product, version: failure?.product === product ? failure.version : shown, isError: !matches.main };
  const issue = bug?.canonical ?? verdict.issue;
  return { ...compareWithFix({ issue, proof: { kind: "maintainer" }, bug, failed }, repository), repository };
}

/** Matches an issue that the bot is about to answer. Another repository counts only if GitHub says that it is public now. */
export async function matchLive(
  { tracker, database }: RepositoryContext,
  record: IssueRecord,
  bugs: Bugs,
  { rules, alsoSearch }: Settings,
): Promise<Matches> {
  const { repository } = tracker;
  const subject = recordedSubject(record);
  const matches = match({ subject, bugs, rules, repository });
  if (!database) return matches;
  return withElsewhere(matches, {
    database,
    here: repository,
    subject,
    alsoSearch,
    mayShow: (other) => tracker.isPublic(other),
  });
}
