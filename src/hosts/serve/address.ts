import { once } from "node:events";
import { type AddressInfo, createServer, isIPv6, type Server } from "node:net";
import type { Environment } from "../../config/host.ts";

export interface Address {
  host: string;
  port: number;
}

/** Null if the variable is not set. */
export function readPort(env: Environment, name: string): number | null {
  if (!env[name]) return null;
  const port = Number(env[name]);
  if (Number.isInteger(port) && port > 0 && port < 65_536) return port;
  throw new Error(`${name} is "${env[name]}": set it to a number from 1 to 65535.`);
}

/** How this machine reaches a server of its own. */
export function addressUrl({ host, port }: Address): string {
  if (host === "0.0.0.0" || host === "::") return `http://localhost:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export async function listen<S extends Server>(server: S, address: Address): Promise<S> {
  await once(server.listen(address), "listening");
  return server;
}

/** Occupies a loopback port, by default any free one, and serves nothing on it. */
export async function holdPort(port = 0): Promise<{ port: number; release(): Promise<unknown> }> {
  const server = createServer((socket) => socket.destroy());
  await listen(server, { host: "127.0.0.1", port });
  return { port: (server.unref().address() as AddressInfo).port, release: () => once(server.close(), "close") };
}

export function isPortHeld(port: number): Promise<boolean> {
  return holdPort(port).then(
    (held) => held.release().then(() => false),
    () => true,
  );
}

export async function freePort(): Promise<number> {
  const { port, release } = await holdPort();
  await release();
  return port;
}
