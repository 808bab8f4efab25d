// An in-memory GitHub with one app.
//
//   const github = new FakeGitHub({ now: () => clock });
//   const unmount = github.intercept();                    // or: const { url, close } = await github.listen();
//   const repo = github.addRepository("example/widget");   // installed; `maintainer` has the write role
//   const log = github.addGist({ "crash.log": text });     // or addAttachment(); both return the link
//   const webhook = repo.openIssue({ body: log });         // a change returns its webhook, and sends nothing
//   const { headers, body } = github.sign(webhook);        // or set `receiver`, and `await github.deliver(webhook)`
//   repo.botComments(1); repo.issue(1).labels; github.requests;
//
//   github.fault = ({ isWrite }) => (isWrite ? { status: 502, afterWrite: true } : undefined);
//   github.limits.writesPerHour = 500;
//
// What people can do in a repository is in github/repository.ts. Probot's options are in `github.app`.
import { createHmac } from "node:crypto";
import { answerApi } from "./github/api.ts";
import { failure } from "./github/http.ts";
import { answerLogHost, LOG_HOSTS } from "./github/log-hosts.ts";
import { FakeRepository } from "./github/repository.ts";
import type { Content, Installation, Limits, SignedWebhook, Webhook } from "./github/state.ts";
import { API_HOST, answerDirectly, intercept, listen, locate } from "./github/transports.ts";
import { World } from "./github/world.ts";

export type { FakeRepository, SignedWebhook, Webhook };

export interface LoggedRequest {
  method: string;
  host: string;
  /** Without `/api/v3` or the query. */
  path: string;
  query: string;
  authorization: string | null;
  /** Whether it would change a repository. Requests for tokens and GraphQL queries do not. */
  isWrite: boolean;
  /** Null until it is answered. */
  status: number | null;
}

export type Fault =
  /** An error in GitHub's form. With `afterWrite`, the request is carried out first. */
  | { status: number; message?: string; headers?: Record<string, string>; afterWrite?: boolean }
  /** Exactly this answer. */
  | Response
  /** No answer until the fake is unmounted or closed. */
  | "stall";

export class FakeGitHub {
  readonly requests: LoggedRequest[] = [];
  /** Asked before each request. Undefined lets it through, so this is also the place to change things mid-job. */
  fault: ((request: LoggedRequest) => Fault | undefined | Promise<Fault | undefined>) | null = null;
  /** The app's webhook endpoint, for `deliver` and for redeliveries. It gives the HTTP status. */
  receiver: ((webhook: SignedWebhook) => Promise<number>) | null = null;
  readonly #world: World;
  readonly #stalled: (() => void)[] = [];

  constructor(options: { now?: () => number; limits?: Partial<Limits> } = {}) {
    this.#world = new World(options.now ?? Date.now, (webhook) => this.#deliver(webhook, true));
    Object.assign(this.#world.limits, options.limits);
  }

  /** `id`, `slug`, `login`, `privateKey`, `webhookSecret`, and the changeable `permissions`, `events`, `webhookUrl`. */
  get app() {
    return this.#world.app;
  }

  get limits() {
    return this.#world.limits;
  }

  /** Every webhook so far, with those that the app's own writes caused. */
  get webhooks() {
    return this.#world.webhooks;
  }

  /** Every attempt to deliver one, oldest first. */
  get deliveries() {
    return this.#world.deliveries;
  }

  get writes() {
    return this.requests.filter(({ isWrite }) => isWrite);
  }

  /** With `installed: false`, call `install()` on it to get the webhook. `OWNER/.github` is added the same way. */
  addRepository(fullName: string, options: { installed?: boolean; isPrivate?: boolean } = {}) {
    const repository = new FakeRepository(this.#world, fullName, options.isPrivate ?? false);
    if (options.installed ?? true) repository.install();
    return repository;
  }

  /** A personal access token of this user. */
  addToken(login: string) {
    return this.#world.issueToken({ kind: "user", login });
  }

  /** A workflow's token for an installed repository. From then on, the app's writes appear as a workflow's do. */
  addWorkflowToken(repository: FakeRepository) {
    this.app.login = "github-actions[bot]";
    return this.#world.issueToken({ kind: "installation", installation: repository.installation as Installation });
  }

  /** Returns the gist's page. */
  addGist(files: Record<string, Content>, options: { owner?: string; id?: string } = {}) {
    const { owner = "reporter", id = this.#world.nextId().toString(16).padStart(32, "a") } = options;
    this.#world.gists.set(id, { id, owner, files });
    return `https://gist.github.com/${owner}/${id}`;
  }

  deleteGist(url: string) {
    this.#world.gists.delete(url.split("/").at(-1) ?? "");
  }

  /** Returns its link: the older `OWNER/NAME/files/` form if a repository is given. */
  addAttachment(name: string, content: Content, options: { repository?: FakeRepository; id?: number } = {}) {
    const { repository, id = this.#world.nextId() } = options;
    this.#world.attachments.set(String(id), { content, isPrivate: repository?.isPrivate ?? false });
    return `https://github.com/${repository?.fullName ?? "user-attachments"}/files/${id}/${encodeURIComponent(name)}`;
  }

  sign(webhook: Webhook, secret = this.app.webhookSecret): SignedWebhook {
    const body = JSON.stringify(webhook.payload);
    const headers = {
      "content-type": "application/json",
      "user-agent": "GitHub-Hookshot/fake",
      "x-github-delivery": webhook.id,
      "x-github-event": webhook.name,
      "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    };
    return { headers, body };
  }

  /** Sends a webhook to `receiver` and lists the attempt. With no receiver, or one that throws, the status is 0. */
  deliver(webhook: Webhook) {
    return this.#deliver(webhook, false);
  }

  async handle(request: Request): Promise<Response> {
    const call = await locate(request);
    const { method, host, path } = call;
    const logged: LoggedRequest = {
      method,
      host,
      path,
      query: call.query.toString(),
      authorization: request.headers.get("authorization"),
      isWrite: host === API_HOST && method !== "GET" && method !== "HEAD" && path.startsWith("/repos"),
      status: null,
    };
    this.requests.push(logged);
    const answer = async () =>
      host === API_HOST ? answerApi(this.#world, call, logged.isWrite) : answerLogHost(this.#world, call);
    const fault = await this.fault?.(logged);
    const response = fault === undefined ? await answer() : await this.#answerWithFault(fault, answer);
    if (!response.headers.has("date")) response.headers.set("date", new Date(this.#world.now()).toUTCString());
    logged.status = response.status;
    return response;
  }

  /**
   * Answers `fetch` for api.github.com and the log hosts, through nock. Returns the function that undoes it. With
   * `direct`, for tests of thousands of requests, those to the API go around nock.
   */
  intercept({ direct = false } = {}) {
    const handle = (request: Request) => this.handle(request);
    const unmounts = [intercept([API_HOST, ...LOG_HOSTS], handle), ...(direct ? [answerDirectly(handle)] : [])];
    return () => {
      this.#releaseStalled();
      for (const unmount of unmounts) unmount();
    };
  }

  /** Serves on 127.0.0.1: the API at the root and under `/api/v3`, other hosts as `/_host/HOSTNAME/path`. */
  async listen() {
    const server = await listen((request) => this.handle(request));
    const close = () => {
      this.#releaseStalled();
      return server.close();
    };
    return { url: server.url, close };
  }

  async #answerWithFault(fault: Fault, answer: () => Promise<Response>) {
    if (fault instanceof Response) return fault;
    if (fault === "stall") {
      await new Promise<void>((resolve) => this.#stalled.push(resolve));
      return failure(504, "We couldn't respond to your request in time.");
    }
    if (fault.afterWrite) await answer();
    return failure(fault.status, fault.message ?? "Server Error", fault.headers);
  }

  async #deliver(webhook: Webhook, isRedelivery: boolean) {
    const status = (await this.receiver?.(this.sign(webhook)).catch(() => 0)) ?? 0;
    // Real ids do not fit in a double.
    const id = 3_800_000_000_000_000_001n + BigInt(this.deliveries.length);
    this.deliveries.push({ id, webhook, status, isRedelivery, deliveredAt: this.#world.time() });
    return status;
  }

  #releaseStalled() {
    for (const release of this.#stalled.splice(0)) release();
  }
}
