import { describe, expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { AWS, CORE, crashIn, goroutine, NIL, panic, prefixed, SDK } from "./reports.ts";

const BANNER = "!!!!!!!!!!!!!!!!!!!!!!!!!!! TERRAFORM CRASH !!!!!!!!!!!!!!!!!!!!!!!!!!!!";
const HANDLED = goroutine("runtime/debug.Stack", `${CORE}/internal/logging.PanicHandler`, "panic", "main.work");
const PLAIN = panic("boom", "main.work /src/work.go:123", "main.main");

describe("the message and the site", () => {
  test.each([
    ["PANIC in capitals", PLAIN.replace("panic", "PANIC")],
    ["a header glued to the message", `${BANNER}\n\nboom${HANDLED}`],
    ["a bare message with no banner", `Output:\nboom\n${HANDLED}`],
    [
      "console output between message and stack",
      `${BANNER}\n\nboom\n\nApply complete! Resources: 0 added.\n${HANDLED}`,
    ],
    [
      "a second panic raised by a handler",
      `panic: boom [recovered]\n\tpanic: again\n\n${goroutine("main.guard", "panic", "main.work")}`,
    ],
    ["runtime.gopanic", panic("boom", "runtime.gopanic", "main.work")],
    ["a fence between message and stack", `\`\`\`\npanic: boom\n\`\`\`\n\n\`\`\`\n${goroutine("main.work")}\`\`\``],
    ["a lost header", PLAIN.replace("goroutine 7 [running]:\n", "")],
    ["lost line breaks", PLAIN.replace(/\s+/g, " ")],
    ["HTML line breaks", PLAIN.replaceAll("\n", "<br>")],
    ["escaped line breaks", `cannot apply: ${JSON.stringify(`failed\n${PLAIN}`)}`],
    [
      "a collector's JSON",
      PLAIN.split("\n")
        .map((log) => JSON.stringify({ log }))
        .join("\n"),
    ],
    ["a prefix that no layer knows", prefixed("worker(12) says ", PLAIN)],
    ["a crash far into a file", `${"noise\n".repeat(50_000)}boom\n${HANDLED}`],
  ])("survive %s", (_name, text) => {
    expect(analyzeText(text).crashes).toMatchObject([{ message: "boom", site: { function: "main.work" } }]);
  });

  test.each([
    "gopkg.in/yaml%2ev2.(*parser).parse",
    "example.com/a.Map[...].func1",
    "example.com/a.func·001",
    "example.com/a.walk-range1",
    "example.com/a.(*T).(example.com/a.run)-fm",
    "myprovider/internal/client.Get",
  ])("%s is a site", (name) => {
    expect(crashIn(panic("boom", "net/http.(*Client).Do", "internal/runtime/maps.fatal", name)).site?.function).toBe(
      name,
    );
  });

  test("a path may hold spaces, and its home directory is hidden", () => {
    const { site } = crashIn(
      "panic: boom\n\ngoroutine 1 [running]:\nmain.work()\n\tC:/Users/Ada King/my app/work.go:12 +0x1a",
    );
    expect(site).toMatchObject({ file: expect.stringMatching(/^~.*my app\/work\.go$/), line: 12 });
    expect(site?.file).not.toContain("King");
  });

  test("a word that a terminal broke is put together", () => {
    const text = panic("boom", `${AWS}/internal/service/ec2.readDevices /src/instance.go:1901`);
    const broken = text.replace("readDev", "readDev\n").replace(":19", ":19\n");
    expect(crashIn(broken).site).toEqual(crashIn(text).site);
  });

  test("a paste wrapped at one width keeps its facts and line numbers", () => {
    const prefix = "2020-12-14T08:12:40.311Z [DEBUG] plugin.terraform-provider-aws_v3.20.0_x5: ";
    const text = `${prefix}${"x".repeat(20)}\n${prefixed(prefix, panic(NIL, `${AWS}/aws.read /src/aws/read.go:12`, `${SDK}.(*Resource).read`))}`;
    expect(crashIn(text.replace(/.{80}(?=.)/g, "$&\n"))).toEqual({ ...crashIn(text), line: 3 });
  });

  test("a stack whose message was cut off is a crash with none", () => {
    expect(crashIn(`It ends like this\n${goroutine("main.work")}`)).toMatchObject({
      message: "",
      site: { function: "main.work" },
    });
  });

  test("a paste that stops among the handlers has no site", () => {
    expect(crashIn(panic("boom", "runtime/debug.Stack", `${CORE}/internal/logging.PanicHandler`)).site).toBeNull();
  });
});

test.each([
  ["a compiler's fatal error", "main.c:1:10: fatal error: zlib.h: No such file or directory"],
  ["a template's placeholder", "panic: <paste it here>"],
  ["a debugging aid", `dumping\n${goroutine("runtime/debug.Stack", "main.trace")}`],
  ["an idle goroutine", goroutine("main.wait").replace("running", "select")],
  ["another issue's title", "- #412 (panic: runtime error: index out of range)"],
  ["source code", 'if err != nil {\n\tpanic("unreachable")\n}'],
])("%s is no crash", (_name, text) => {
  expect(analyzeText(text).crashes).toEqual([]);
});

describe("several stacks", () => {
  test("a title, the console and the log tell of one crash", () => {
    const text = `# Crash: panic: runtime error: nil pointer on apply\n${"text\n".repeat(9)}panic: boom\n\n${PLAIN}\n${PLAIN}`;
    expect(analyzeText(text).crashes).toHaveLength(1);
  });

  test("only the failing goroutine of a dump counts", () => {
    expect(analyzeText(`${PLAIN}\n${goroutine("main.other").repeat(2000)}`).crashes).toHaveLength(1);
  });

  test("two plugins that die together are kept apart", () => {
    const lines = (name: string) =>
      prefixed(
        `2020-12-14T08:12:40.311Z [DEBUG] plugin.terraform-provider-${name}: `,
        panic(name, `main.${name}`),
      ).split("\n");
    const [aws, tls] = [lines("aws"), lines("tls")];
    expect(analyzeText(aws.flatMap((line, index) => [line, tls[index]]).join("\n")).crashes).toMatchObject([
      { message: "aws", provider: "aws", frames: [{ function: "main.aws" }] },
      { message: "tls", provider: "tls", frames: [{ function: "main.tls" }] },
    ]);
  });
});

describe("whose crash it is", () => {
  const stamp = "2017/07/19 21:27:25";
  const builtIn = (text: string) => prefixed(`${stamp} [DEBUG] plugin: terraform: `, text);

  test.each([
    ["a built-in provider", builtIn(panic("boom", `${CORE}/builtin/providers/aws.read`)), "provider", "aws"],
    ["the terraform provider", panic("boom", `${CORE}/builtin/providers/terraform.flatten`), "core", null],
    [
      "a binary of 2014",
      prefixed(`${stamp} terraform-provider-aws: `, panic("boom", `${CORE}/terraform.get`)),
      "provider",
      "aws",
    ],
    ["the SDK alone", panic("boom", `${SDK}.(*Resource).Apply`), "provider", null],
    [
      "core linking a provider",
      panic("boom", `${AWS}/aws.auth`, `${CORE}/backend/remote-state/s3.configure`),
      "core",
      null,
    ],
    [
      "a program linking core",
      panic("boom", `${CORE}/configs.load`, "github.com/terraform-linters/tflint/cmd.run"),
      null,
      null,
    ],
    [
      "a provisioner that dies as it starts",
      `${stamp} [DEBUG] plugin: starting plugin: args="[terraform internal-plugin provisioner file]"\n${builtIn(PLAIN)}`,
      "provisioner",
      null,
    ],
    [
      "a built-in provider that only the failing vertex names",
      `${builtIn(panic("boom", `${CORE}/plugin.(*ResourceProviderServer).Configure`))}${builtIn("created by net/rpc.ServeCodec")}
${stamp} [TRACE] [walkRefresh] Exiting eval tree: google_project.a
${stamp} [ERROR] root: eval: *terraform.EvalConfigProvider, err: unexpected EOF
${stamp} [TRACE] [walkRefresh] Exiting eval tree: provider.nomad`,
      "provider",
      "nomad",
    ],
  ])("%s", (_name, text, component, provider) => {
    expect(crashIn(text)).toMatchObject({ component, provider });
  });
});

describe("the culprit", () => {
  const library = "github.com/vmware/govmomi/object.Device /go/pkg/mod/github.com/vmware/govmomi@v0.1.0/object/vm.go:3";

  test.each([
    ["the caller of a helper", "value is null", "github.com/zclconf/go-cty/cty.Value.AsString", `${AWS}/aws.read`],
    ["the caller of a Must function", "bad version", "github.com/hashicorp/go-version.Must", `${AWS}/aws.read`],
    ["the caller of a library given nil", NIL, library, `${AWS}/aws.read`],
    [
      "a library whose assertion fails",
      "interface conversion: interface {} is nil, not string",
      library,
      library.split(" ")[0],
    ],
  ])("is %s", (_name, message, top, culprit) => {
    expect(crashIn(panic(message, top, `${AWS}/aws.read`, `${AWS}/aws.create`)).culprit?.function).toBe(culprit);
  });
});

test("a parked goroutine is not blamed, even when it is the first", () => {
  const text = "fatal error: out of memory\n\ngoroutine 1 [chan receive]:\nmain.wait(0x1)\n\t/src/main.go:6 +0x1a\n";
  expect(analyzeText(text).crashes).toMatchObject([{ message: "out of memory", frames: [] }]);
});

test("a bare stack that never leaves the standard library is a crash", () => {
  const text = "goroutine 4 [running]:\nnet/rpc.(*Server).readRequest(0x1)\n\t/go/src/net/rpc/server.go:507 +0x23b\n";
  expect(analyzeText(text).crashes).toMatchObject([{ message: "", site: null, frames: [{ line: 507 }] }]);
});
