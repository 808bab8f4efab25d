import type { RepositoryName } from "../../tracker/tracker.ts";

/** A mention of an issue or a pull request. */
export interface Reference {
  /** Null for a bare `#N`. */
  repository: RepositoryName | null;
  number: number;
  /** True only when a URL says so: `#N` may be either. */
  isPullRequest: boolean;
}

const NAME = String.raw`[\w.-]{1,100}`;
// https://github.com/octo/widget/issues/16689
const AS_URL = String.raw`https?://[\w.:-]{1,100}/(?<urlOwner>${NAME})/(?<urlName>${NAME})/(?<kind>issues|pull)/`;
// octo/widget#16689, #16689 or GH-16689
const AS_SHORTHAND = String.raw`(?<![\w&/.-])(?:(?<owner>${NAME})/(?<name>${NAME})#|#|gh-)`;

/** The source of a pattern for one reference, for use with the `i` flag. `parseReference` reads its groups. */
export const REFERENCE = String.raw`(?:${AS_URL}|${AS_SHORTHAND})(?<number>[1-9]\d{0,8})\b`;

export function parseReference(match: RegExpMatchArray): Reference {
  const groups = match.groups ?? {};
  const owner = groups.urlOwner ?? groups.owner;
  const name = groups.urlName ?? groups.name;
  return {
    repository: owner && name ? { owner, name } : null,
    number: Number(groups.number),
    isPullRequest: groups.kind === "pull",
  };
}
