// Real `git` does the work: it is on every runner, and GitHub's API would take a request for each file.
import { execFile } from "node:child_process";
import { GitError, isRefusal, toGitError } from "./git-error.ts";

const TIMEOUT_MS = 5 * 60 * 1000;
/** By itself, git waits for ever on a connection that has gone silent. */
const SILENCE_SECONDS = 45;

export interface GitRemoteOptions {
  /** Such as `https://github.com/OWNER/NAME`, without `.git`. */
  url: string;
  token: string;
  /** An empty directory, which becomes a bare repository. */
  directory: string;
  env: NodeJS.ProcessEnv;
}

/** A scratch repository, and the remote that it talks to. */
export class GitRemote {
  readonly #options: GitRemoteOptions;
  #url: string | undefined;

  constructor(options: GitRemoteOptions) {
    this.#options = options;
  }

  /** The address that has answered. */
  get url(): string {
    return this.#url ?? `${this.#options.url}.git`;
  }

  /** Makes the scratch repository. Doing so again is harmless. */
  async init(): Promise<void> {
    await this.run(["init", "--quiet", "--bare", "--template="]);
  }

  /** The commit that a ref of the remote points to, or null if there is no such ref. */
  async tip(ref: string): Promise<string | null> {
    const list = async (url: string): Promise<string | null> => {
      const listed = await this.text(["ls-remote", url, ref]);
      this.#url = url;
      return (
        listed
          .split("\n")
          .find((line) => line.endsWith(`\t${ref}`))
          ?.split("\t")[0] ?? null
      );
    };
    if (this.#url) return list(this.#url);
    // GitHub answers with and without `.git`, and a mirror may know only one of the two.
    return list(this.url).catch((first: unknown) =>
      // It is a refusal only if both addresses refuse.
      list(this.#options.url).catch((second: unknown) => Promise.reject(isRefusal(second) ? first : second)),
    );
  }

  async text(args: string[]): Promise<string> {
    return (await this.run(args)).toString().trim();
  }

  /** Runs git, and returns what it printed. The token goes in the environment, so no process list or error shows it. */
  run(args: string[], input: Uint8Array = new Uint8Array()): Promise<Buffer> {
    const { url, token, directory, env: inherited } = this.#options;
    // The runner's own settings, such as a proxy or a certificate, stay in force.
    const count = Number(inherited.GIT_CONFIG_COUNT ?? 0);
    // Git ignores HTTP_PROXY in capitals, and does not use it for HTTPS as the rest of the program does.
    const httpProxy = inherited.http_proxy ?? inherited.HTTP_PROXY;
    const env = {
      GIT_HTTP_LOW_SPEED_LIMIT: "1",
      GIT_HTTP_LOW_SPEED_TIME: String(SILENCE_SECONDS),
      ...inherited,
      http_proxy: httpProxy,
      https_proxy: (inherited.https_proxy ?? inherited.HTTPS_PROXY) || httpProxy,
      // Failures are told apart by their English words.
      LC_ALL: "C",
      GIT_DIR: directory,
      GIT_TERMINAL_PROMPT: "0",
      GIT_CONFIG_COUNT: String(count + 1),
      [`GIT_CONFIG_KEY_${count}`]: `http.${new URL("/", url)}.extraHeader`,
      [`GIT_CONFIG_VALUE_${count}`]: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
    };
    const options = { env, cwd: directory, encoding: "buffer", maxBuffer: Infinity, timeout: TIMEOUT_MS } as const;
    return new Promise((resolve, reject) => {
      const child = execFile("git", args, options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        if (error.code === "ENOENT") return reject(new Error("git is not installed: install it, or use --store."));
        if (error.killed) return reject(new GitError("outage", `git ${args[0]} timed out`));
        reject(toGitError(`git ${args[0]} failed: ${stderr.toString().trim() || error.signal}`));
      });
      // If git ends before it has read its input, its exit status tells why.
      child.stdin?.on("error", () => {}).end(input);
    });
  }
}
