// The fake GitHub, with one workflow and its runs.
import { FakeGitHub, type FakeRepository } from "./fake-github.ts";

const FILE = "inquest.yml";

const toSeconds = (time: number) => new Date(time - (time % 1000)).toISOString();

export class FakeActions extends FakeGitHub {
  /** When the workflow's file was pushed. */
  addedAt: number;
  /** When anything was last pushed, if that was later. */
  pushedAt: number | null = null;
  /** False as in a private repository whose workflow lacks `actions: read`. */
  showsRuns = true;
  readonly #runs: { run_number: number; created_at: string; conclusion: string | null }[] = [];
  readonly #now: () => number;

  constructor(options: ConstructorParameters<typeof FakeGitHub>[0] = {}) {
    super(options);
    this.#now = options.now ?? Date.now;
    this.addedAt = this.#now();
  }

  /** Lists a run, and gives the runner's variables for it. One that never ends stands for a cancelled one. */
  addRun(repository: FakeRepository) {
    const run = { run_number: this.#runs.length + 1, created_at: toSeconds(this.#now()), conclusion: null };
    this.#runs.unshift(run);
    return {
      env: {
        GITHUB_REPOSITORY_ID: String(repository.id),
        GITHUB_RUN_NUMBER: String(run.run_number),
        GITHUB_WORKFLOW_REF: `${repository.fullName}/.github/workflows/${FILE}@refs/heads/main`,
      },
      end: (status: number | null) => Object.assign(run, { conclusion: status === 0 ? "success" : "failure" }),
    };
  }

  /** The other fake goes first, so that its faults and limits hold here too. */
  override async handle(request: Request) {
    const response = await super.handle(request);
    const { pathname, searchParams } = new URL(request.url);
    const [, root, , , ...rest] = pathname.split("/");
    if (root === "repos" && rest.length === 0 && response.ok) {
      const pushed_at = toSeconds(this.pushedAt ?? this.addedAt);
      return Response.json({ ...(await response.json()), pushed_at });
    }
    if (response.status !== 404 || !rest.join("/").startsWith(`actions/workflows/${FILE}`)) return response;
    if (!this.showsRuns) return Response.json({ message: "Resource not accessible by integration" }, { status: 403 });
    if (rest.at(-1) === FILE) return Response.json({ created_at: toSeconds(this.addedAt) });
    const workflow_runs = this.#runs.filter(({ conclusion }) => conclusion === searchParams.get("status"));
    return Response.json({ workflow_runs });
  }
}
