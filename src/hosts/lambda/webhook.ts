import type { Probot } from "probot";
import * as z from "zod";
import { describeError } from "../../jobs/log.ts";
import { decode } from "../../queue/saved-job.ts";
import { type Sqs, SqsQueue } from "../../queue/sqs.ts";
import { createApp } from "../probot-app.ts";
import { stackVariable } from "./environment.ts";
import { receivingProbot } from "./probot.ts";
import type { Runtime } from "./runtime.ts";
import { type Ssm, withSecrets } from "./secrets.ts";

const ANSWERS = {
  accepted: { statusCode: 202, level: "info" },
  malformed: { statusCode: 400, level: "warn" },
  "wrong-signature": { statusCode: 401, level: "warn" },
  "wrong-method": { statusCode: 405, level: "warn" },
  // GitHub lists the delivery as failed, and the `redeliver` function asks for it again.
  failed: { statusCode: 500, level: "error" },
} as const;

type Outcome = keyof typeof ANSWERS;
type WebhookEvent = Parameters<Probot["receive"]>[0];

export interface HttpResponse {
  statusCode: number;
  headers: Record<string, string>;
  body: string;
}

/** A Function URL's event, in which header names are lower case. */
const requestSchema = z.object({
  requestContext: z.object({ http: z.object({ method: z.string() }) }),
  headers: z.record(z.string(), z.string()),
  body: z.string().default(""),
  isBase64Encoded: z.boolean().default(false),
});

// 72d3162e-cc78-11e3-81ab-4c9367dc0958, or issue_comment. The signature does not cover headers, and they are logged.
const token = z.string().regex(/^[\w.-]{1,100}$/);
const headersSchema = z.object({ "x-github-delivery": token, "x-github-event": token });

/** What the log line says of a payload. The app checks the rest. */
const payloadSchema = z.looseObject({
  action: z.string().optional(),
  repository: z.looseObject({ full_name: z.string().optional() }).nullish(),
  issue: z.looseObject({ number: z.number().optional() }).nullish(),
});

/** The Probot app behind a Function URL. It answers once the event's jobs are in the queue. */
export function createWebhookHandler(
  runtime: Runtime & { sqs: Sqs; ssm: Ssm },
): (event: unknown) => Promise<HttpResponse> {
  const { sqs, env, now, log } = runtime;
  const queue = new SqsQueue({ sqs, jobsUrl: stackVariable(env, "INQUEST_JOBS_QUEUE"), delaysUrl: null, now });
  const loadProbot = withSecrets(runtime, ["webhook-secret"], async (secrets) => {
    const probot = receivingProbot(secrets);
    await probot.load(createApp(queue, now));
    return probot;
  });

  async function receive(event: unknown, note: (fields: object) => void): Promise<Outcome> {
    const request = requestSchema.safeParse(event).data;
    if (!request) return "malformed";
    if (request.requestContext.http.method !== "POST") return "wrong-method";
    const headers = headersSchema.safeParse(request.headers).data;
    if (!headers) return "malformed";
    const { "x-github-delivery": id, "x-github-event": name } = headers;
    note({ delivery: id, webhook: name });

    const signature = request.headers["x-hub-signature-256"];
    if (!signature) return "wrong-signature";
    const body = Buffer.from(request.body, request.isBase64Encoded ? "base64" : "utf8");
    const probot = await loadProbot();
    // It throws on a signature or body that is not even of the right form.
    if (!(await probot.webhooks.verify(body.toString(), signature).catch(() => false))) return "wrong-signature";

    const payload = decode(payloadSchema, body);
    if (!payload) return "malformed";
    note({ action: payload.action, repository: payload.repository?.full_name, issue: payload.issue?.number });
    await probot.receive({ id, name, payload } as WebhookEvent);
    return "accepted";
  }

  return async (event) => {
    const started = now();
    const fields = {};
    const note = (more: object): object => Object.assign(fields, more);
    const outcome = await receive(event, note).catch((error: unknown): Outcome => {
      note({ error: describeError(error) });
      return "failed";
    });
    const { statusCode, level } = ANSWERS[outcome];
    log[level]({ ...fields, outcome, totalMs: now() - started }, "Webhook answered");
    return { statusCode, headers: { "content-type": "text/plain" }, body: outcome };
  };
}
