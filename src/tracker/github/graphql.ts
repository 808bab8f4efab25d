import * as z from "zod";
import { GitHubError } from "../errors.ts";
import { fullName } from "../names.ts";
import type { PullRequest } from "../tracker.ts";
import { isGone, nullIf, rateLimitError } from "./errors.ts";
import type { RepositoryApi } from "./repository.ts";
import { timeShape } from "./shapes.ts";

// GitHub Enterprise Server has REST at https://HOST/api/v3 and GraphQL at https://HOST/api/graphql
const ENTERPRISE_SUFFIX = /\/api\/v3\/?$/;

/** A deleted issue, a field that the token may not see, or one that an older server lacks. No retry would mend these. */
const LASTING_ERRORS = new Set(["NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES", "undefinedField"]);

const errorShape = z
  .object({ type: z.string().nullish(), extensions: z.object({ code: z.string().nullish() }).nullish() })
  .transform(({ type, extensions }) => type ?? extensions?.code ?? "an error");
const envelopeShape = z.object({
  data: z.object({ repository: z.unknown() }).nullish(),
  errors: z.array(errorShape).nullish(),
});
const targetShape = z.object({ number: z.number(), repository: z.object({ nameWithOwner: z.string() }) });
const duplicatesShape = z.record(z.string(), z.object({ duplicateOf: targetShape.nullish() }).nullable());
const linkedShape = z.object({
  issue: z.object({
    closedByPullRequestsReferences: z.object({
      nodes: z.array(targetShape.extend({ mergedAt: timeShape.nullable() }).nullable()),
    }),
  }),
});

/** Asks for what REST omits: a duplicate's original, and linked pull requests. Without GraphQL, both are empty. */
export class GraphqlExtras {
  readonly #api: RepositoryApi;
  #isAvailable: boolean;

  constructor(api: RepositoryApi, isAvailable: boolean) {
    this.#api = api;
    this.#isAvailable = isAvailable;
  }

  /** For issues that were closed as duplicates, the original of each that has one in this repository. */
  async originals(issues: number[]): Promise<Map<number, number>> {
    const originals = new Map<number, number>();
    if (issues.length === 0) return originals;
    const fields = issues.map(
      (number) => `i${number}: issue(number: ${number}) { duplicateOf { number repository { nameWithOwner } } }`,
    );
    const found = duplicatesShape.safeParse(await this.#query(fields.join(" "))).data;
    for (const number of issues) {
      const original = found?.[`i${number}`]?.duplicateOf;
      if (original && this.#isHere(original)) originals.set(number, original.number);
    }
    return originals;
  }

  /** The merged pull requests that are linked to an issue, by a keyword or by hand. */
  async linkedPullRequests(issue: number): Promise<PullRequest[]> {
    const answer = await this.#query(
      `issue(number: ${issue}) { closedByPullRequestsReferences(first: 25, includeClosedPrs: true) ` +
        "{ nodes { number mergedAt repository { nameWithOwner } } } }",
    );
    const nodes = linkedShape.safeParse(answer).data?.issue.closedByPullRequestsReferences.nodes ?? [];
    return nodes.flatMap((node) =>
      node?.mergedAt && this.#isHere(node) ? [{ number: node.number, mergedAt: node.mergedAt }] : [],
    );
  }

  /** Throws on a rate limit, an outage or a partial answer, so that the job is retried and no empty result is stored. */
  async #query(fields: string): Promise<unknown> {
    if (!this.#isAvailable) return null;
    const { client, repository } = this.#api;
    const url = ENTERPRISE_SUFFIX.test(client.baseUrl)
      ? client.baseUrl.replace(ENTERPRISE_SUFFIX, "/api/graphql")
      : "/graphql";
    const body = {
      query: `query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ${fields} } }`,
      variables: { owner: repository.owner, name: repository.name },
    };
    const answer = await nullIf(client.send({ method: "POST", url, body }), isGone, isUnsupported);
    if (answer === null) {
      this.#isAvailable = false;
      return null;
    }
    const { data, errors } = answer.as(envelopeShape);
    if (errors?.some((error) => error.startsWith("RATE_LIMIT"))) throw rateLimitError(answer.headers, client.now());
    const failure = errors?.find((error) => !LASTING_ERRORS.has(error));
    if (failure) throw new GitHubError(null, `GitHub's GraphQL API answered with ${failure}`);
    return data?.repository;
  }

  #isHere(target: z.output<typeof targetShape>): boolean {
    return target.repository.nameWithOwner.toLowerCase() === fullName(this.#api.repository).toLowerCase();
  }
}

function isUnsupported(error: unknown): boolean {
  return error instanceof GitHubError && error.status !== null && (error.status < 500 || error.status === 501);
}
