import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { analyzeText } from "../../src/analysis/analyze.ts";
import { java } from "../../src/languages/java/index.ts";
import { stripPrefixes } from "../../src/logs/lines/prefixes.ts";
import { fingerprintCrash } from "../../src/signatures/fingerprint.ts";
import { commonLayers, crashIn, prefixed } from "../analysis/reports.ts";
import { culpritOf } from "../support/culprit.ts";

const fixture = (name: string) =>
  readFileSync(new URL(`../../fixtures/logs/java/${name}.txt`, import.meta.url), "utf8");
const PANTRY = { owner: "oakmoor", name: "pantry", packages: [] };
const OWN = "com.oakmoor.pantry";
const NPE = "java.lang.NullPointerException";
const NUMBER = 'java.lang.NumberFormatException: For input string: "1.5"';
const NO_LABEL = `${NPE}: Cannot invoke "String.length()" because the return value of "java.util.Map.get(Object)" is null`;

/** Each frame is a method, then optionally its place in parentheses. */
const trace = (message: string, ...frames: string[]) =>
  `${message}\n${frames.map((frame) => `\tat ${frame.includes("(") ? frame : `${frame}(Source.java:10)`}\n`).join("")}`;
const keys = (text: string) => fingerprintCrash(crashIn(text), { tool: null, codebase: PANTRY }).keys;
const names = (text: string) => crashIn(text).frames.map((frame) => java.shortName(frame.function));
const summary = (text: string) =>
  analyzeText(text).crashes.map((crash) => [java.headline(crash), java.shortName(culpritOf(crash, PANTRY).function)]);

const FIXTURES = [
  [
    "android",
    "Caused by: java.lang.IllegalStateException: Required value was null.",
    "ShelfActivity.onCreate$lambda$0",
  ],
  ["caused-by", `Caused by: ${NUMBER}`, "Shelf.weigh"],
  ["coroutine", "Caused by: java.util.NoSuchElementException: List is empty.", "Sync$refresh$2.invokeSuspend"],
  ["future", `Caused by: ${NUMBER.replace("1.5", "x")}`, "Shelf.weigh"],
  ["gradle-junit", "org.opentest4j.AssertionFailedError: expected: <2> but was: <3>", "ShelfTest.counts the jars"],
  ["helpful-null", NO_LABEL, "Shelf.label"],
  ["logback", "Caused by: java.lang.ArithmeticException: / by zero", "Stock.share"],
  ["logged", `Caused by: ${NUMBER}`, "Shelf.weigh"],
  ["maven-surefire", "java.util.NoSuchElementException: No value present", "Shelf.oldest"],
  ["obfuscated", "java.lang.IllegalArgumentException: unknown unit", "ShelfActivity.onResume"],
  ["overflow", "java.lang.StackOverflowError", expect.stringMatching(/^Shelf\.(depth|nest)$/)],
  ["proxy", `Caused by: ${NUMBER}`, "Shelf.weigh"],
  ["suppressed-and-cause", `Caused by: ${NUMBER}`, "Shelf.weigh"],
  ["suppressed-cause", NO_LABEL, "Shelf.label"],
];

const LAYERS: [string, (text: string) => string][] = [
  ...commonLayers({ tab: "#011" }),
  ["in a record's field", (text) => JSON.stringify({ level: "ERROR", message: "failed", stack_trace: text })],
  ["escaped", (text) => JSON.stringify(text).slice(1, -1)],
  ["with CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["with blank lines between", (text) => text.replaceAll("\n", "\n\n")],
  ["HTML-escaped", (text) => text.replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;")],
];

describe.each(LAYERS)("%s", (_layer, wrap) => {
  test.each(FIXTURES)("%s", (name, headline, culprit) => {
    expect(summary(wrap(fixture(name)))).toEqual([[headline, culprit]]);
  });
});

test.each([
  "E/AndroidRuntime(21438): ",
  "E/AndroidRuntime: ",
  "E(21438) ",
  "E(21438:21440) ",
  "03-12 08:15:02.441 E/AndroidRuntime(  438): ",
  "03-12 08:15:02.441: ERROR/AndroidRuntime(438): ",
  "03-12 08:15:02.441 21438 21440 E AndroidRuntime: ",
  "03-12 08:15:02.441 10154 21438 21440 W System.err: ",
  "2025-03-12 08:15:02.441 21438 21440 E AndroidRuntime: ",
  "1741767302.441 21438 21440 E AndroidRuntime: ",
  "03-12 08:15:02.441 21438-21438/com.oakmoor.pantry E/AndroidRuntime: ",
  "2025-03-12 08:15:02.441 21438-21438/? E/AndroidRuntime: ",
  "2025-03-12 08:15:02.441 21438-21438 AndroidRuntime          com.oakmoor.pantry       E  ",
])("logcat's %s", (prefix) => {
  expect(stripPrefixes(`${prefix}a.b.c: closed`, 1).text).toBe("a.b.c: closed");
  expect(crashIn(prefixed(prefix, fixture("android")))).toEqual(crashIn(fixture("android")));
});

describe("damage", () => {
  test.each([
    ["joined", (text: string) => text.replace(/\s+/g, " ")],
    ["wrapped", (text: string) => text.replace(/^(\s+at .{30})(?=.)/gm, "$1\n")],
    ["clipped", (text: string) => text.replace(/^(\s+at com.*\(Sh).*/gm, "$1")],
    ["with no `at`", (text: string) => text.replace(/^\s+at /gm, "")],
    ["with Maven's spaces", (text: string) => text.replaceAll("(", " (")],
    ["with other output between", (text: string) => text.replace(/^\tat com/gm, "D/Net( 12): poll\n$&")],
  ])("%s", (_name, damage) => {
    expect(keys(damage(fixture("caused-by")))).toEqual([keys(fixture("caused-by"))[0]]);
  });
});

describe("frames", () => {
  test("those that were omitted are filled in", () => {
    expect(names(fixture("suppressed-and-cause")).slice(3)).toEqual(
      ["weigh", "stock", "restock", "main"].map((method) => `Shelf.${method}`),
    );
  });

  test("a cause from another thread goes on where it was waited for", () => {
    const text = trace("a.b.LoadException", `${OWN}.Shelf.load`) + trace(`Caused by: ${NPE}`, "org.json.Reader.run");
    expect(names(text)).toEqual(["Reader.run", "Shelf.load"]);
  });

  test("a root cause that is printed first stays the root", () => {
    const text = trace(NPE, `${OWN}.Shelf.label`) + trace("Wrapped by: a.b.LoadException", `${OWN}.Shelf.load`);
    expect(summary(text)).toEqual([[NPE, "Shelf.label"]]);
  });

  test("a framework leaves room for the project", () => {
    const deep = Array.from({ length: 80 }, (_, index) => `org.hibernate.Step.run${index}`);
    expect(summary(trace(NPE, ...deep, `${OWN}.Shelf.save`))).toEqual([[NPE, "Shelf.save"]]);
  });

  test("a cause alone is cut short", () => {
    expect(crashIn(`${trace(`Caused by: ${NPE}`, `${OWN}.Shelf.label`)}\t... 9 more`).isCutShort).toBe(true);
  });

  test("two exceptions are two crashes, whatever their classes are called", () => {
    const text = trace(NPE, `${OWN}.Shelf.label`) + trace("android.view.WindowLeaked: a dialog", `${OWN}.Shelf.show`);
    expect(summary(text).map(([, culprit]) => culprit)).toEqual(["Shelf.label", "Shelf.show"]);
  });

  test("after a flood of logged exceptions, only uncaught ones are read", () => {
    const logged = (method: string) => trace(NPE, `${OWN}.Shelf.${method}`);
    const text = logged("poll").repeat(2001) + logged("late") + fixture("android") + fixture("caused-by");
    expect(summary(text).map(([, name]) => name)).toEqual([
      "Shelf.poll",
      "ShelfActivity.onCreate$lambda$0",
      "Shelf.weigh",
    ]);
  });

  test("an uncaught exception needs no stack", () => {
    expect(crashIn(`Exception in thread "main" ${NPE}`)).toMatchObject({ language: "java", message: NPE, frames: [] });
  });
});

test.each([
  ["a mention", `It throws ${NPE}: sometimes\nwhen I save.`],
  ["an API's refusal", "[DEBUG] com.amazonaws.ResourceNotFoundException: no table\nretrying"],
  ["V8's stack", "TypeError: x is null\n    at Shelf.label (/app/shelf.js:3:9)\n    at Array.map (<anonymous>)"],
  [".NET's stack", "System.NullReferenceException: no\n   at Pantry.Shelf.Label() in C:\\Shelf.cs:line 4"],
  ["a thread dump", `${NPE}\n${trace('"main" prio=5 tid=1 Native', `${OWN}.Shelf.label`)}`],
])("%s is no Java crash", (_name, text) => {
  expect(analyzeText(text).crashes.filter(({ language }) => language === "java")).toEqual([]);
});

describe("keys", () => {
  const own = (message: string, ...methods: string[]) => trace(message, ...methods.map((each) => `${OWN}.${each}`));
  const STATE = "java.lang.IllegalStateException: shelf is closed";
  const JACKSON = ["a.Parser.next", "b.Mapper.bind", "b.Mapper.read"].map((each) => `com.fasterxml.${each}`);

  test.each([
    ["wrappers and data", fixture("proxy"), fixture("future")],
    ["lambdas' numbers", own(NPE, "Shelf.lambda$sort$0"), own(NPE, "Shelf.lambda$sort$3")],
    ["Kotlin's lambdas", own(NPE, "Shelf$sort$1.invoke"), own(NPE, "Shelf.sort$lambda$2")],
    ["coroutines", own(NPE, "Sync$refresh$2.invokeSuspend"), own(NPE, "Sync$refresh$3$1.invokeSuspend")],
    ["mangled names", own(NPE, "Shelf.sort$pantry_debug"), own(NPE, "Shelf.sort-WZ4Q5Ns")],
    ["an overflow's top", fixture("overflow"), fixture("overflow").replace(/\tat .*\n/, "")],
  ])("are equal across %s", (_name, a, b) => {
    expect(keys(a)).not.toEqual([]);
    expect(keys(a)).toEqual(keys(b));
  });

  const nullAt = (value: string, line: number) =>
    keys(
      own(
        value ? `${NPE}: Cannot invoke "String.trim()" because "${value}" is null` : NPE,
        `Shelf.label(Shelf.java:${line})`,
      ),
    );
  test.each([
    ["one value on two lines", nullAt("item.name", 4), nullAt("<local2>.name", 9), true],
    ["an old JDK's report on the same line", nullAt("item.name", 4), nullAt("", 4), true],
    ["two values", nullAt("item.name", 4), nullAt("item.note", 9), false],
  ])("of a null pointer, for %s", (_name, a, b, isShared) => {
    expect(a.some((key) => b.includes(key))).toBe(isShared);
  });

  test.each([
    ["types", own(NPE, "Shelf.weigh"), own(NUMBER, "Shelf.weigh")],
    ["messages", own(STATE, "Shelf.add"), own(STATE.replace("closed", "full"), "Shelf.add")],
    ["a helper's callers", own(STATE, "Checks.state", "Shelf.add"), own(STATE, "Checks.state", "Shelf.take")],
    ["a library's callers", trace(NPE, ...JACKSON, `${OWN}.Shelf.add`), trace(NPE, ...JACKSON, `${OWN}.Shelf.take`)],
    ["anonymous classes", own(NPE, "Shelf$1.run(Shelf.java:4)"), own(NPE, "Shelf$2.run(Shelf.java:9)")],
    [
      "the lines of a bare assertion",
      own("java.lang.AssertionError", "Shelf.add(Shelf.java:4)"),
      own("java.lang.AssertionError", "Shelf.add(Shelf.java:9)"),
    ],
  ])("differ with %s", (_name, a, b) => {
    expect([keys(a), keys(b)]).not.toContainEqual([]);
    expect(keys(a).filter((key) => keys(b).includes(key))).toEqual([]);
  });

  test.each([
    ...[
      "java.lang.OutOfMemoryError: Java heap space",
      "java.net.ConnectException: Connection refused",
      "java.nio.file.AccessDeniedException: a.csv",
      "java.lang.NoClassDefFoundError: org/json/Reader",
      "java.lang.InterruptedException",
      "java.util.concurrent.TimeoutException",
      `${OWN}.StockException: No space left on device`,
      "java.lang.reflect.InvocationTargetException",
      `java.lang.RuntimeException: ${NPE}`,
    ].map((message) => [message, own(message, "Shelf.load")]),
    ["the platform's I/O", trace("java.io.IOException: setup failed", "android.media.Player.open", `${OWN}.Bell.ring`)],
    ["a cause with no stack", `${own(STATE, "Shelf.load")}Caused by: ${NPE}`],
    ["the reporter's code", trace(NPE, "com.example.App.row", `${OWN}.Shelf.each`)],
    ["a misused library", trace(NPE, ...JACKSON, "com.example.App.row")],
    ["the JDK alone", trace(NPE, "java.util.Objects.hash", "java.util.HashMap.put", "java.lang.Thread.run")],
    ["a test", fixture("gradle-junit")],
    ["obfuscated names", fixture("obfuscated")],
  ])("are not given for %s", (_name, text) => {
    expect(keys(text)).toEqual([]);
  });
});

describe("the project's code", () => {
  test.each([
    ["pantry-android", [], `${OWN}.ui.Shelf.add`, "own"],
    ["spring-boot", [], "org.springframework.boot.Banner.print", "own"],
    ["spring-boot", [], "org.springframework.beans.Bean.get", "library"],
    ["commons-lang", [], "org.apache.commons.lang3.Range.of", "own"],
    ["larder", [OWN], `${OWN}.Shelf.add`, "own"],
    ["larder", ["com.oakmoor:larder"], `${OWN}.Shelf.add`, "own"],
    ["commons-csv", ["org.apache.commons:commons-csv"], "org.apache.commons.io.Files.copy", "library"],
    ["pantry", [], "com.example.pantry.App.run", "script"],
    ["view", [], "android.view.View.draw", "standard"],
  ])("%s with %j: %s is %s", (name, packages, method, origin) => {
    expect(java.describeFrame({ function: method, file: null, line: null }, { ...PANTRY, name, packages }).origin).toBe(
      origin,
    );
  });

  test.each([
    ["logback", "1.2"],
    ["maven-surefire", "1.2.0"],
    ["caused-by", null],
  ])("%s shows the version %s", (name, version) => {
    expect(java.describeFrame(culpritOf(crashIn(fixture(name)), PANTRY), PANTRY).version).toBe(version);
  });

  const PARENT = "<parent><groupId>org.base</groupId><artifactId>base</artifactId></parent>";
  test.each([
    ["pom.xml", `${PARENT}<groupId>com.oakmoor</groupId><artifactId>pantry</artifactId>`, ["com.oakmoor:pantry"]],
    ["pom.xml", `${PARENT}<artifactId>pantry</artifactId><dependencies><groupId>junit</groupId>`, ["org.base:pantry"]],
    ["pom.xml", "not XML", []],
    ["app/build.gradle.kts", `android {\n  namespace = "${OWN}"\n  applicationId = "${OWN}"\n}`, [OWN]],
    ["build.gradle", "group 'com.oakmoor'\ngroup = project.name.trim()", ["com.oakmoor"]],
    ["gradle.properties", "GROUP=com.oakmoor\r\n", ["com.oakmoor"]],
  ])("%s names its packages", (file, text, packages) => {
    expect(java.manifests[file](text)).toEqual(packages);
  });
});
