import type { LoggedError } from "../../../model/facts.ts";
import { ADDRESS, providerOfType } from "../addresses.ts";
import { isSymptom } from "./signs.ts";

/** An error's lines, whichever form they came in. */
export interface Diagnostic {
  headline: string;
  /** The lines that say where it is: `with …`, `on … line …` and the source code. */
  place: string[];
  detail: string[];
  line: number;
}

// Sample: aws_s3_bucket.bucket: lifecycle_rule.0: invalid or unknown key: count
const LEADING_ADDRESS = new RegExp(String.raw`^(?<address>${ADDRESS})(?: \([a-z ]{1,20}(?:#\d+)?\))?: `);
// Sample: provider.aws: unexpected EOF
const LEADING_PROVIDER = /^(?:module\.[\w-]+\.)*provider\.(?<provider>[a-z][a-z\d-]*)(?:\.[\w-]+)?: /;
// Sample: with aws_iam_role.deployer, or: When applying changes to module.batch.google_service_account.runner,
const NAMED_ADDRESS = new RegExp(`(?:^with|changes to|plan for|value for) (?<address>${ADDRESS})`);
// Sample: on main.tf line 14, in resource "aws_iam_role" "deployer":
const ENCLOSING_BLOCK = /in (?<mode>resource|data|ephemeral) "(?<type>[a-z][\w-]*)" "(?<name>[\w-]+)"/;
// Sample: provider "provider[\"registry.terraform.io/hashicorp/google\"]" produced
const NAMED_PROVIDER =
  /[Pp]rovider ?(?:"provider)?\[?\\?"(?:[\w.-]{1,100}\/){0,2}(?<provider>[a-z][a-z\d-]{0,60})\\?"|terraform-provider-(?<binary>[a-z][a-z\d-]*)/;

const ATTRIBUTES: readonly RegExp[] = [
  // Sample: An argument named "bar" is not expected here.
  /(?:(?:The|for) (?:argument|attribute)|^(?:Argument|Attribute)|(?:argument|attribute) named|[Bb]locks? of type) "(?<attribute>[\w.-]{1,200})"/,
  // Sample: produced an invalid new value for .tags_all: new element "Batch" has appeared.
  /(?:value for|new value:|planned value:) (?:[\w.]{1,200})??\.(?<attribute>[a-z_][^\s:]{0,200}):/,
  // Sample: lifecycle_rule.0: invalid or unknown key: count
  /invalid or unknown key: (?<attribute>[\w.]{1,200})/,
  // Sample: "ami": required field is not set
  /^"(?<attribute>[a-z][\w.]{0,200})": /,
  // Sample: expected length to be at least (1), got 0
  /^expected "?(?<attribute>[a-z][\w.]{0,200})"? to /,
];
// Sample: 10:   bytes = 4
const SOURCE_ASSIGNMENT = /^\d+: +(?<attribute>[a-z_]\w{0,100}) +=/;

/** Reads an error's summary, resource and attribute out of its lines. */
export function parseDiagnostic({ headline, place, detail: detailLines, line }: Diagnostic): LoggedError {
  const leading = LEADING_ADDRESS.exec(headline) ?? LEADING_PROVIDER.exec(headline);
  const summary = headline.slice(leading?.[0].length ?? 0).trim();
  const where = place.join(" ");
  const detail = detailLines.join(" ");

  const named = leading?.groups?.address
    ? leading.groups
    : (NAMED_ADDRESS.exec(where) ?? NAMED_ADDRESS.exec(detail))?.groups;
  const block = ENCLOSING_BLOCK.exec(where)?.groups;
  const blockAddress = block && `${block.mode === "resource" ? "" : `${block.mode}.`}${block.type}.${block.name}`;
  const resourceType = named?.type ?? block?.type ?? null;
  const stated = leading?.groups?.provider
    ? leading.groups
    : NAMED_PROVIDER.exec(`${summary} ${where} ${detail}`)?.groups;
  return {
    summary,
    detail: detail || null,
    resource: named?.address ?? blockAddress ?? null,
    resourceType,
    attribute: attributeIn([summary, detail], ATTRIBUTES) ?? (resourceType && attributeIn(place, [SOURCE_ASSIGNMENT])),
    provider: stated?.provider ?? stated?.binary ?? (resourceType && providerOfType(resourceType)),
    symptom: isSymptom(summary),
    line,
  };
}

function attributeIn(texts: readonly string[], patterns: readonly RegExp[]): string | null {
  for (const text of texts) {
    for (const pattern of patterns) {
      const attribute = pattern.exec(text)?.groups?.attribute;
      if (attribute) return attribute;
    }
  }
  return null;
}
