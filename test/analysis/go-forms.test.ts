// The forms in which Go's libraries, loggers and tools print a crash.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { go } from "../../src/languages/go/index.ts";
import { commonLayers, crashIn, goroutine, NIL, panic, prefixed } from "./reports.ts";

function fixture(name: string): string {
  const bytes = readFileSync(new URL(`../../fixtures/logs/go/${name}`, import.meta.url));
  return String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
}

const summary = (text: string) =>
  analyzeText(text).crashes.map((crash) => [go.headline(crash), crash.culprit && go.shortName(crash.culprit.function)]);

const range = (index: number, length = index) =>
  `panic: runtime error: index out of range [${index}] with length ${length}`;
const NIL_PANIC = `panic: ${NIL}`;
const NIL_MAP = "panic: assignment to entry in nil map";
const SIGNAL = "fatal error: unexpected signal during runtime execution";

const FIXTURES = [
  ["assert-helper.txt", "panic: fatal: An assertion has failed", "engine.(*Snapshot).link"],
  ["bubbletea.txt", range(0), "ui.(*Board).current"],
  ["coroutine-panic.txt", "panic: lookup failed for step 14", "store.(*DB).Get"],
  ["data-race.txt", "WARNING: DATA RACE", "usage.(*Meter).add"],
  ["fatal-as-panic.txt", SIGNAL, "alsa._Cfunc_pcm_start"],
  ["file-pc-stack.txt", NIL_PANIC, "shop.(*Basket).Total"],
  ["go-test-json.txt", range(0), "csvfold.header"],
  ["header-block.txt", "panic: duplicate lane name", "lanes.(*Set).Add"],
  ["http-serving.txt", NIL_MAP, "api.(*Server).addTag"],
  ["k8s-observed.txt", NIL_PANIC, "weave.(*Controller).syncSpool"],
  ["lambda-json.txt", "panic: interface conversion: interface {} is float64, not string", "shifts.readShift"],
  ["log-field.txt", range(2), "controller.(*KilnReconciler).pickZone"],
  ["major-suffix.txt", range(5), "gridkit/v2.(*Table).Cell"],
  ["prefixed-json.txt", NIL_MAP, "zones.(*Map).put"],
  ["project-version.txt", range(1), "menu.splitWeight"],
  ["runtime-only.txt", SIGNAL, null],
  ["signal-in-long-log.log.gz", "SIGILL: illegal instruction", "engine._Cfunc_eval"],
  ["table-dashes.txt", NIL_PANIC, "states.(*Module).sweepEmpty"],
  ["test-timeout.txt", "panic: test timed out after 10m0s", "lease.(*Holder).Wait"],
  ["tofu-vertex.txt", NIL_PANIC, "tofu.(*NodeLocal).settleValue"],
  ["underscore-args.txt", NIL_PANIC, "layout.(*Planner).placeUnit"],
  ["windows-exception.txt", "Exception 0xc0000005 0x0 0x10 0x7ffb2c1a44d0", "twain._Cfunc_open_source"],
  ["zap-stack.txt", NIL_PANIC, "routes.(*Table).nextHop"],
] as const;

const SITE = "example.com/shop/cart.(*Cart).Add";
const CALLER = "example.com/shop/web.checkout";
const GUARD = "example.com/shop/web.guard.func1";
const PANIC_GO = "/usr/local/go/src/runtime/panic.go:785";
/** As `runtime.Stack` prints it in a handler. */
const STACK = goroutine(GUARD, `panic ${PANIC_GO}`, SITE, CALLER);
const HEADERLESS = STACK.replace(/.*\n/, "");
const listed = (...frames: string[]) =>
  frames.map((name) => `${name}\n\t${name === "runtime.gopanic" ? PANIC_GO : "/src/a.go:10"}\n`).join("");
const LISTED = listed(GUARD, "runtime.gopanic", SITE, CALLER);
const FILES = '/app/cart/cart.go:12 (0x9a12f3)\n\t(*Cart).Add: log.Print("panic: no")\n/app/web/web.go:7 (0x9b0a11)\n';
const REQUEST = `POST /cart HTTP/1.1\n${"Accept: */*\n".repeat(30)}\n\n`;
const LAMBDA = {
  errorMessage: "boom",
  errorType: "string",
  stackTrace: [
    { path: "github.com/aws/aws-lambda-go@v1.47.0/lambda/errors.go", line: 39, label: "lambdaPanicResponse" },
    { path: "runtime/panic.go", line: 785, label: "gopanic" },
    { path: "shop/cart/cart.go", line: 12, label: "(*Cart).Add" },
  ],
};
const json = JSON.stringify;
const KLOG = "E0312 08:15:02.441907       1 runtime.go:79]";

const FORMS = [
  ["http2", `2025/03/04 09:12:44 http2: panic serving [::1]:51822: boom\n${STACK}`],
  ["net/http of Go 1.4", `http: panic serving 10.0.0.1:1: boom\n${goroutine("net/http.func·011", SITE)}`],
  ["net/http through slog", json({ time: "t", level: "INFO", msg: `http: panic serving 10.0.0.1:1: boom\n${STACK}` })],
  ["Kubernetes with an error", `${KLOG} Observed a panic: &errors.errorString{s:"boom"} (boom)\n${STACK}`],
  ["Kubernetes with fields", `${KLOG} "Observed a panic" panic="boom" stacktrace=<\n${prefixed("\t", STACK)} >`],
  [
    "controller-runtime, which also logs the error",
    `${json({ level: "info", msg: "Observed a panic in reconciler: boom", stacktrace: LISTED })}\n${json({ level: "error", msg: "Reconciler error", error: "panic: boom [recovered]", stacktrace: listed(CALLER) })}`,
  ],
  ["gin with a long request", `[Recovery] 2025/04/02 - 18:11:07 panic recovered:\n${REQUEST}boom\n${FILES}`],
  [
    "gin in a field",
    json({
      level: "error",
      msg: "panic recovered",
      error: "boom",
      stack: `${PANIC_GO} (0x44b7)\n\tgopanic: fn()\n${FILES}`,
    }),
  ],
  ["go-errors", `*errors.errorString boom\n${PANIC_GO} (0x44b77d)\n\tgopanic: fn()\n${FILES}`],
  ["Negroni", `[negroni] PANIC: boom\n${FILES}`],
  ["echo", `echo: [PANIC RECOVER] boom ${STACK}`],
  ["echo's JSON", json({ time: "t", level: "-", prefix: "echo", message: `[PANIC RECOVER] boom ${STACK}` })],
  ["chi", ` panic: boom\n \n -> ${SITE}\n ->   /src/cart.go:12\n\n    ${CALLER}\n      /src/web.go:7`],
  ["gRPC", `rpc error: code = Unknown desc = panic caught: boom\n\n${STACK}`],
  ["a handler's own words", `2025/03/04 09:12:44 [ERROR] Recovered in worker 3: boom\n${STACK}`],
  ["zap's console", `2025-05-01T10:00:02.120Z\tERROR\tweb/guard.go:31\trecovered\t{"error": "boom"}\n${LISTED}`],
  ["zap's console with fields", `2025-05-01T10:00:02.120Z\tERROR\tPANIC: boom\t{"worker": 3}\n${LISTED}`],
  ["zap with two stacks", json({ level: "error", msg: "caught", panic: "boom", stack: STACK, stacktrace: LISTED })],
  ["logrus", `time="2025-05-01T10:00:02Z" level=error msg="handler died" error=boom stack=${json(STACK)}`],
  ["logrus with all in its message", `level=error msg=${json(`panic: boom\n${STACK}`)} worker=3`],
  ["slog", `time=2025-05-01T10:00:02Z level=ERROR msg="panic recovered" stack=${json(STACK)} panic=boom`],
  ["slog with a group", json({ level: "ERROR", msg: "request failed", failure: { stack: STACK, reason: "boom" } })],
  ["zerolog", json({ level: "error", stack: STACK, message: "recovered from panic: boom" })],
  ["pkg/errors", `boom\n${LISTED}`],
  ["pkg/errors in a field", json({ level: "error", msg: "failed", error: "boom", errorVerbose: `boom\n${LISTED}` })],
  ["an error with a stack as the value", `panic: boom\n${listed(CALLER)}\n${goroutine(SITE)}`],
  ["Lambda's log", `2025/03/04 09:12:44 ${json(LAMBDA)}`],
  ["Lambda's console", json(LAMBDA, null, 2)],
  ["a stack with no header", `Recovered: boom\nStack trace:\n${HEADERLESS}`],
  [
    "a library's header in a field",
    json({ msg: "Task panic", Error: "boom", StackTrace: `root [panic]:\n${listed(SITE)}` }),
  ],
  [
    "a record over several lines",
    json({ message: "boom", source: "SDK", stack: `root [panic]:\n${listed(SITE)}`, n: 1 }, null, 2),
  ],
  ["testify's suite", `    suite.go:87: test panicked: boom\n${prefixed("        ", STACK)}`],
  [
    "Ginkgo",
    `[PANICKED] Test Panicked\nIn [It] at: /src/a.go:9 @ 01/02/25\n\nboom\n\nFull Stack Trace\n${goroutine(SITE).replace(/.*\n/, "")}`,
  ],
  ["rsyslog's one line", panic("boom", SITE).replaceAll("\n", "#012").replaceAll("\t", "#011")],
  ["Go 1.0", `panic: boom [recovered]\n\n${goroutine("testing._func_003", SITE)}`],
  [
    "Go before 1.0",
    `panic: boom\n\nruntime.panic+0xa4 /go/proc.c:1\n\truntime.panic(0x1)\n${SITE}+0x1a /src/a.go:1\n\t${SITE}(0x1)`,
  ],
] as const;

describe.each(commonLayers({ tab: "#011" }))("%s", (_layer, wrap) => {
  test.each(FIXTURES)("%s is read", (name, headline, culprit) => {
    expect(summary(wrap(fixture(name).slice(-3000)))).toEqual([[headline, culprit]]);
  });

  test.each(FORMS)("%s is read", (_name, text) => {
    expect(summary(wrap(`${text}\n`))).toEqual([["panic: boom", "cart.(*Cart).Add"]]);
  });
});

const inState = (state: string, ...frames: string[]) => goroutine(...frames).replace("running", state);

test("a timeout's stack is the stuck test, and not one that waits for it", () => {
  const dump = [
    panic("test timed out after 30s", "testing.(*M).startAlarm.func1"),
    inState("chan receive", "testing.(*T).Run", "testing.tRunner", "main.main"),
    inState("select", CALLER),
    inState("chan receive", "testing.(*T).Run", "example.com/shop.TestAll", "testing.tRunner"),
    inState("semacquire", "sync.(*Mutex).Lock", SITE, "example.com/shop.TestAll.func1", "testing.tRunner"),
  ];
  expect(crashIn(dump.join("created by time.goFunc\n\t/go/sleep.go:1 +0x2d\n\n")).site?.function).toBe(SITE);
});

test("a fatal error in the runtime keeps its own frames, and not a parked goroutine's", () => {
  const own = goroutine("runtime.throw", "runtime.scanobject").replace(/.*/, "runtime stack:");
  expect(crashIn(`throw: bad pointer\n\n${own}\n${inState("chan receive", SITE)}`)).toMatchObject({
    heading: "throw",
    site: null,
    frames: [{ function: "runtime.throw" }, { function: "runtime.scanobject" }],
  });
});

describe("frames with no header", () => {
  const frames = goroutine(SITE, CALLER).replace(/.*\n/, "");

  test("are a crash below a sentence that says so", () => {
    expect(summary(`The server panics on checkout:\n\n\`\`\`\n${frames}\`\`\``)).toEqual([
      [expect.any(String), "cart.(*Cart).Add"],
    ]);
    expect(crashIn(`It crashed with "${NIL}"\n${frames}`).message).toBe(NIL);
  });

  test.each([
    ["nobody says so", `These goroutines leak:\n${frames}`],
    ["their top is cut off", `It panics:\n${frames.replace(/.*\n/, "")}${frames}`],
    ["they are a parked goroutine's", `No panic, it hangs:\n${inState("select", SITE, CALLER)}`],
  ])("are none if %s", (_name, text) => {
    expect(summary(text)).toEqual([]);
  });
});

test("frames that gin could not name are told apart by their place", () => {
  const text = `panic recovered:\nboom\n${PANIC_GO} (0x44b77d)\n/app/log/file.go:12 (0x9a12f3)\n/home/ada/x.go:3 (0x1)`;
  expect(crashIn(text).frames.map((frame) => frame.function)).toEqual(["_/log.(file.go:12)", "main.(x.go:3)"]);
});

test.each([
  ["stops after a frame", panic("boom", SITE), true],
  ["stops after its header", panic("boom"), true],
  ["stops among the handlers", panic("boom", "runtime/debug.Stack", GUARD), true],
  ["reaches main", panic("boom", SITE, "main.main"), undefined],
  ["says who created it", `${panic("boom", SITE)}created by main.main`, undefined],
  ["is followed by another", `${panic("boom", SITE)}\n${inState("select", CALLER)}`, undefined],
  ["is missing", "panic: boom", undefined],
])("whether a stack that %s is cut short", (_name, text, isCutShort) => {
  expect(crashIn(text).isCutShort).toBe(isCutShort);
});

test.each([
  ["example.com/a/contract.Assertf", true],
  ["example.com/a.(*parser).failf", true],
  ["example.com/a.unreachable", true],
  ["example.com/a/util.Check", true],
  ["main.checkErr", true],
  ["k8s.io/klog/v2.Fatalf", true],
  ["github.com/stretchr/testify/mock.(*Mock).MethodCalled", true],
  ["example.com/a/types.Check", false],
  ["example.com/a.(*Job).Fail", false],
  ["example.com/a.(*Loader).Require", false],
  ["example.com/a.AssertPlanValid", false],
  ["example.com/a.checkout", false],
])("whether %s is a helper", (name, isHelper) => {
  expect(go.describeFrame({ function: name, file: null, line: null }, null).isHelper).toBe(isHelper);
});

test.each([
  ["a logged error with its stack", json({ level: "error", msg: "no such cart", stacktrace: listed(SITE, CALLER) })],
  ["an error with its stack", `no such cart\n${listed(SITE, CALLER)}`],
  ["a go-errors error", `*errors.errorString no such cart\n${FILES.replace("panic: ", "")}`],
  ["a kernel's setting", "console=ttyS0 panic=1"],
  ["a feature request's example", "**Is your feature request related to a problem?**\n```\npanic: bad option\n```"],
])("%s is no crash", (_name, text) => {
  expect(analyzeText(text).crashes).toEqual([]);
});

test("a feature request with a stack shows a crash", () => {
  expect(analyzeText(`## Feature request\n${panic("boom", SITE)}`).crashes).toHaveLength(1);
});
