// Checked by hand and not with zod, because `inquest analyze` reads this and its start-up time is a promise.
import { DEFAULT_LIMITS, type Limits, MEGABYTE } from "./limits.ts";
import { UsageError } from "./usage-error.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The operator's settings, which no repository can change. */
export interface Host {
  limits: Limits;
  /** Hosts to download logs from, beside GitHub's own. */
  hosts: readonly string[];
  /** Used only to read gists, which an installation token cannot. */
  gistToken: string | null;
  apiUrl: string;
  webUrl: string;
  /** Set unless the GitHub is github.com. Its gists have a token of their own, so that neither GitHub sees the other's. */
  enterprise?: { apiUrl: string; webUrl: string; gistToken: string | null };
}

export const DEFAULT_STORE = ".inquest";

const GITHUB_COM = { apiUrl: "https://api.github.com", webUrl: "https://github.com" };

const SECOND = 1000;

export const LIMIT_VARIABLES = {
  links: { name: "INQUEST_MAX_LINKS", unit: 1 },
  downloadBytes: { name: "INQUEST_MAX_DOWNLOAD_MB", unit: MEGABYTE },
  redirects: { name: "INQUEST_MAX_REDIRECTS", unit: 1 },
  downloadMs: { name: "INQUEST_MAX_DOWNLOAD_SECONDS", unit: SECOND },
  unpackedBytes: { name: "INQUEST_MAX_UNPACKED_MB", unit: MEGABYTE },
  files: { name: "INQUEST_MAX_FILES", unit: 1 },
  archiveDepth: { name: "INQUEST_MAX_ARCHIVE_DEPTH", unit: 1 },
  lineBytes: { name: "INQUEST_MAX_LINE_MB", unit: MEGABYTE },
  readingMs: { name: "INQUEST_MAX_READING_SECONDS", unit: SECOND },
} as const satisfies Record<keyof Limits, { name: string; unit: number }>;

// logs.example.com
const HOST_NAME = /^[a-z0-9-]+(\.[a-z0-9-]+)+$/;

/** Reads the host's settings, and throws one sentence on the first that is wrong. */
export function readHost(env: Environment): Host {
  const limit = (key: keyof Limits): number => {
    const { name, unit } = LIMIT_VARIABLES[key];
    return positiveNumber(env, name, unit) ?? DEFAULT_LIMITS[key];
  };
  const urls = gitHubUrls(env);
  return {
    limits: {
      links: limit("links"),
      downloadBytes: limit("downloadBytes"),
      redirects: limit("redirects"),
      downloadMs: limit("downloadMs"),
      unpackedBytes: limit("unpackedBytes"),
      files: limit("files"),
      archiveDepth: limit("archiveDepth"),
      lineBytes: limit("lineBytes"),
      readingMs: limit("readingMs"),
    },
    hosts: extraHosts(env.INQUEST_HOSTS ?? ""),
    gistToken: env.INQUEST_GIST_TOKEN || null,
    ...urls,
    ...(urls.webUrl !== GITHUB_COM.webUrl && {
      enterprise: { ...urls, gistToken: env.INQUEST_GHE_GIST_TOKEN || null },
    }),
  };
}

/** A setting's value times its unit, rounded up; null if it is not set. */
export function positiveNumber(env: Environment, name: string, unit = 1): number | null {
  const text = env[name]?.trim();
  if (!text) return null;
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) {
    throw new Error(`${name} is "${text}": set it to a number above zero, or unset it for the default.`);
  }
  return Math.ceil(value * unit);
}

function extraHosts(list: string): string[] {
  const hosts = list.toLowerCase().replaceAll(",", " ").split(" ").filter(Boolean);
  const wrong = hosts.find((host) => !HOST_NAME.test(host));
  if (wrong) throw new Error(`INQUEST_HOSTS holds "${wrong}": list bare host names, such as logs.example.com.`);
  return hosts;
}

function gitHubUrls(env: Environment): Pick<Host, "apiUrl" | "webUrl"> {
  if (!env.GHE_HOST) {
    if (env.GITHUB_ACTIONS !== "true") return GITHUB_COM;
    const webUrl = runnerUrl(env, "GITHUB_SERVER_URL") ?? GITHUB_COM.webUrl;
    return { apiUrl: runnerUrl(env, "GITHUB_API_URL") ?? apiUrlFor(webUrl), webUrl };
  }
  const webUrl = `${env.GHE_PROTOCOL || "https"}://${env.GHE_HOST.toLowerCase()}`;
  if (env.GHE_HOST.includes("/") || !URL.canParse(webUrl)) {
    throw new Error(`GHE_HOST is "${env.GHE_HOST}": set it to a bare host name, such as github.example.com.`);
  }
  return { apiUrl: apiUrlFor(webUrl), webUrl };
}

/** GitHub's own clouds have the API on a subdomain, and Enterprise Server has it under a path. */
function apiUrlFor(webUrl: string): string {
  const { protocol, host } = new URL(webUrl);
  return host === "github.com" || host.endsWith(".ghe.com") ? `${protocol}//api.${host}` : `${webUrl}/api/v3`;
}

/** An address that the Actions runner sets, without its last slash. */
export function runnerUrl(env: Environment, name: string): string | null {
  const url = env[name]?.trim();
  if (!url) return null;
  if (!URL.canParse(url))
    throw new UsageError(`${name} is "${url}": set it to a URL, or leave it as the runner sets it.`);
  return url.endsWith("/") ? url.slice(0, -1) : url;
}
