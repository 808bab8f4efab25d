import type { Environment } from "../../config/host.ts";

/** What serverless.yml tells the functions about the stack. */
type StackVariable =
  | "INQUEST_JOBS_QUEUE"
  | "INQUEST_DELAYS_QUEUE"
  | "INQUEST_DEAD_LETTERS_QUEUE"
  | "INQUEST_SECRETS_PATH"
  | "INQUEST_STORE";

export function stackVariable(env: Environment, name: StackVariable): string {
  const value = env[name];
  if (!value) throw new Error(`${name} is not set: serverless.yml sets it for each function that needs it.`);
  return value;
}
