import type { GitRemote } from "./git-remote.ts";
import { isKey } from "./keys.ts";
import { MemoryStore } from "./memory.ts";
import { ConflictError, type Store, type StoredBlob, type WriteCondition } from "./store.ts";

// 100644 blob 8ab686eafeb1f44702738c8b0f24f2567c36da6d	data/42/issues/17.json
const TREE_LINE = /^\d+ blob (?<object>[\da-f]+)\t(?<key>.+)$/gm;
/** Where the scratch repository keeps the commit that it is about to push. */
const OUTGOING = "refs/outgoing";

/**
 * The files of one git ref, held in memory. Nothing reaches the remote until `push`, which replaces the ref with one
 * commit that has no parent: so old data does not pile up, and a workflow's token is allowed to push it.
 */
export class GitRefStore implements Store {
  readonly location: string;
  readonly #remote: GitRemote;
  readonly #files = new MemoryStore();
  readonly #changed = new Set<string>();
  /** The commit that the files came from. */
  #base: string | null = null;
  /** The commits that were sent with no answer. The ref may have come to be one of them. */
  readonly #unconfirmed = new Set<string>();

  private constructor(remote: GitRemote, ref: string) {
    this.#remote = remote;
    this.location = ref;
  }

  /** Fetches the ref and nothing else. One that does not exist yet is an empty store. It can be tried again. */
  static async fetch(remote: GitRemote, ref: string): Promise<GitRefStore> {
    const store = new GitRefStore(remote, ref);
    await remote.init();
    if (await remote.tip(ref)) await store.#load();
    return store;
  }

  get(key: string): Promise<StoredBlob | null> {
    return this.#files.get(key);
  }

  async put(key: string, bytes: Uint8Array, condition?: WriteCondition): Promise<string> {
    const version = await this.#files.put(key, bytes, condition);
    this.#changed.add(key);
    return version;
  }

  async delete(key: string): Promise<void> {
    await this.#files.delete(key);
    this.#changed.add(key);
  }

  list(prefix: string): AsyncIterable<string> {
    return this.#files.list(prefix);
  }

  /**
   * Saves the changes, if there are any. Throws `ConflictError` if the ref has moved since it was fetched. After any
   * other failure it can be tried again.
   */
  async push(): Promise<void> {
    if (this.#changed.size === 0) return;
    if (this.#unconfirmed.size > 0) {
      const tip = await this.#remote.tip(this.location);
      if (tip && this.#unconfirmed.has(tip)) this.#base = tip;
    }
    const commit = await this.#commit();
    if (commit !== this.#base) await this.#send(commit);
    this.#base = commit;
    this.#changed.clear();
    this.#unconfirmed.clear();
  }

  async #send(commit: string): Promise<void> {
    const [remote, ref] = [this.#remote, this.location];
    const lease = `--force-with-lease=${ref}:${this.#base ?? ""}`;
    this.#unconfirmed.add(commit);
    try {
      await remote.run(["push", "--quiet", "--no-verify", lease, remote.url, `${commit}:${ref}`]);
    } catch (error) {
      // Git words a lost race in several ways, and a push can succeed while its answer is lost. The ref itself tells.
      const tip = await remote.tip(ref);
      if (tip !== commit) throw tip === this.#base ? error : new ConflictError(ref);
    }
  }

  async #load(): Promise<void> {
    const remote = this.#remote;
    await remote.run([
      "fetch",
      "--quiet",
      "--depth=1",
      "--no-tags",
      "--no-auto-gc",
      remote.url,
      `+${this.location}:${this.location}`,
    ]);
    this.#base = await remote.text(["rev-parse", this.location]);
    const files = [...(await remote.text(["ls-tree", "-r", this.#base])).matchAll(TREE_LINE)]
      .map(({ groups }) => ({ object: groups?.object ?? "", key: groups?.key ?? "" }))
      .filter(({ key }) => isKey(key));
    // For each object, git prints a line with its size, then its bytes, then a line break.
    const objects = Buffer.from(files.map(({ object }) => `${object}\n`).join(""));
    const output = await remote.run(["cat-file", "--batch=%(objectsize)", "--buffer"], objects);
    let offset = 0;
    for (const { key } of files) {
      const start = output.indexOf("\n", offset) + 1;
      const end = start + Number(output.toString("ascii", offset, start));
      await this.#files.put(key, output.subarray(start, end));
      offset = end + 1;
    }
  }

  /** Makes the commit in the scratch repository, from the base's tree and the changes. If they cancel out, gives the base. */
  async #commit(): Promise<string> {
    const remote = this.#remote;
    const tree = this.#base && (await remote.text(["rev-parse", `${this.#base}^{tree}`]));
    const parts: (string | Uint8Array)[] = [
      `commit ${OUTGOING}\ncommitter Inquest <> now\ndata <<END\nInquest's database\nEND\n`,
      tree ? `M 040000 ${tree} ""\n` : "",
    ];
    for (const key of this.#changed) {
      const blob = await this.#files.get(key);
      parts.push(
        ...(blob ? [`M 100644 inline ${key}\ndata ${blob.bytes.length}\n`, blob.bytes, "\n"] : [`D ${key}\n`]),
      );
    }
    const stream = Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
    await remote.run(["fast-import", "--quiet", "--force", "--date-format=now"], stream);
    const isSame = tree === (await remote.text(["rev-parse", `${OUTGOING}^{tree}`]));
    return isSame && this.#base ? this.#base : remote.text(["rev-parse", OUTGOING]);
  }
}
