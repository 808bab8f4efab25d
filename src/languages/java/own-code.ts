import { type Codebase, comparableName } from "../../model/codebase.ts";
import type { Crash, Frame } from "../../model/facts.ts";
import type { FrameKind, Origin, Stack } from "../stack.ts";
import { DOUBTS, splitAtSource } from "../stack.ts";
import { isWrapper } from "./message-kind.ts";
import { isGenerated, isHelper, isNameless, isObfuscated, isRuntime, packageParts, stableName } from "./names.ts";

// Sample: android.view.View.measure, javax.swing.JTable.getValueAt
const PLATFORM = /^(?:androidx?|com\.android|javax|jakarta|javafx)\./;
// Sample: org.junit.Assert.fail, org.apache.maven.surefire.booter.ForkedBooter.main
const TEST_RUNNER =
  /^(?:junit|org\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|spockframework|apache\.maven\.surefire)|io\.(?:kotest|mockk)|(?:worker\.)?org\.gradle\.(?:api\.internal\.tasks\.testing|process))\./;
// Sample: com.fasterxml.jackson.databind.ObjectMapper.readValue
const COMMON_LIBRARY =
  /^(?:org\.(?:apache|springframework|hibernate|eclipse|gradle|jetbrains|jboss|json|yaml|slf4j|postgresql|mozilla|codehaus)|com\.(?:google|fasterxml|squareup|mysql|zaxxer|intellij|amazonaws)|io\.(?:netty|grpc|reactivex|ktor|vertx)|ch\.qos|software\.amazon|kotlinx|okhttp3|okio|retrofit2|reactor)\./;
// Sample: com.example.demo.App.run, or Main.run in no package
const PLACEHOLDER =
  /^(?:(?:com|org|net|io)\.)?(?:examples?|acme|demo|samples?|test|foo|my(?:company|app)|company|repro\w*)\.|^[A-Z][^.]*\.[^.]+$/;
// Sample: com.oakmoor.shop.BasketTest.addsUp
const TEST_CLASS = /[a-z\d](?:Tests?|IT)(?:\$[^.]*)?\.[^.]+$/;
// Sample: com.oakmoor.shop.TestSupport.expectRows, or BasketTestBase.check
const TEST_SUPPORT = /\.(?:Test[A-Z]\w*|\w*Test(?:Base|Case|Utils?|Helpers?))(?:\$[^.]*)?\.[^.]+$/;
// Sample: org.junit.Assert.assertEquals, which only code for tests calls
const ASSERTIONS = /^(?:junit|org\.(?:junit|assertj|hamcrest|testng))\.[\w.]*Assert/;
// Sample: the widget-1.2/ that stands for a frame's jar or module
const ARCHIVE = /^(?<name>[^/]+?)-(?<version>\d[^/]*)\//;
// Sample: the .RELEASE of 5.2.1.RELEASE, or the -jre of 33.0.0-jre
const FLAVOUR = /[.-](?:release|final|ga|jre|android|all)$/i;
// Sample: the sdk of widget-sdk, which its packages leave out
const KIND_OF_PROJECT = /^(?:sdk|java|jvm|kotlin|kt|android|app|lib|library|core|client|framework|project|for)$/;
// Sample: the 3 of lang3, or the framework of springframework
const PART_SUFFIX = /(?:\d{1,2}|framework)$/;
const WORD_BREAK = /[-_.]/;

// Sample: <parent>…</parent>, or a comment. Nothing after <dependencies> is about the project itself.
const PARENT = /<parent>[\s\S]{0,2000}?<\/parent>|<!--[\s\S]{0,2000}?-->/g;
const OTHER_ARTIFACTS = /<(?:dependenc|build>|profiles>|reporting>)/;
// Sample: <groupId>com.oakmoor</groupId>
const GROUP_ID = /<groupId>\s*([\w.-]+)/;
const ARTIFACT_ID = /<artifactId>\s*([\w.-]+)/;
// Sample: namespace = "com.oakmoor.shop", group 'com.oakmoor', or GROUP=com.oakmoor
const GRADLE_PACKAGE =
  /^[ \t]*(?:group|GROUP|namespace|applicationId)[ \t=]+["']?([a-z]\w*(?:\.[\w-]+)+)(?:["']|\r?$)/gm;

/** With no frame of the project's, the keys rest on this many frames. */
const TOP_FRAMES = 3;

export const MANIFESTS = {
  "pom.xml": pomPackages,
  "app/build.gradle.kts": gradlePackages,
  "app/build.gradle": gradlePackages,
  "build.gradle.kts": gradlePackages,
  "build.gradle": gradlePackages,
  "gradle.properties": gradlePackages,
};

export function describeFrame(frame: Frame, codebase: Codebase | null): FrameKind {
  const { name, version } = ARCHIVE.exec(frame.file ?? "")?.groups ?? {};
  return {
    origin: origin(frame, codebase),
    name: stableName(frame),
    isBuiltIn: isRuntime(frame),
    isProgram: !isCommon(frame),
    isHelper: isHelper(frame),
    isTest: [TEST_CLASS, TEST_SUPPORT, ASSERTIONS].some((form) => form.test(frame.function)),
    isNameless: isNameless(frame),
    version: version?.replace(FLAVOUR, "") ?? null,
    build: version && !version.endsWith("SNAPSHOT") ? `${name}@${version}` : null,
  };
}

/** Whether a frame is in code that nearly every program links. */
function isCommon({ function: name }: Frame): boolean {
  return PLATFORM.test(name) || COMMON_LIBRARY.test(name) || TEST_RUNNER.test(name);
}

function origin(frame: Frame, codebase: Codebase | null): Origin {
  const name = frame.function;
  const isListed = codebase !== null && isInPackages(frame, codebase);
  // The JDK's frames differ between its releases, and its exceptions are nearly always the caller's doing.
  if (isGenerated(frame) || (isRuntime(frame) && !isListed)) return "runtime";
  const isScript = TEST_CLASS.test(name) || (!isListed && PLACEHOLDER.test(name));
  if (!isScript && (isListed || (codebase && hasName(frame, codebase)))) return "own";
  if (TEST_RUNNER.test(name)) return "runtime";
  if (name.endsWith(".main")) return "entry";
  if (isScript) return "script";
  // Nothing in a frame tells a dependency from a reporter's code. As a library's, its key keeps the project's frame.
  return PLATFORM.test(name) ? "standard" : "library";
}

export function doubt(stack: Stack): string | null {
  if (isWrapper(stack.crash.message)) return "it only passes on an exception that is not shown";
  if (isFailedIo(stack.crash)) return "the platform throws this for any trouble with files, devices or servers";
  const { installed, source } = splitAtSource(stack);
  const isOwn = source?.origin === "own";
  if ([stack.suspects[0], isOwn && source].some((each) => each && isObfuscated(each.frame)))
    return "the next build gives these obfuscated names to other code";
  // The project's packages may have a name that nothing here knows, but a common library is not the project.
  const isAllCommon = installed.slice(0, TOP_FRAMES).every(({ frame }) => isCommon(frame) || isObfuscated(frame));
  return !isOwn && isAllCommon ? DOUBTS.notOwn : null;
}

/** The platform throws this for whatever goes wrong with the reporter's files, devices and servers. */
function isFailedIo({ message, frames: [top] }: Crash): boolean {
  return message.startsWith("java.io.IOException") && !!top && (isRuntime(top) || PLATFORM.test(top.function));
}

/** A package is a prefix, such as `com.oakmoor.shop`, or Maven's `group:artifact`. */
function isInPackages(frame: Frame, { packages, name }: Codebase): boolean {
  return packages.some((each) => {
    const [group = "", artifact] = each.split(":");
    if (!frame.function.startsWith(`${group.replaceAll("-", "")}.`)) return false;
    // A group as wide as `org.apache.commons` has other projects in it.
    return artifact === undefined || !isCommon(frame) || [artifact, name].some((own) => spells(frame, own));
  });
}

function hasName(frame: Frame, { name }: Codebase): boolean {
  return !PLATFORM.test(frame.function) && spells(frame, name);
}

/** Whether a package has a project's name in it: `spring-boot` is in `org.springframework.boot.web`. */
function spells(frame: Frame, project: string): boolean {
  const parts = packageParts(frame).flatMap((part) => [part, part.replace(PART_SUFFIX, "")].map(comparableName));
  const words = project.toLowerCase().split(WORD_BREAK);
  const telling = words.filter((word) => word !== "" && !KIND_OF_PROJECT.test(word));
  const isSpelled = (word: string): boolean => parts.includes(word) || parts.includes(word.replace(PART_SUFFIX, ""));
  return isSpelled(words.join("")) || (telling.length > 0 && (isSpelled(telling.join("")) || telling.every(isSpelled)));
}

function pomPackages(text: string): string[] {
  const [head = ""] = text.split(OTHER_ARTIFACTS, 1);
  const own = head.replace(PARENT, "");
  const group = (GROUP_ID.exec(own) ?? GROUP_ID.exec(head))?.[1];
  const artifact = ARTIFACT_ID.exec(own)?.[1];
  return group && artifact ? [`${group}:${artifact}`] : [];
}

function gradlePackages(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(GRADLE_PACKAGE)).flatMap((match) => match.slice(1)))];
}
