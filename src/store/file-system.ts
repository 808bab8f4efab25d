import { closeSync, existsSync, fsync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";

/** Whether a file system call failed with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === "object" && error !== null && "code" in error && codes.includes(String(error.code));
}

/** Whether a call failed because there is no such file, though there may be a directory of that name. */
export function isMissing(error: unknown): boolean {
  return hasCode(error, "ENOENT", "ENOTDIR", "EISDIR");
}

/** Makes a directory and its parents, and returns those that were new. Node's own way reports a read-only disk as ENOENT. */
export function makeDirectories(path: string): string[] {
  if (existsSync(path)) return [];
  const parents = dirname(path) === path ? [] : makeDirectories(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
  return [...parents, path];
}

/** Makes a rename in a directory survive a power cut. Windows has no such call. */
export async function flushDirectory(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    await promisify(fsync)(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
