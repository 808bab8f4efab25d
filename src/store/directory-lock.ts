// A lock between processes that is safe to break. Node has no `flock`, and libraries such as proper-lockfile take a
// lock over once it looks stale, which cannot stop a holder that was only slow from writing afterwards. Here the lock
// is a directory that holds the holder's token, a file or folder with a random name, and the holder can write only by
// renaming that token, or into it. Breaking the lock removes the token, so a late write fails and is tried again.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, isMissing, makeDirectories } from "./file-system.ts";

/** How long to wait before breaking a lock. A holder needs under a millisecond, and retries if its lock is broken. */
const BREAK_AFTER_MS = 500;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export interface LockedChange {
  /** Creates the token, a file or a directory, at this path. Runs before the lock is taken. */
  prepare(token: string): Promise<unknown>;
  /** Runs under the lock, and must take effect through one rename of the token or into it. */
  commit(token: string): void;
}

/**
 * Makes a change under the lock on `key`, keeping locks in `directory`. The lock is never held across an `await`, so a
 * busy event loop keeps no other process waiting.
 */
export async function changeUnderLock(directory: string, key: string, change: LockedChange): Promise<void> {
  const lock = join(directory, `${createHash("sha256").update(key).digest("hex")}.lock`);
  for (;;) {
    const name = randomUUID();
    const staging = join(directory, name);
    const breakIfStuck = stuckLockBreaker(lock);
    try {
      makeDirectories(staging);
      await change.prepare(join(staging, name));
      while (!tryLock(staging, lock)) {
        breakIfStuck();
        await sleep(1 + Math.random() * 4);
      }
    } catch (error) {
      rmSync(staging, { recursive: true, force: true });
      throw error;
    }

    const token = join(lock, name);
    try {
      change.commit(token);
      return;
    } catch (error) {
      const wasBroken = hasCode(error, "ENOENT") && !existsSync(token);
      if (!wasBroken) throw error;
    } finally {
      release(lock, name);
    }
  }
}

/** Removes what writers that were killed left behind. */
export function removeAbandoned(directory: string): void {
  for (const name of namesIn(directory)) {
    const path = join(directory, name);
    const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt > ABANDONED_AFTER_MS) rmSync(path, { recursive: true, force: true });
  }
}

/** Renaming a directory fails if the new name is a directory with something in it. */
function tryLock(staging: string, lock: string): boolean {
  try {
    renameSync(staging, lock);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOTEMPTY", "EEXIST") || (process.platform === "win32" && hasCode(error, "EPERM")))
      return false;
    throw error;
  }
}

function stuckLockBreaker(lock: string): () => void {
  let seen = { holder: "", since: 0 };
  return () => {
    const [holder = "nobody"] = namesIn(lock);
    if (holder !== seen.holder) seen = { holder, since: performance.now() };
    else if (performance.now() - seen.since > BREAK_AFTER_MS) release(lock, holder);
  };
}

function release(lock: string, holder: string): void {
  try {
    const token = join(lock, holder);
    if (existsSync(token)) rmSync(token, { recursive: true, force: true });
    rmdirSync(lock);
  } catch (error) {
    // Another writer has already taken the lock, or has taken and released it.
    if (!hasCode(error, "ENOTEMPTY", "EEXIST", "ENOENT")) throw error;
  }
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
