import { expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { CORE, panic } from "./reports.ts";

const header = (version: string) => `2020/01/02 03:04:05 [INFO] Terraform version: ${version}\n`;
const started = (path: string) =>
  `2021-01-02T03:04:05.678Z [DEBUG] provider: starting plugin: path=${path} args=[${path}]`;

test.each([
  [header("0.13.0 beta1"), "0.13.0-beta1"],
  [header("0.5.3 dev"), "0.5.3-dev"],
  [header("0.11.11  ac4fff416318bf0915a0ab80e062a99ef3724334"), "0.11.11"],
  [`### Terraform Version\n1.2.3\n### Debug Output\n${header("1.2.4")}`, "1.2.4"],
  [`${header("0.12.9")}${panic("boom", `${CORE}/command.run`)}${header("0.12.29")}`, "0.12.9"],
  [`${header("0.12.9")}${header("0.12.29")}${panic("boom", `${CORE}/command.run`)}`, "0.12.29"],
  [`${header("0.12.9")}${header("0.12.29")}`, "0.12.9"],
  ["I use Terraform 1.1.0\n```\nTerraform v1.1.2\n```", "1.1.2"],
  ["### Terraform (and AzureRM Provider) Version\nazurerm 2.46.0, core 0.14.5", "0.14.5"],
  ["**Terraform CLI and Provider Versions**\n\n1.5.7", "1.5.7"],
  ["### What version of Terraform are you using?\nv1.9.0", "1.9.0"],
  ["- **Terraform Version:** `1.3.9`", "1.3.9"],
  ["It worked in Terraform 1.4.6, but Terraform 1.5.0 fails", "1.5.0"],
  ["This does not work with terraform 1.5.0", "1.5.0"],
  ["### Terraform Version\nTerragrunt v0.50.1\n>= 1.3.0", null],
  ["### Terraform Version\n3.68.0", null],
  ["### Terraform Version\n\n### Go Version\n1.21.3", null],
  ["Your version of Terraform is out of date! The latest version\nis 1.1.9.", null],
  ["<!-- such as\nTerraform v0.12.0\n-->", null],
])("the tool's version in %j is %s", (text, version) => {
  expect(analyzeText(text).tool?.version ?? null).toBe(version);
});

test("Terraform's version is not OpenTofu's", () => {
  const text = `Fine for me, Terraform 1.5.7\n${panic("boom", "github.com/opentofu/opentofu/internal/tofu.run")}`;
  expect(analyzeText(text).tool).toEqual({ name: "opentofu", version: null });
});

test.each([
  [started(".terraform/providers/example.com/a/foo/1.2.3/linux_amd64/terraform-provider-foo"), { foo: "1.2.3" }],
  [started("C:\\My Plugins\\terraform-provider-foo_v3.0.2-rc03_x5.exe"), { foo: "3.0.2-rc03" }],
  [started("terraform-provider-foo_1.14.1_linux_amd64"), { foo: "1.14.1" }],
  [started("terraform-provider-foo_v0.0.0"), { foo: null }],
  [`### AWS Provider Version\n5.0.0\n${started("terraform-provider-aws_v5.1.0_x5")}`, { aws: "5.1.0" }],
  [`${started("terraform-provider-google-beta_v4.1.0")}\ngoogle_project.a: Creating...`, { "google-beta": "4.1.0" }],
  ['2017/08/14 17:28:36 [DEBUG] found provider "terraform-provider-aws_v0.1.4_x4"', {}],
  ['- Downloading plugin for provider "aws" (hashicorp/aws) 2.62.0...', { aws: "2.62.0" }],
  ["- Using previously-installed hashicorp/tls v4.0.4", { tls: "4.0.4" }],
  ['Acme provider version: 0.1.11\nresource "acme_stack" "a" {}', { acme: "0.1.11" }],
  ['### Provider Version\n0.1.11\n### Config\nresource "acme_stack" "a" {}', { acme: "0.1.11" }],
  ["The latest provider 2.0.0 is slow", {}],
  ['resource "terraform_data" "a" {}', {}],
])("the providers in %j are %j", (text, providers) => {
  expect(Object.fromEntries(analyzeText(text).providers.map(({ name, version }) => [name, version]))).toEqual(
    providers,
  );
});

test("a long trace shows what ran, however late in it", () => {
  const stamp = "2024-01-02T03:04:05.678Z";
  const ending = `${stamp} [INFO]  OpenTofu version: 1.9.1
${started("a/aws/5.1.0/linux_amd64/terraform-provider-aws")}
${stamp} [TRACE] ProviderTransformer: exact match for provider["a/b/aws"] serving module.a.aws_vpc.main`;
  expect(analyzeText(`${stamp} [TRACE] walking\n`.repeat(9000) + ending)).toMatchObject({
    tool: { name: "opentofu", version: "1.9.1" },
    providers: [{ name: "aws", version: "5.1.0" }],
    resourceTypes: ["aws_vpc"],
    debugLog: true,
  });
});

test("a debug log shows how the tool was run", () => {
  const text = `${header("1.5.7")}2020/01/02 03:04:05 [INFO] Go runtime version: go1.20.7
2020/01/02 03:04:05 [INFO] CLI args: []string{"/usr/bin/terraform", "-chdir=a", "apply"}
${started(".terraform/plugins/darwin_arm64/terraform-provider-aws_v2.0.0_x4")}
`;
  const walk = '2020/01/02 03:04:05 [TRACE] vertex "module.a.aws_vpc.main": visit complete\n';
  expect(analyzeText(text).debugLog).toBe(false);
  expect(analyzeText(text + walk.repeat(20))).toMatchObject({
    goVersion: "1.20.7",
    command: "apply",
    platform: "darwin_arm64",
    resourceTypes: ["aws_vpc"],
    debugLog: true,
    lineCount: 24,
  });
});

test.each([
  ["registry.opentofu.org", "opentofu", 2],
  ["registry.opentofu.org", "opentofu", 0],
  ["registry.terraform.io", "terraform", 2],
])("version -json with %s is from %s, at an indent of %d", (registry, name, indent) => {
  const output = { terraform_version: "1.8.0", provider_selections: { [`${registry}/hashicorp/aws`]: "5.1.0" } };
  expect(analyzeText(JSON.stringify(output, null, indent))).toMatchObject({
    tool: { name, version: "1.8.0" },
    providers: [{ name: "aws", version: "5.1.0" }],
  });
});

test.each([
  ["The Acme provider (0.1.11) fails\nacme_stack.a: Creating...", [{ name: "acme", version: "0.1.11" }]],
  ["It works with hcloud (1.30.0)", []],
  ["We run it on kubernetes (1.29.0)", []],
])("a version in brackets in %j gives %j", (text, providers) => {
  expect(analyzeText(text).providers).toEqual(providers);
});
