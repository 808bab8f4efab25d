import type { Comment, Tracker } from "./tracker.ts";

const MAINTAINER_ASSOCIATIONS = new Set(["OWNER", "MEMBER", "COLLABORATOR"]);

export function hasMaintainerAssociation({ association }: Pick<Comment, "association">): boolean {
  return MAINTAINER_ASSOCIATIONS.has(association);
}

/**
 * Whether a comment is a maintainer's word. The association hides an organisation's private members, so failing that
 * the role is asked for. That can cost a request: call this only for a comment that would change something.
 */
export async function isByMaintainer(comment: Comment, tracker: Tracker): Promise<boolean> {
  return hasMaintainerAssociation(comment) || tracker.isMaintainer(comment);
}
