import pMemoize from "p-memoize";
import * as z from "zod";
import { hasMaintainerAssociation } from "../association.ts";
import { isForbidden, isGone, nullIf } from "./errors.ts";
import type { RepositoryApi } from "./repository.ts";
import { authorShape, commentShape, type issueShape, toComment } from "./shapes.ts";

const MAINTAINER_ROLES = new Set(["triage", "write", "maintain", "admin"]);

const permissionShape = z.object({
  permission: z.string(),
  role_name: z.string().nullish(),
  user: z.object({ permissions: z.object({ triage: z.boolean().nullish() }).nullish() }).nullish(),
});
const eventShape = z.object({ event: z.string().nullish(), actor: authorShape });

/** Who may triage one repository. Each person's role is asked for once. */
export class Roles {
  readonly #api: RepositoryApi;
  #mayAsk: boolean;

  constructor(api: RepositoryApi, mayAsk: boolean) {
    this.#api = api;
    this.#mayAsk = mayAsk;
  }

  /** Whether somebody has the triage role or above. Null for a token that may not ask, such as one that cannot push. */
  readonly canTriage = pMemoize(async (login: string): Promise<boolean | null> => {
    if (!this.#mayAsk) return null;
    try {
      const answer = await this.#api.send({ url: `/collaborators/${encodeURIComponent(login)}/permission` });
      // `permission` shows the triage role as "read", and a custom role has a name of its own.
      const { permission, role_name, user } = answer.as(permissionShape);
      return (
        MAINTAINER_ROLES.has(permission) || MAINTAINER_ROLES.has(role_name ?? "") || user?.permissions?.triage === true
      );
    } catch (error) {
      if (isGone(error)) return false;
      if (!isForbidden(error)) throw error;
      this.#mayAsk = false;
      return null;
    }
  });

  async closedByMaintainer(issue: z.output<typeof issueShape>): Promise<boolean> {
    const closer = issue.closed_by ? authorShape.parse(issue.closed_by) : await this.#lastCloser(issue.number);
    if (!closer || closer.isBot) return false;
    const isAuthor = closer.login === issue.user.login;
    if (isAuthor && hasMaintainerAssociation({ association: issue.author_association ?? "NONE" })) return true;
    // Where roles are hidden, it is enough that GitHub lets nobody below triage close another person's issue.
    if ((await this.canTriage(closer.login)) ?? !isAuthor) return true;
    if (isAuthor || issue.comments === 0) return false;
    // Only a comment shows the association of somebody who is not the author.
    const comments = await nullIf(this.#api.list(`/issues/${issue.number}/comments`, commentShape), isGone);
    return (comments ?? []).some(
      (raw) => raw.user.login === closer.login && hasMaintainerAssociation(toComment(raw, issue.number)),
    );
  }

  /** Not every server's list of issues has `closed_by`. */
  async #lastCloser(issue: number): Promise<z.output<typeof authorShape> | undefined> {
    const events = await nullIf(this.#api.list(`/issues/${issue}/events`, eventShape), isGone);
    return events?.findLast(({ event }) => event === "closed")?.actor;
  }
}
