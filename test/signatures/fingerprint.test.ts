import { expect, test } from "@jest/globals";
import { conflicts, type Fingerprint, fingerprintCrash } from "../../src/signatures/fingerprint.ts";
import { AWS, CORE, crashIn, loadReports, NIL, panic, SDK } from "../analysis/reports.ts";

const AS_STRING = "github.com/zclconf/go-cty/cty.Value.AsString";
const OLD_AWS = "github.com/terraform-providers/terraform-provider-aws/aws";

function fingerprintText(text: string): Fingerprint {
  const fingerprint = fingerprintCrash(crashIn(text), { tool: "terraform" });
  if (!fingerprint) throw new Error("The crash has no fingerprint.");
  return fingerprint;
}

const shareKey = (a: Fingerprint, b: Fingerprint) => a.keys.some((key) => b.keys.includes(key));
const inPlugin = (binary: string, text: string) =>
  `Stack trace from the terraform-provider-${binary} plugin:\n\n${text}`;
const inFunction = (name: string, frame: string) =>
  panic("boom", frame).replace("panic:", `Call to function "${name}" failed: panic in function implementation:`);

test.each([
  ["the move to internal/", panic("x", `${CORE}/terraform.eval`), panic("x", `${CORE}/internal/terraform.eval`)],
  [
    "the fork",
    panic("x", `${CORE}/internal/terraform.eval`),
    panic("x", "github.com/opentofu/opentofu/internal/tofu.eval"),
  ],
  [
    "vendoring and major versions",
    panic("x", `${CORE}/vendor/github.com/a/b.Get`, `${CORE}/terraform.eval`),
    panic("x", "github.com/a/b/v2.Get", `${CORE}/internal/terraform.eval`),
  ],
  ["other callers", panic("x", "main.read", "main.create"), panic("x", "main.read", "main.update")],
  ["closure numbers", panic("x", "main.(*T).run.func1.2"), panic("x", "main.(*T).run.func3")],
  [
    "Go's new name for closures",
    inFunction("pow", "a.io/f.glob..func70 /n.go:1"),
    inFunction("pow", "a.io/f.init.func72 /n.go:9"),
  ],
  ["user data", panic('bad name "a" in module.b', "main.run"), panic('bad name "c d" in module.e[1]', "main.run")],
  [
    "Go's wording",
    panic("runtime error: index out of range", "main.f"),
    panic("runtime error: index out of range [5] with length 2", "main.f"),
  ],
  [
    "a provider's split into services",
    panic(NIL, `${OLD_AWS}.resourceAwsEksClusterRead /aws/resource_aws_eks_cluster.go:9`),
    panic(NIL, `${AWS}/internal/service/eks.resourceClusterRead /eks/cluster.go:7`),
  ],
  [
    "a provider's move out of core",
    panic(NIL, `${CORE}/builtin/providers/aws.readBlockDevices /aws/resource_aws_instance.go:9`),
    panic(NIL, `${AWS}/internal/service/ec2.readBlockDevices /ec2/instance.go:7`),
  ],
  [
    "the provider that an SDK's bug hits",
    inPlugin("aws", panic("x", `${SDK}.decode`)),
    inPlugin("tls", panic("x", `${SDK}.decode`)),
  ],
  [
    "where a cycle overflows",
    panic("stack overflow", "main.a", "main.b", "main.a", "main.b"),
    panic("stack overflow", "main.leaf", "main.b", "main.a", "main.b", "main.a"),
  ],
])("a signature holds across %s", (_name, a, b) => {
  expect(shareKey(fingerprintText(a), fingerprintText(b))).toBe(true);
});

test.each([
  ["callers of one helper", panic("x", AS_STRING, "main.a"), panic("x", AS_STRING, "main.b")],
  ["messages in one function", panic(NIL, "main.a"), panic("value is null", "main.a")],
  [
    "types in one function",
    panic("interface conversion: interface {} is nil, not string", "main.a"),
    panic("interface conversion: interface {} is nil, not int", "main.a"),
  ],
  [
    "functions in one file",
    inFunction("pow", "a.io/f.init.func1 /n.go:1"),
    inFunction("log", "a.io/f.init.func2 /n.go:9"),
  ],
  [
    "services",
    panic(NIL, `${AWS}/internal/service/eks.flatten /cluster.go:1`),
    panic(NIL, `${AWS}/internal/service/rds.flatten /cluster.go:1`),
  ],
  ["providers from one tutorial", inPlugin("a", panic(NIL, "main.create")), inPlugin("b", panic(NIL, "main.create"))],
  ["stacks that stop in a helper", panic("value is null", AS_STRING), panic("value is null", AS_STRING)],
  ["shortages of memory", panic("runtime: out of memory", "main.a"), panic("runtime: out of memory", "main.a")],
])("a signature keeps apart different %s", (_name, a, b) => {
  expect(shareKey(fingerprintText(a), fingerprintText(b))).toBe(false);
});

test("different lines conflict only within one build", () => {
  const at = (binary: string, line: number) =>
    fingerprintText(inPlugin(binary, panic(NIL, `${AWS}/aws.read /a.go:${line}`)));
  const others = [at("aws_v1.0.0", 2), at("aws_v1.0.0", 1), at("aws_v1.0.1", 2), at("aws", 2)];
  expect(others.map((other) => conflicts(at("aws_v1.0.0", 1), other))).toEqual([true, false, false, false]);
});

test("a crash with no stack has no fingerprint", () => {
  expect(fingerprintCrash(crashIn("panic: boom"), { tool: null })).toBeNull();
});

test("the labelled logs share a key exactly when they show one bug", () => {
  const reports = [...loadReports("pasted"), ...loadReports("reproduced")].filter((report) => report.site);
  const fingerprinted = reports.map((report) => ({ ...report, fingerprint: fingerprintText(report.text) }));
  const wrong = fingerprinted.flatMap((a) =>
    fingerprinted
      .filter((b) => a.id < b.id && !(a.family && a.family === b.family))
      .filter((b) => shareKey(a.fingerprint, b.fingerprint) !== (a.bug === b.bug))
      .map((b) => [a.id, b.id]),
  );
  expect(wrong).toEqual([]);
});
