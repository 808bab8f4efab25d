// Real `git` does the work: it is on every runner, and GitHub's API would take a request for each file.
import { execFile } from "node:child_process";

const TIMEOUT_MS = 5 * 60 * 1000;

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
    return list(this.url).catch((error: unknown) => list(this.#options.url).catch(() => Promise.reject(error)));
  }

  async text(args: string[]): Promise<string> {
    return (await this.run(args)).toString().trim();
  }

  /** Runs git, and returns what it printed. The token goes in the environment, so no process list or error shows it. */
  run(args: string[], input: Uint8Array = new Uint8Array()): Promise<Buffer> {
    const { url, token, directory, env: inherited } = this.#options;
    // The runner's own settings, such as a proxy or a certificate, stay in force.
    const count = Number(inherited.GIT_CONFIG_COUNT ?? 0);
    const env = {
      ...inherited,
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
        reject(new Error(`git ${args[0]} failed: ${stderr.toString().trim().replaceAll("\n", " ") || error.signal}`));
      });
      // If git ends before it has read its input, its exit status tells why.
      child.stdin?.on("error", () => {}).end(input);
    });
  }
}
