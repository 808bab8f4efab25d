import type { GitRemote } from "./git-remote.ts";

const HEAD = "refs/remote-head";

/** One file of the remote's default branch, or null if it has none. No other file's content is fetched. */
export async function fetchFile(remote: GitRemote, path: string): Promise<Buffer | null> {
  await remote.init();
  if (!(await remote.tip("HEAD"))) return null;
  // Git fetches a file that it left out only from a remote that has a name.
  await remote.run(["config", "remote.origin.url", remote.url]);
  const sparing = ["--depth=1", "--filter=blob:none", "--no-tags", "--no-auto-gc"];
  await remote.run(["fetch", "--quiet", ...sparing, "origin", `+HEAD:${HEAD}`]);
  if (!(await remote.text(["ls-tree", HEAD, "--", path]))) return null;
  return remote.run(["cat-file", "blob", `${HEAD}:${path}`]);
}
