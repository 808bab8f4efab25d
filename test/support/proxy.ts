// A forward proxy on loopback. It reaches nothing but the ports that it is given.
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";

/** `routes` gives the loopback URL behind each `HOST:PORT`. Any other is noted and refused. */
export async function serveProxy(routes: Record<string, string> = {}) {
  const asked: string[] = [];
  const sockets = new Set<Socket>();
  const relay = (target: string, client: Socket, start: (upstream: Socket) => void) => {
    asked.push(target);
    sockets.add(client.on("error", () => {}));
    if (!routes[target]) return client.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
    const upstream = connect(Number(new URL(routes[target]).port), "127.0.0.1");
    sockets.add(upstream.on("error", () => client.destroy()));
    start(upstream);
    upstream.pipe(client);
  };
  // Git sends plain HTTP with a whole URL, and everything else asks for a tunnel.
  const server = createServer((request) => {
    const { hostname, port, pathname, search } = new URL(request.url);
    const headers = Object.entries({ ...request.headers, connection: "close" }).map((pair) => pair.join(": "));
    relay(`${hostname}:${port || 80}`, request.socket, (upstream) => {
      upstream.write([`${request.method} ${pathname}${search} HTTP/1.1`, ...headers, "", ""].join("\r\n"));
      request.pipe(upstream, { end: false });
    });
  });
  server.on("connect", ({ url }, client) =>
    relay(url.includes(":") ? url : `${url}:80`, client, (upstream) => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(upstream);
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
