import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { prefixed } from "./reports.ts";

const UNSUPPORTED = `Error: Unsupported argument

  on main.tf line 4, in resource "aws_vpc" "main":
   4:   cidr = "10.0.0.0/16"

An argument named "cidr" is not
expected here.
`;
const DIAGNOSTIC = {
  severity: "error",
  summary: "Unsupported argument",
  detail: 'An argument named "cidr" is not expected here.',
  snippet: { context: 'resource "aws_vpc" "main"' },
};

test.each([
  ["plain", `${UNSUPPORTED}\nThen I gave up.`],
  ["boxed", `╷\n${prefixed("│ ", UNSUPPORTED)}╵\nThen I gave up.`],
  ["in the wrong code page", `${prefixed("Ôöé ", UNSUPPORTED)}Then I gave up.`],
  ["in Windows-1252", `${prefixed("â”‚ ", UNSUPPORTED)}Then I gave up.`],
  ["without blank lines", UNSUPPORTED.replaceAll("\n\n", "\n")],
  ["as a JSON line", JSON.stringify({ "@message": "Error: Unsupported argument", diagnostic: DIAGNOSTIC })],
  [
    "as a JSON document",
    JSON.stringify({ diagnostics: [DIAGNOSTIC, { ...DIAGNOSTIC, severity: "warning", summary: "Old" }] }, null, 2),
  ],
  [
    "logged as well",
    `2024-01-02T03:04:05.678Z [ERROR] vertex "aws_vpc.main" error: Unsupported argument\n${UNSUPPORTED}`,
  ],
])("an error is read %s", (_name, text) => {
  expect(analyzeText(text).errors).toMatchObject([
    {
      summary: "Unsupported argument",
      detail: DIAGNOSTIC.detail,
      resource: "aws_vpc.main",
      attribute: "cidr",
      provider: "aws",
    },
  ]);
});

test("a list of errors is read through its nested headings", () => {
  const text = `Error: Error applying plan:

2 error(s) occurred:

* module.a.aws_s3_bucket.logs: 1 error(s) occurred:

* module.a.aws_s3_bucket.logs: lifecycle_rule.0: invalid or unknown key: count
* vsphere_virtual_machine.node.1: unexpected EOF`;
  expect(analyzeText(text)).toMatchObject({
    errors: [
      {
        resource: "module.a.aws_s3_bucket.logs",
        resourceType: "aws_s3_bucket",
        attribute: "count",
        symptom: false,
        line: 7,
      },
      { summary: "unexpected EOF", provider: "vsphere", symptom: true },
    ],
    signs: [],
  });
});

test("the attribute of an inconsistent result is found", () => {
  const text = `Error: Provider produced inconsistent result after apply

When applying changes to aws_lb.a, provider "provider[\\"registry.terraform.io/hashicorp/aws\\"]" produced an
unexpected new value: .rule[0].port: was null, but now cty.NumberIntVal(80).`;
  expect(analyzeText(text).errors).toMatchObject([{ resourceType: "aws_lb", attribute: "rule[0].port" }]);
});

test.each([
  ["!!!!!!!!!!! TERRAFORM CRASH !!!!!!!!!!!", [{ kind: "banner" }]],
  ["Error: Plugin did not respond\n\n  with aws_vpc.a,", [{ kind: "plugin-died", provider: "aws" }]],
  ["Error: rpc error: code = Unavailable desc = transport is closing", [{ kind: "plugin-died" }]],
  [
    '[DEBUG] provider: plugin process exited: path=a/terraform-provider-aws_v4.8.0_x5 pid=3 error="signal: killed"',
    [{ kind: "plugin-killed", provider: "aws" }],
  ],
  ['[DEBUG] provider.stdio: received EOF, stopping recv loop: err="rpc error: desc = transport is closing"', []],
  ["Error: unexpected EOF", []],
])("the signs in %j", (text, signs) => {
  expect(analyzeText(text).signs).toMatchObject(signs);
});

test.each([
  ["error-no-word", { errors: [{ summary: "Provider produced inconsistent final plan", attribute: "retention" }] }],
  ["error-backtick", { errors: [{ resource: "bramble_topic.events", provider: "bramble" }] }],
  ["error-continuation", { errors: [{ resource: "aws_sqs_queue.orders", provider: "aws", detail: null }] }],
  ["provider-prose", { providers: [{ name: "hcloud", version: "1.31.0" }] }],
  ["glued-version", { tool: { name: "terraform", version: "1.4.6" } }],
])("%s.txt is read", (name, facts) => {
  expect(analyzeText(readFileSync(`fixtures/errors/${name}.txt`, "utf8"))).toMatchObject(facts);
});

test.each([
  ["### Affected Resource(s)\n* `acme_stack`\n### Output", "acme_stack"],
  ['resource "aws_vpc" "a" {}', "aws_vpc"],
  ["It happens with aws_vpc, whatever aws_region is.", "aws_vpc"],
  ['resource "aws_vpc" "a" {}\nresource "aws_lb" "a" {}', null],
])("after %j, an error with no type is about %s", (text, resourceType) => {
  expect(analyzeText(`${text}\nError: all lanes must name a ramp`).errors).toMatchObject([{ resourceType }]);
});

test("only the affected-resources field gives affected types", () => {
  const text = `### Affected Resource(s)
- acme_stack, data.aws_vpc
It is the retry_count of aws_lb.
### Configuration
resource "aws_subnet" "a" {}`;
  expect(analyzeText(text).affectedTypes).toEqual(["acme_stack", "aws_vpc", "aws_lb"]);
});

test.each([
  "aws_vpc.a: diffs didn't match during apply.",
  "Error: module.net.aws_vpc.a: aws_vpc.a: diffs didn't match during apply.",
  "2016/01/02 03:04:05 [ERROR] root: eval: *terraform.EvalCompareDiff, err: aws_vpc.a: diffs didn't match during apply.",
])("%j shows a provider", (text) => {
  expect(analyzeText(text)).toMatchObject({
    providers: [{ name: "aws" }],
    errors: [{ summary: "diffs didn't match during apply.", resourceType: "aws_vpc" }],
  });
});
