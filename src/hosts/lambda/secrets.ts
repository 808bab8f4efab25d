import { GetParametersCommand, type SSMClient } from "@aws-sdk/client-ssm";
import { MINUTE_MS } from "../../model/durations.ts";
import { stackVariable } from "./environment.ts";
import type { Runtime } from "./runtime.ts";

export type Ssm = Pick<SSMClient, "send">;
export type SecretName = "app-id" | "private-key" | "webhook-secret" | "gist-token";

/** Changing a parameter restarts no function, so this is how long a new secret takes to arrive. */
const KEPT_MS = 5 * MINUTE_MS;

/** Secrets by name, of which one that is missing or blank counts as not set. */
export interface Secrets {
  required(name: SecretName): string;
  optional(name: SecretName): string | undefined;
}

/**
 * Returns a function that gives what `build` makes of the named secrets. They are read again every few minutes, and
 * `build` runs again only if they changed, so its caches live on. A failure is never kept.
 */
export function withSecrets<Built>(
  { ssm, env, now }: Runtime & { ssm: Ssm },
  names: SecretName[],
  build: (secrets: Secrets) => Built | Promise<Built>,
): () => Promise<Built> {
  const path = stackVariable(env, "INQUEST_SECRETS_PATH");
  const Names = names.map((name) => `${path}/${name}`);
  let kept: { built: Built; values: string; readAt: number } | null = null;

  return async () => {
    if (kept && now() - kept.readAt < KEPT_MS) return kept.built;
    const { Parameters = [] } = await ssm.send(new GetParametersCommand({ Names, WithDecryption: true }));
    const optional = (name: SecretName): string | undefined => {
      const value = Parameters.find(({ Name }) => Name === `${path}/${name}`)?.Value;
      return value?.trim() ? value : undefined;
    };
    const required = (name: SecretName): string => {
      const value = optional(name);
      if (!value) throw new Error(`The SSM parameter ${path}/${name} is missing or empty: npm run deploy writes it.`);
      return value;
    };
    const values = JSON.stringify(names.map(optional));
    const built = kept?.values === values ? kept.built : await build({ required, optional });
    kept = { built, values, readAt: now() };
    return built;
  };
}
