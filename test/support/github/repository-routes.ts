// The REST API below /repos/OWNER/NAME.
import { createHash } from "node:crypto";
import { bytes, type Call, failure, json, noContent, notFound, paged, type Routes, redirect } from "./http.ts";
import { commentJson, eventJson, issueJson, labelJson, releaseJson, repositoryJson, userJson } from "./json.ts";
import type { FakeRepository } from "./repository.ts";
import type { Caller, Limits, Role, StoredComment, StoredIssue } from "./state.ts";

export const NOT_ACCESSIBLE = "Resource not accessible by integration";

const COMMENT_LIMIT = 65_536;
const RELEASE_LIMIT = 1000;
const LABEL_LIMIT = 50;
const INLINE_FILE_LIMIT = 1024 * 1024;
const ROLES: Role[] = ["read", "triage", "write", "maintain", "admin"];
const REACTIONS = ["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"];

interface Context {
  call: Call;
  caller: Caller;
  repository: FakeRepository;
  limits: Limits;
  /** Who a write is made as. */
  login: string;
}

export const REPOSITORY_ROUTES: Routes<Context> = {
  "GET /": ({ repository }) => json(repositoryJson(repository)),

  "GET /issues": ({ call, repository, limits }) => {
    if (Number(call.query.get("page")) > limits.highestPage) {
      return failure(422, "Pagination with the page parameter is not supported for large datasets");
    }
    const state = call.query.get("state") ?? "open";
    const issues = [...repository.issues.values()].filter((issue) => state === "all" || issue.state === state);
    return paged(call, select(call, issues, "desc"), (page) => page.map((issue) => issueJson(repository, issue)));
  },
  "GET /issues/comments": (context) => {
    const { call, repository, limits } = context;
    return listComments(
      context,
      select(call, [...repository.comments.values()], "asc").slice(0, limits.listedComments),
    );
  },

  "GET /issues/comments/:id": onComment(({ repository }, comment) => json(commentJson(repository, comment))),
  "PATCH /issues/comments/:id": onComment(({ call, repository, login }, comment) => {
    const refusal = refuseBody(call);
    if (refusal) return refusal;
    repository.editComment(comment.id, String(call.body.body), login);
    return json(commentJson(repository, comment));
  }),
  "DELETE /issues/comments/:id": onComment(({ repository, login }, comment) => {
    repository.deleteComment(comment.id, login);
    return noContent();
  }),
  "POST /issues/comments/:id/reactions": onComment(({ call, repository, login }, comment) => {
    const content = String(call.body.content);
    if (!REACTIONS.includes(content)) return failure(422, "Validation Failed");
    if (repository.issue(comment.issue).locked) return failure(403, "Unable to react because issue is locked.");
    const isNew = !comment.reactions.some((each) => each.author === login && each.content === content);
    if (isNew) comment.reactions.push({ author: login, content });
    return json({ id: comment.id, content, user: userJson(login) }, isNew ? 201 : 200);
  }),

  "GET /issues/:number": onIssue(({ repository }, issue) => json(issueJson(repository, issue))),
  "GET /issues/:number/comments": onIssue((context, issue) => listComments(context, issue.comments)),
  "POST /issues/:number/comments": onIssue(({ call, repository, login }, issue) => {
    if (issue.locked && !repository.roles.has(login))
      return failure(403, "Unable to create comment because issue is locked.");
    const refusal = refuseBody(call);
    if (refusal) return refusal;
    const { commentId } = repository.addComment(issue.number, String(call.body.body), { author: login });
    return json(commentJson(repository, repository.comment(commentId)), 201);
  }),
  "GET /issues/:number/events": onIssue(({ call, repository }, issue) => {
    const events = issue.events.filter(({ source }) => !source);
    return paged(call, events, (page) => page.map((event) => eventJson(repository, event)));
  }),
  "GET /issues/:number/timeline": onIssue(({ call, repository }, issue) => {
    // Ids rise with time, across kinds.
    const entries = [...issue.events, ...issue.comments].sort((a, b) => a.id - b.id);
    return paged(call, entries, (page) =>
      page.map((entry) =>
        "event" in entry ? eventJson(repository, entry) : { event: "commented", ...commentJson(repository, entry) },
      ),
    );
  }),
  "POST /issues/:number/labels": onIssue(({ call, repository, login }, issue) => {
    const { labels } = call.body;
    const isValid = Array.isArray(labels) && labels.length > 0 && labels.every((name) => name.length <= LABEL_LIMIT);
    if (!isValid) return failure(422, "Validation Failed");
    for (const name of labels) {
      if (!issue.labels.includes(repository.findLabel(name) ?? name)) repository.addLabel(issue.number, name, login);
    }
    return json(issue.labels.map(labelJson));
  }),
  "DELETE /issues/:number/labels/:name": onIssue(({ repository, login }, issue, name) => {
    const label = repository.findLabel(name);
    if (!label || !issue.labels.includes(label)) return failure(404, "Label does not exist");
    repository.removeLabel(issue.number, label, login);
    return json(issue.labels.map(labelJson));
  }),

  "GET /labels": ({ call, repository }) => paged(call, [...repository.labels], (page) => page.map(labelJson)),
  "GET /labels/:name": ({ repository }, name) => {
    const label = repository.findLabel(name);
    return label ? json(labelJson(label)) : notFound();
  },

  "GET /collaborators/:login/permission": ({ caller, repository }, login) => {
    if (caller.kind === "anonymous") return failure(401, "Requires authentication");
    if (caller.kind === "user" && !permissionsOf(repository, caller.login).push) {
      return failure(403, "Must have push access to view collaborator permission.");
    }
    if (login.endsWith("[bot]")) return failure(404, `${login} is not a user`);
    const permissions = permissionsOf(repository, login);
    const permission = permissions.admin ? "admin" : permissions.push ? "write" : "read";
    const roleName = repository.roles.get(login)?.name ?? "read";
    return json({ permission, role_name: roleName, user: { ...userJson(login), permissions, role_name: roleName } });
  },

  "GET /releases": ({ call, repository }) => {
    const skipped = (Number(call.query.get("page") ?? 1) - 1) * Number(call.query.get("per_page") ?? 30);
    if (skipped >= RELEASE_LIMIT) return failure(422, `Only the first ${RELEASE_LIMIT} results are available.`);
    return paged(call, repository.releases, (page) => page.map((release) => releaseJson(repository, release)));
  },
  "GET /pulls/:number": ({ repository }, number) => {
    const pull = repository.issues.get(Number(number))?.pull;
    if (!pull) return notFound();
    return json({
      number: Number(number),
      merged_at: pull.mergedAt,
      merge_commit_sha: pull.commit,
      base: { ref: pull.base },
    });
  },
  "GET /compare/*": ({ repository }, range) => {
    const [tag = "", commit = ""] = range.split("...");
    const held = repository.tags.get(tag);
    const branch = [...repository.branches.values()]
      .map((merges) => merges.map((merge) => merge.commit))
      .find((commits) => commits.includes(commit));
    if (!held || !branch) return notFound();
    if (held.includes(commit)) return json({ status: held.at(-1) === commit ? "identical" : "behind" });
    return json({ status: held.every((each) => branch.includes(each)) ? "ahead" : "diverged" });
  },
  "GET /commits/:sha/pulls": ({ call, repository }, sha) => {
    const pulls = [...repository.issues.values()].filter(({ pull }) => pull?.commit === sha);
    return paged(call, pulls, (page) => page.map(({ number, pull }) => ({ number, merged_at: pull?.mergedAt })));
  },
  "GET /contents/*": ({ call, repository }, path) => {
    const file = repository.file(path, call.query.get("ref") ?? undefined);
    if (file === undefined) return notFound();
    if (call.headers.get("accept")?.includes(".raw"))
      return bytes(file, "application/vnd.github.raw+json; charset=utf-8");
    const content = Buffer.from(file);
    const inline =
      content.length > INLINE_FILE_LIMIT
        ? { encoding: "none", content: "" }
        : { encoding: "base64", content: content.toString("base64") };
    return json({
      type: "file",
      path,
      size: content.length,
      sha: createHash("sha1").update(content).digest("hex"),
      ...inline,
    });
  },
};

function onIssue(handler: (context: Context, issue: StoredIssue, name: string) => Response) {
  return (context: Context, number: string, name = "") => {
    const { call, repository } = context;
    const issue = repository.issues.get(Number(number));
    if (issue) return handler(context, issue, name);
    const moved = repository.departed.get(Number(number));
    if (moved === undefined) return notFound();
    if (moved === null) return failure(410, "This issue was deleted");
    const rest = call.path.split(`/issues/${number}`)[1] ?? "";
    const location = `${call.root}/repositories/${moved.repository.id}/issues/${moved.number}${rest}`;
    return redirect(call.method === "GET" ? 301 : 307, location);
  };
}

function onComment(handler: (context: Context, comment: StoredComment) => Response) {
  return (context: Context, id: string) => {
    const comment = context.repository.comments.get(Number(id));
    return comment ? handler(context, comment) : notFound();
  };
}

function listComments({ call, repository }: Context, comments: StoredComment[]) {
  return paged(call, comments, (page) => page.map((comment) => commentJson(repository, comment)));
}

/** Applies `since`, `sort` and `direction`. */
function select<Item extends StoredIssue | StoredComment>({ query }: Call, items: Item[], usualDirection: string) {
  const since = Date.parse(query.get("since") ?? "") || 0;
  const field = query.get("sort") === "updated" ? "updatedAt" : "createdAt";
  const sorted = items
    .map((item) => ({ item, time: Date.parse(item[field]) }))
    .filter(({ item }) => Date.parse(item.updatedAt) >= since)
    .sort((a, b) => a.time - b.time || a.item.id - b.item.id)
    .map(({ item }) => item);
  return (query.get("direction") ?? usualDirection) === "asc" ? sorted : sorted.reverse();
}

function refuseBody({ body: { body } }: Call) {
  if (typeof body !== "string" || body.trim() === "") return failure(422, "Validation Failed: body cannot be blank");
  const isTooLong = [...body].length > COMMENT_LIMIT;
  return isTooLong
    ? failure(422, `Validation Failed: body is too long (maximum is ${COMMENT_LIMIT} characters)`)
    : null;
}

function permissionsOf(repository: FakeRepository, login: string) {
  const has = (role: Role) => ROLES.indexOf(repository.roles.get(login)?.base ?? "read") >= ROLES.indexOf(role);
  return { pull: true, triage: has("triage"), push: has("write"), maintain: has("maintain"), admin: has("admin") };
}
