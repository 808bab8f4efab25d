import { expect, test } from "@jest/globals";
import { fingerprintCrash, shareKey } from "../../src/signatures/fingerprint.ts";
import { crashIn, NIL, panic } from "../analysis/reports.ts";
import { culpritOf } from "../support/culprit.ts";

const codebase = { owner: "oakmoor", name: "widget", packages: ["go.oakmoor.dev/gizmo"] };
const RANGE = "runtime error: index out of range [3] with length 3";
const GET = "github.com/oakmoor/widget/store.(*DB).Get /mod/github.com/oakmoor/widget@v1.2.0/store/db.go:88";
const GIZMO = "go.oakmoor.dev/gizmo/store.(*DB).Get /mod/go.oakmoor.dev/gizmo@v1.2.0/store/db.go:88";
const YAML = "gopkg.in/yaml%2ev3.parse /mod/gopkg.in/yaml.v3@v3.0.1/parse.go:7";
const [JPEG, X509] = [
  "image/jpeg.(*decoder).scan /go/src/image/jpeg/scan.go:90",
  "crypto/x509.parseName /go/src/crypto/x509/a.go:4",
];

test.each([
  ["its own frame, whoever called", true, [NIL, GET, "example.com/shop.load"], [NIL, GET, "main.main"]],
  ["a former owner and a major version", true, [NIL, GET], [NIL, "github.com/old/widget/v2/store.(*DB).Get"]],
  ["the module of its manifest", true, [NIL, GIZMO, "example.com/shop.load"], [NIL, GIZMO, "main.main"]],
  ["one fault deep in a library", true, [RANGE, JPEG, X509, YAML, "main.a"], [RANGE, JPEG, X509, YAML, "main.b"]],
  [
    "two races deep in a library",
    false,
    ["concurrent map writes", JPEG, X509, YAML, "main.a"],
    ["concurrent map writes", JPEG, X509, YAML, "main.b"],
  ],
  [
    "its main package, at another line",
    true,
    [NIL, "main.run /ci/widget/main.go:3"],
    [NIL, "main.run /widget/main.go:9"],
  ],
  ["one place in the standard library", true, [RANGE, JPEG, "main.main"], [RANGE, JPEG, "main.show"]],
  ["a name after the message", true, ["unknown lane name: north", GET], ["unknown lane name: south", GET]],
  ["entry points", false, [NIL, "main.main /a/main.go:9"], [NIL, "main.main /b/main.go:9"]],
  ["two reporters' functions of one name", false, [NIL, "main.run /a/main.go:3"], [NIL, "main.run /b/main.go:9"]],
  ["two reporters' callbacks", false, [NIL, "example.com/shop.load", GET], [NIL, "example.com/bank.load", GET]],
  [
    "packages that end alike",
    false,
    [NIL, "github.com/oakmoor/widget/a/server.Start"],
    [NIL, "github.com/oakmoor/widget/b/server.Start"],
  ],
  ["two places in the standard library", false, [RANGE, JPEG, GET], [RANGE, X509, GET]],
  ["nil passed to one library function", false, [NIL, YAML, "main.main"], [NIL, YAML, "main.main"]],
  ["one library called from two places", false, [RANGE, YAML, GET], [RANGE, YAML, "github.com/oakmoor/widget.Load"]],
  [
    "different causes",
    false,
    ["cannot open the store: file is locked", GET],
    ["cannot open the store: bad magic number", GET],
  ],
])("%s: the same crash is %s", (_name, expected, ...stacks) => {
  const [a, b] = stacks.map(([message, ...frames]) =>
    fingerprintCrash(crashIn(panic(message, ...frames)), { tool: null, codebase }),
  );
  expect(shareKey(a, b)).toBe(expected);
});

test.each([
  [[RANGE, YAML, GET, "main.main"], "(*DB).Get"],
  [[NIL, GET, "example.com/shop.load"], "(*DB).Get"],
  [[NIL, "example.com/shop.load", GET], "shop.load"],
])("the culprit of %j is %s", ([message, ...frames], name) => {
  expect(culpritOf(crashIn(panic(message, ...frames)), codebase).function).toContain(name);
});
