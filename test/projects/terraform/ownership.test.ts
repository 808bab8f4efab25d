import { expect, test } from "@jest/globals";
import { projects } from "../../../src/projects/index.ts";
import { isWellKnownProvider } from "../../../src/projects/terraform/known-providers.ts";
import { homeRepository, serviceOf } from "../../../src/projects/terraform/ownership.ts";
import { AWS, CORE, crashIn, panic } from "../../analysis/reports.ts";

const crashAt = (frame: string, version: string | null = "1.2.3") => ({ ...crashIn(panic("boom", frame)), version });

test.each([
  [`${CORE}/internal/command.run`, "hashicorp/terraform"],
  ["github.com/opentofu/opentofu/internal/tofu.run", "opentofu/opentofu"],
  [`${CORE}/builtin/providers/vsphere.read`, "vmware/terraform-provider-vsphere"],
  ["github.com/terraform-providers/terraform-provider-aws/aws.read", "hashicorp/terraform-provider-aws"],
  ["github.com/terraform-providers/terraform-provider-acme/acme.read", null],
  ["github.com/bpg/terraform-provider-proxmox/vm.read", "bpg/terraform-provider-proxmox"],
  ["main.work", null],
])("%s lives in %s", (frame, repository) => {
  expect(homeRepository(crashAt(frame), null)).toBe(repository);
});

test.each([
  [
    `${AWS}/internal/service/ec2.read /ci/work/ec2/vpc.go:7`,
    "hashicorp/terraform-provider-aws v1.2.3 internal/service/ec2/vpc.go 7",
  ],
  [`${CORE}/builtin/providers/aws.read /go/aws/vpc.go:7`, "hashicorp/terraform v1.2.3 builtin/providers/aws/vpc.go 7"],
  [
    "github.com/hashicorp/hcl/v2/json.parse github.com/hashicorp/hcl/v2@v2.18.0/json/a.go:7",
    "hashicorp/hcl v2.18.0 json/a.go 7",
  ],
  [
    "github.com/Acme/api.Get /mod/github.com/!acme/api@v0.0.0-20220818102740-0129fa923095/a.go:7",
    "Acme/api 0129fa923095 a.go 7",
  ],
  [
    `${CORE}/vendor/github.com/a/b.Get /go/terraform/vendor/github.com/a/b/a.go:7`,
    "hashicorp/terraform v1.2.3 vendor/github.com/a/b/a.go 7",
  ],
  ["github.com/hashicorp/hcl/v2/json.parse github.com/opentofu/hcl/v2@v2.20.2/json/a.go:7", ""],
])("the source of %s is %j", (frame, location) => {
  expect(Object.values(projects.sourceLocation(crashAt(frame), "terraform") ?? {}).join(" ")).toBe(location);
});

test.each([null, "1.4.2-dev"])("version %s has no source to link", (version) => {
  expect(projects.sourceLocation(crashAt(`${CORE}/internal/command.run`, version), "terraform")).toBeNull();
});

test("a service is named only by a provider's own package", () => {
  const frames = [`${AWS}/internal/service/ec2.read`, "github.com/aws/aws-sdk-go/service/s3.Get"];
  expect(frames.map((frame) => serviceOf(crashAt(frame)))).toEqual(["ec2", null]);
});

test("only listed providers are well known", () => {
  expect(["aws", "proxmox", "constructor"].map(isWellKnownProvider)).toEqual([true, true, false]);
});
