import type { RepositoryName } from "./tracker.ts";

const OWNER = String.raw`(?<owner>\w[\w-]{0,99})`;
const OWNER_AND_NAME = String.raw`${OWNER}/(?<name>[\w.-]{1,100}?)`;
const SITE = String.raw`(?:https?://[\w.:-]{1,255}/|(?:www\.)?github\.com/)`;
const NUMBER = String.raw`(?<number>[1-9]\d{0,9})`;

// octo, or https://github.com/octo
const OWNER_ALONE = new RegExp(`^(?:${SITE}|@)?${OWNER}/?$`, "i");
// octo/widget
const REPOSITORY = new RegExp(`^${OWNER_AND_NAME}$`);
// https://github.com/octo/widget.git
const REPOSITORY_URL = new RegExp(
  String.raw`^(?:${SITE}|git@[\w.-]{1,255}:)${OWNER_AND_NAME}(?:\.git)?(?:[/?#]|$)`,
  "i",
);
// octo/widget#16689
const ISSUE = new RegExp(`^(?:${OWNER_AND_NAME})?#${NUMBER}$`);
// https://github.com/octo/widget/issues/16689#issuecomment-345
const ISSUE_URL = new RegExp(`^${SITE}${OWNER_AND_NAME}/issues/${NUMBER}(?:[/?#]|$)`, "i");

/** Reads `OWNER/NAME`, or the URL of a repository or of anything in it. */
export function parseRepositoryName(text: string): RepositoryName | null {
  return repositoryOf(REPOSITORY_URL.exec(text.trim()) ?? REPOSITORY.exec(text.trim()));
}

/** Reads `OWNER`, or an owner's URL. */
export function parseOwner(text: string): string | null {
  return OWNER_ALONE.exec(text.trim())?.groups?.owner ?? null;
}

/** Reads `OWNER/NAME#N` or an issue's URL, and `#N` if there is a `context`. */
export function parseIssueReference(
  text: string,
  context?: RepositoryName,
): { repository: RepositoryName; number: number } | null {
  const match = ISSUE.exec(text.trim()) ?? ISSUE_URL.exec(text.trim());
  if (!match) return null;
  const repository = match.groups?.owner ? repositoryOf(match) : context;
  if (!repository) return null;
  return { repository: { owner: repository.owner, name: repository.name }, number: Number(match.groups?.number) };
}

/** GitHub ignores case in names. */
export function sameRepository(a: RepositoryName, b: RepositoryName): boolean {
  return fullName(a).toLowerCase() === fullName(b).toLowerCase();
}

export function fullName(repository: RepositoryName): string {
  return `${repository.owner}/${repository.name}`;
}

function repositoryOf(match: RegExpExecArray | null): RepositoryName | null {
  const { owner, name } = match?.groups ?? {};
  // These two would climb out of a URL or a store key.
  return owner && name && name !== "." && name !== ".." ? { owner, name } : null;
}
