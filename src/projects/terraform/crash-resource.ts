import type { Crash, Frame } from "../../model/facts.ts";

// Sample: rds.resourceInstanceRead, ferry.(*dockResource).Create or lantern.AccountResource.Create.func1
const RESOURCE_FUNCTION =
  /\.(?:[rR]esource|[dD]ataSource)[A-Z]\w*(?:\.|$)|\.\(?\*?\w*(?:[rR]esource|[dD]ataSource)\w*\)?\./;
// Sample: github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema.(*Resource).Apply
const SHARED_CODE =
  /terraform-plugin-|ResourceProvider|\/helper\/|\/(?:plugin|rpc|sdk|framework|tpgresource)\.|\/terraform\.[^/]*$/;
// Sample: resource_aws_db_instance.go, data_source_compute_image.go or storage_account_resource.go
const RESOURCE_FILE =
  /(?:^|[\\/])(?:(?:resource|data_?source)_(?<after>[a-z\d_]+?)|(?<before>[a-z\d_]+?)_(?:resource|data_source))(?:_gen|_migrate)?\.go$/;
// Sample: internal/service/rds/instance.go
const AWS_FILE = /[\\/]service[\\/](?<service>[a-z\d]+)[\\/](?<name>[a-z\d_]+?)(?:_data_source|_migrate)?\.go$/;
// Sample: a file of the RDS package whose type begins with aws_db_, and not aws_rds_
const DB_FILE = /^(?:instance|proxy|snapshot|(?:parameter|option|subnet)_group|event_subscription)/;

/** AWS packages whose types begin otherwise. Null where the file's name does not give the type. */
const AWS_PREFIXES = new Map(
  Object.entries({
    apigateway: "api_gateway",
    cognitoidp: "cognito",
    deploy: "codedeploy",
    directconnect: "dx",
    ds: "directory_service",
    ec2: null,
    elb: null,
    elbv2: "lb",
    events: "cloudwatch_event",
    firehose: "kinesis_firehose",
    kafka: "msk",
    logs: "cloudwatch_log",
    meta: null,
  }),
);

/** The outermost frame counts, since one resource's code may call another's. */
export function crashResourceType({ component, provider, frames }: Crash): string | null {
  if (component !== "provider" || !provider) return null;
  const [prefix = provider] = provider.split("-", 1);
  const frame = frames.findLast(({ function: name }) => RESOURCE_FUNCTION.test(name) && !SHARED_CODE.test(name));
  const name = frame && nameInFile(frame, prefix);
  return name ? `${prefix}_${name}` : null;
}

function nameInFile({ file }: Frame, prefix: string): string | null {
  const aws = prefix === "aws" && AWS_FILE.exec(file ?? "")?.groups;
  if (aws) return awsName(aws.service ?? "", aws.name ?? "");
  const { after, before } = RESOURCE_FILE.exec(file ?? "")?.groups ?? {};
  const [first, ...rest] = (after ?? before)?.split("_") ?? [];
  const isPrefix = first === prefix || (prefix === "azurerm" && first === "arm");
  return (isPrefix ? rest : [first, ...rest]).join("_");
}

function awsName(service: string, name: string): string | null {
  if (service === "rds" && DB_FILE.test(name)) return `db_${name}`;
  const prefix = AWS_PREFIXES.get(service);
  if (prefix === null) return null;
  return name === "load_balancer" && prefix ? prefix : `${prefix ?? service}_${name}`;
}
