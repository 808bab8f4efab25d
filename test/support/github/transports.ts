// The ways to reach the fake: through nock, by a plain call, and through a socket.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import nock from "nock";
import type { Call } from "./http.ts";

export const API_HOST = "api.github.com";

type Handle = (request: Request) => Promise<Response>;

const METHODS = ["GET", "HEAD", "POST", "PATCH", "PUT", "DELETE"];
// /_host/gist.github.com/reporter/4242
const OTHER_HOST = /^\/_host\/(?<host>[^/]+)(?<path>\/.*)$/;
// /api/v3/repos/example/widget, or /api/graphql
const ENTERPRISE_PREFIX = /^\/api(?:\/v3|(?=\/graphql$))/;

/** Works out which of GitHub's hosts and paths a request means. */
export async function locate(request: Request): Promise<Call> {
  const url = new URL(request.url);
  const isLocal = url.hostname === "127.0.0.1" || url.hostname === "localhost";
  const other = isLocal ? OTHER_HOST.exec(url.pathname)?.groups : undefined;
  const host = other?.host ?? (isLocal ? API_HOST : url.hostname);
  const prefix = (isLocal && ENTERPRISE_PREFIX.exec(url.pathname)?.[0]) || "";
  const text = await request.text();
  return {
    method: request.method,
    host,
    path: other?.path ?? url.pathname.slice(prefix.length),
    query: url.searchParams,
    headers: request.headers,
    body: text === "" ? {} : JSON.parse(text),
    root: other ? `https://${API_HOST}` : url.origin + prefix,
  };
}

export function intercept(hosts: string[], handle: Handle) {
  const interceptors = hosts.flatMap((host) =>
    METHODS.map((method) => {
      const interceptor = nock(`https://${host}`).persist().intercept(/.*/, method);
      interceptor.reply(async function (path, body) {
        const text = typeof body === "string" ? body : JSON.stringify(body);
        const response = await handle(toRequest(`https://${host}${path}`, method, this.req.headers, text));
        return [response.status, Buffer.from(await response.arrayBuffer()), Object.fromEntries(response.headers)];
      });
      return interceptor;
    }),
  );
  return () => {
    for (const interceptor of interceptors) nock.removeInterceptor(interceptor);
  };
}

/**
 * Answers `fetch` for the API with a plain call, which spares nock's imitation of a socket and its timers. It follows no
 * redirect and ignores the abort signal. Every other host is still nock's to answer or block.
 */
export function answerDirectly(handle: Handle) {
  const { fetch } = globalThis;
  const direct: typeof fetch = async (input, init) => {
    if (!String(input).startsWith(`https://${API_HOST}/`)) return fetch(input, init);
    // Other jobs get to run while a request is on its way, and while its answer is.
    await nextTurn();
    const response = await handle(new Request(input, { ...init, signal: null }));
    await nextTurn();
    return response;
  };
  globalThis.fetch = direct;
  return () => {
    if (globalThis.fetch === direct) globalThis.fetch = fetch;
  };
}

export async function listen(handle: Handle) {
  const server = createServer(async (incoming, outgoing) => {
    try {
      const url = `http://127.0.0.1:${incoming.socket.localPort}${incoming.url}`;
      const body = (await buffer(incoming)).toString();
      const response = await handle(toRequest(url, incoming.method ?? "GET", incoming.headers, body));
      const content = Buffer.from(await response.arrayBuffer());
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(content);
    } catch (error) {
      outgoing.writeHead(500).end(`The fake GitHub failed: ${error}`);
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

function toRequest(url: string, method: string, headers: Record<string, unknown>, body: string) {
  const entries = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request(url, { method, headers: entries, body: body === "" ? null : body });
}
