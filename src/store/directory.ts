import { createHash } from "node:crypto";
import { readFileSync, renameSync, statSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { changeUnderLock, type LockedChange, removeAbandoned } from "./directory-lock.ts";
import { flushDirectory, hasCode, isMissing, makeDirectories } from "./file-system.ts";
import { checkKey, checkPrefix, isKey } from "./keys.ts";
import { ConflictError, type Store, type StoredBlob, type WriteCondition } from "./store.ts";

/** Holds locks and unfinished writes. No key can have this name. */
const PENDING = "+pending";

const WRITE_REFUSALS = {
  EROFS: "it is on a read-only disk: mount that for writing",
  EACCES: "it is read-only for this user: check its permissions",
  EPERM: "it is read-only for this user: check its owner and attributes",
};

/**
 * One plain file for each key, shared safely between processes. A write is on disk when it resolves. A version is a hash
 * of the content, so the directory can be copied, or kept in git.
 */
export class DirectoryStore implements Store {
  readonly location: string;
  readonly #root: string;
  #isSwept = false;

  constructor(path: string) {
    this.location = path;
    this.#root = resolve(path);
  }

  async get(key: string): Promise<StoredBlob | null> {
    const file = await readFile(this.#pathOf(key)).catch(nullIfMissing);
    return file && { bytes: new Uint8Array(file.buffer, file.byteOffset, file.length), version: versionOf(file) };
  }

  async put(key: string, bytes: Uint8Array, condition?: WriteCondition): Promise<string> {
    const path = this.#pathOf(key);
    await this.#change(key, {
      prepare: (token) => writeFile(token, bytes, { flush: true }),
      commit: (token) => {
        if (condition && condition.ifVersion !== versionAt(path)) throw new ConflictError(key);
        renameSync(token, path);
      },
    });
    return versionOf(bytes);
  }

  async delete(key: string): Promise<void> {
    const path = this.#pathOf(key);
    if (!isFile(path)) return;
    await this.#change(key, {
      prepare: (token) => mkdir(token),
      commit: (token) => {
        if (isFile(path)) renameSync(path, join(token, "deleted"));
      },
    });
  }

  async *list(prefix: string): AsyncIterable<string> {
    checkPrefix(prefix);
    const entries = await readdir(join(this.#root, prefix), { withFileTypes: true }).catch(nullIfMissing);
    // A directory is sorted as `name/`, so that the keys inside it come out in order among the files beside it.
    const keys = (entries ?? [])
      .filter((entry) => (entry.isFile() || entry.isDirectory()) && isKey(prefix + entry.name))
      .map((entry) => prefix + entry.name + (entry.isDirectory() ? "/" : ""));
    for (const key of keys.sort()) {
      if (key.endsWith("/")) yield* this.list(key);
      else yield key;
    }
  }

  #pathOf(key: string): string {
    checkKey(key);
    return join(this.#root, key);
  }

  async #change(key: string, change: LockedChange): Promise<void> {
    const pending = join(this.#root, PENDING);
    const folder = dirname(this.#pathOf(key));
    try {
      for (const created of makeDirectories(folder)) await flushDirectory(dirname(created));
      if (!this.#isSwept) {
        this.#isSwept = true;
        removeAbandoned(pending);
      }
      await changeUnderLock(pending, key, change);
    } catch (error) {
      const why = Object.entries(WRITE_REFUSALS).find(([code]) => hasCode(error, code))?.[1];
      throw why
        ? new Error(`The store ${this.location} cannot be written, as ${why}, or choose another store.`)
        : error;
    }
    await flushDirectory(folder);
  }
}

function versionOf(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function versionAt(path: string): string | null {
  return isFile(path) ? versionOf(readFileSync(path)) : null;
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch (error) {
    return nullIfMissing(error) ?? false;
  }
}

function nullIfMissing(error: unknown): null {
  if (isMissing(error)) return null;
  throw error;
}
