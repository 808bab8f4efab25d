// How S3 is reached. A host can replace it, as it can `fetch`'s dispatcher, so that Lambda bundles no proxy library.
import type { S3ClientConfig } from "@aws-sdk/client-s3";

export type RequestHandler = S3ClientConfig["requestHandler"];
type Transport = (options: typeof TIMEOUTS & { keepAlive: boolean }) => Promise<RequestHandler>;

const TIMEOUTS = { connectionTimeout: 5_000, socketTimeout: 30_000 };

let replacement: Transport | undefined;

export function setS3Transport(transport: Transport): void {
  replacement = transport;
}

/** The SDK's own handler. MinIO drops a connection after a failed conditional write, so only AWS's are kept open. */
export function directHandler(endpoint: string | undefined): RequestHandler {
  const agent = { keepAlive: !endpoint };
  return { ...TIMEOUTS, httpAgent: agent, httpsAgent: agent };
}

/** Undefined unless a host has set a transport. */
export async function hostsHandler(endpoint: string | undefined): Promise<RequestHandler> {
  return replacement?.({ ...TIMEOUTS, keepAlive: !endpoint });
}
