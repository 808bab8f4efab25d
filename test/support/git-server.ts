// Bare repositories over HTTP on loopback, by git's own CGI program.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export function createBareRepository(path: string) {
  execFileSync("git", ["init", "--quiet", "--bare", path]);
  return (...args: string[]) => execFileSync("git", ["--git-dir", path, ...args], { encoding: "utf8" }).trim();
}

/** Makes these files the default branch of a bare repository. */
export function commitFiles(path: string, files: Record<string, string>) {
  const changes = Object.entries(files).map(
    ([name, text]) => `M 100644 inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const input = `commit refs/heads/main\ncommitter Test <> 0 +0000\ndata 0\n${changes.join("")}`;
  execFileSync("git", ["--git-dir", path, "fast-import", "--quiet", "--force"], { input });
  execFileSync("git", ["--git-dir", path, "symbolic-ref", "HEAD", "refs/heads/main"]);
  execFileSync("git", ["--git-dir", path, "config", "uploadpack.allowFilter", "true"]);
}

/** A status, or a broken connection. With `afterWrite`, the request is carried out first. */
type GitFault = { status: number | "reset"; afterWrite?: boolean };
type GitRequest = { url: string; token: string; step: "list" | "fetch" | "push" };

/**
 * Serves the repositories under `root` to whoever has a token, at exactly the paths that `allows` accepts. Set `fault`
 * on the result to fail requests.
 */
export async function serveGit(root: string, tokens: string | string[], allows = (_url: string) => true) {
  const server = createServer(async (request, response) => {
    const {
      url = "",
      headers: { authorization },
    } = request;
    const token = [tokens].flat().find((each) => authorization === `Basic ${btoa(`x-access-token:${each}`)}`);
    if (!token) return response.writeHead(401).end();
    if (!allows(url)) return response.writeHead(403).end();
    const body = await buffer(request);
    const step = url.endsWith("/git-receive-pack") ? "push" : body.includes("command=fetch") ? "fetch" : "list";
    const fault = served.fault?.({ url, token, step });
    const fail = ({ status }: GitFault) => (status === "reset" ? response.destroy() : response.writeHead(status).end());
    if (fault && !fault.afterWrite) return fail(fault);
    const [path, query = ""] = url.split("?");
    const backend = spawn("git", ["http-backend"], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
        REMOTE_USER: "workflow",
        REQUEST_METHOD: request.method,
        PATH_INFO: path,
        QUERY_STRING: query,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      },
    });
    backend.stdin.on("error", () => {}).end(body);
    const output = await buffer(backend.stdout);
    if (fault) return fail(fault);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.toString("utf8", 0, end).split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const served = {
    fault: null as ((request: GitRequest) => GitFault | undefined) | null,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
  return served;
}
