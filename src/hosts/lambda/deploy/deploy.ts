import { type CloudFormationClient, DescribeStacksCommand } from "@aws-sdk/client-cloudformation";
import { DeleteParametersCommand, PutParameterCommand, type SSMClient } from "@aws-sdk/client-ssm";
import type { Environment } from "../../../config/host.ts";
import { describeError } from "../../../jobs/log.ts";
import { readDeploySettings, type SecretValues } from "./settings.ts";

/** serverless.yml's `service`, from which the names of the stack and its parameters follow. */
const SERVICE = "inquest";
// prod, or staging-2. It is part of the queues' names, which hold 80 characters.
const STAGE = /^[a-z\d][a-z\d-]{0,29}$/i;

export interface DeployOptions {
  stage: string;
  env: Environment;
  ssm: SSMClient;
  cloudFormation: CloudFormationClient;
  /** Runs the `serverless` command, and gives its exit status. */
  serverless: (args: string[]) => number | null;
  note: (progress: string) => void;
}

export interface Deployment {
  webhookUrl: string;
  store: string;
}

/** Checks the settings, stores the secrets and deploys the stack, so that no function starts without its secrets. */
export async function deploy({
  stage,
  env,
  ssm,
  cloudFormation,
  serverless,
  note,
}: DeployOptions): Promise<Deployment> {
  if (!STAGE.test(stage)) throw new Error(`The stage is "${stage}": use up to 30 letters, digits and hyphens.`);
  const secrets = readDeploySettings(env);
  const region = await ssm.config.region().catch(() => {
    throw new Error("No AWS region is set: set AWS_REGION, or add -- --region NAME.");
  });

  const path = `/${SERVICE}/${stage}`;
  note(`Storing the secrets in SSM under ${path}/, in ${region}.`);
  await storeSecrets(ssm, path, secrets).catch((error: unknown) => {
    const remedy = "Check AWS_PROFILE or the AWS keys, and that they allow ssm:PutParameter and ssm:DeleteParameters.";
    throw new Error(`The secrets could not be stored, so nothing was deployed: ${describeError(error)}\n${remedy}`);
  });

  if (serverless(["deploy", "--stage", stage, "--region", region]) !== 0) {
    throw new Error("serverless deploy failed, for the reason above. It is safe to run npm run deploy again.");
  }
  return readOutputs(cloudFormation, `${SERVICE}-${stage}`);
}

async function storeSecrets(ssm: SSMClient, path: string, secrets: SecretValues): Promise<void> {
  for (const [name, Value] of Object.entries(secrets)) {
    const Name = `${path}/${name}`;
    // Unlike DeleteParameter, this one does not fail when there is nothing to delete.
    if (Value === null) await ssm.send(new DeleteParametersCommand({ Names: [Name] }));
    else await ssm.send(new PutParameterCommand({ Name, Value, Type: "SecureString", Overwrite: true }));
  }
}

async function readOutputs(cloudFormation: CloudFormationClient, StackName: string): Promise<Deployment> {
  const { Stacks } = await cloudFormation.send(new DescribeStacksCommand({ StackName }));
  const output = (key: string): string => {
    const value = Stacks?.[0]?.Outputs?.find(({ OutputKey }) => OutputKey === key)?.OutputValue;
    if (!value) throw new Error(`The stack ${StackName} was deployed, but has no output named ${key}.`);
    return value;
  };
  return { webhookUrl: output("WebhookUrl"), store: output("Store") };
}
