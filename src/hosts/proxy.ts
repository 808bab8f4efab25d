import type { Environment } from "../config/host.ts";
import { UsageError } from "../config/usage-error.ts";
import { setS3Transport } from "../store/s3-transport.ts";

const VARIABLES = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/**
 * Has this thread's `fetch` and S3 requests honour HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Node's own call for that,
 * `http.setGlobalProxyFromEnv`, needs 24.14.
 */
export async function useProxy(env: Environment): Promise<void> {
  const given = VARIABLES.filter((name) => env[name]);
  // undici takes longer to load than most commands take to run.
  if (given.length === 0) return;
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  try {
    setGlobalDispatcher(new EnvHttpProxyAgent());
  } catch {
    // The value is not shown, since it may hold a password.
    throw new UsageError(`${given.join(" or ")} is not a proxy's URL: write it as http://HOST:PORT.`);
  }
  setS3Transport(async ({ keepAlive, connectionTimeout, socketTimeout }) => {
    const { UndiciHttpHandler } = await import("@smithy/undici-http-handler");
    const timeouts = { connectTimeout: connectionTimeout, headersTimeout: socketTimeout, bodyTimeout: socketTimeout };
    return new UndiciHttpHandler({ dispatcher: new EnvHttpProxyAgent({ ...timeouts, pipelining: keepAlive ? 1 : 0 }) });
  });
}
