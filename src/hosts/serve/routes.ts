import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { finished } from "node:stream";
import type { Probot } from "probot";
import { describeError } from "../../jobs/log.ts";
import { WEBHOOK_PATH } from "./threads.ts";

/** GitHub sends no larger payload. */
const MOST_WEBHOOK_MB = 25;
const MOST_WEBHOOK_BYTES = MOST_WEBHOOK_MB * 1024 * 1024;

/** The app's routes: webhooks, and a health check. */
export async function appRoutes(probot: Probot): Promise<RequestListener> {
  // Probot's registration gives GitHub the server's root as the webhook URL.
  const receivers = await Promise.all([WEBHOOK_PATH, "/"].map((path) => probot.getNodeMiddleware({ path })));
  return async (request, response) => {
    try {
      if (request.method === "GET" && request.url?.split("?")[0] === "/ping") return answer(response, 200, "PONG");
      if (request.method === "POST") {
        const body = await readBody(request);
        if (body === null) {
          probot.log.warn({ limitMb: MOST_WEBHOOK_MB }, "Refused a webhook that is too large");
          return refuseAsTooLarge(request, response);
        }
        // Probot takes a body that has been read already, and would buffer any other without a limit.
        for (const receive of receivers) if (await receive(Object.assign(request, { body }), response)) return;
      }
      answer(response, 404, "");
    } catch (error) {
      probot.log.error({ error: describeError(error) }, "A request failed");
      answer(response, 500, "");
    }
  };
}

/** Null as soon as the body is known to be over the limit. */
async function readBody(request: IncomingMessage): Promise<string | null> {
  if (Number(request.headers["content-length"]) > MOST_WEBHOOK_BYTES) return null;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MOST_WEBHOOK_BYTES) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Ending the response can close the connection, and a sender that is still writing would then miss the answer. */
function refuseAsTooLarge(request: IncomingMessage, response: ServerResponse): void {
  const text = `A webhook may hold at most ${MOST_WEBHOOK_MB} MB.\n`;
  response.writeHead(413, { "content-type": "text/plain", "content-length": text.length }).write(text);
  finished(request.resume(), () => response.end());
}

function answer(response: ServerResponse, status: number, text: string): void {
  if (!response.headersSent) response.writeHead(status, { "content-type": "text/plain" }).end(text);
}
