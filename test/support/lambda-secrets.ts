import type { GetParametersCommand } from "@aws-sdk/client-ssm";
import type { SecretName, Ssm } from "../../src/hosts/lambda/secrets.ts";

export const SECRETS_PATH = "/inquest/test";

/** An SSM client over these secrets, which a test may change. */
export function ssmWith(secrets: Partial<Record<SecretName, string>>) {
  const send = async ({ input }: GetParametersCommand) => ({
    Parameters: Object.entries(secrets)
      .map(([name, Value]) => ({ Name: `${SECRETS_PATH}/${name}`, Value }))
      .filter(({ Name }) => input.Names?.includes(Name)),
  });
  return { send } as Ssm;
}
