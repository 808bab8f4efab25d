// The lines of a JVM stack trace. Each is sought anywhere in its line, so that no logger's prefix need be known.

import type { Frame } from "../../model/facts.ts";

// Sample: Shop.java:41, Shop.kt, Native Method, Unknown Source:4, or the SourceFile:12 that R8 leaves
const PLACE =
  /[\p{L}\d_$ -]{1,200}\.(?:java|kts?|scala|groovy|gradle|clj)(?::-?\d{1,7})?|Native Method|Unknown Source(?::\d{1,7})?|<generated>|[\w-]{0,100}:\d{1,7}|SourceFile|[\w.:-]{1,100}@@[\w.]{1,20}:\d{1,7}/u;
// Sample: at java.base/java.util.ArrayList.get(ArrayList.java:427) ~[na:17], or a Kotlin test's name with spaces
const FRAME = new RegExp(
  `(?:(?:^|[\\s\`{:\\]])at\\s+|^)(?<name>[^\\s()]{1,400}\\.[^\\s().]{0,200}(?: [^\\s().]{1,40}){0,30}?) ?\\((?<place>${PLACE.source})\\)(?: ~?\\[(?<jar>[^\\s\\]]{1,200})\\])?`,
  "u",
);
// Sample: at com.oakmoor.shop.Basket.tot, where a terminal wrapped or clipped the line
const BROKEN_FRAME = /(?:^|\s)(?<start>at [\w$/@-]{1,100}\.[\w.$/@<>-]{1,400}(?:\([\w.: ]{0,100})?)$/;
// Sample: the /0x0000000800c03000 of Shop$$Lambda$14/0x0000000800c03000.run
const HIDDEN_CLASS = /\/(?:0x[\da-f]+|\d+)(?=\.)/;
// Sample: the line number of Shop.java:41
const LINE_NUMBER = /:(?<line>-?\d+)$/;
// Sample: widget-1.2.jar!/:1.2, or widget.jar:1.2
const JAR = /^(?<name>[\w.-]+?)(?:-(?<version>\d[\w.+-]*))?\.jar[!/]*(?::(?<declared>\d[\w.+-]*))?/;

// Sample: java.lang.IllegalStateException, org.junit.ComparisonFailure
const THROWABLE = /(?:[a-z_][\w$]{0,60}\.){1,12}(?:[A-Z][\w$]{0,100})?(?:Exception|Error|Throwable|Failure)(?:\$\w+)?/;
// Sample: Caused by: a.b.c: closed, or Exception in thread "main" ShopFault
const LABELLED =
  /(?:(?<label>Caused by|Suppressed|Wrapped by):?|Exception in thread "[^"]{0,200}") +(?<message>[\w$.]{1,300}(?::.*)?)$/;
// Sample: 12:00 WARN Lookup failed java.io.EOFException: no header
const QUALIFIED = new RegExp(`(?<![\\w$.])${THROWABLE.source}(?::.*|(?=[\\s\`"}]*$))`);
// Sample: ShopException: closed, android.view.WindowLeaked: a dialog, or the obfuscated a.b.c: closed
const ANY_CLASS = /^(?:(?:[a-z][\w$]*\.)+[\w$]+|[A-Z][\w$]*(?:Exception|Error))(?:: |:?$)/;
// Sample: the tag that logcat's "process" format puts last, in: closed  (AndroidRuntime)
const TRAILING_TAG = / {2}\([\w.]{1,40}\)$/;

// Sample: ... 12 more, or ... 12 common frames omitted
export const OMITTED = /(?:\.\.\.|…) ?(?<count>\d{1,5}) (?:more|common frames omitted)/;
// Sample: "main" prio=5 tid=1 NATIVE, or java.lang.Thread.State: WAITING
export const THREAD_DUMP = /" .{0,60}\b(?:prio|tid|Id)=\d|Thread\.State: /;
// Sample: the cause in java.lang.RuntimeException: Unable to start activity: java.lang.NullPointerException
export const NAMES_CAUSE = new RegExp(`(?:: |nested exception is )${THROWABLE.source}(?::|$)`);

export interface Header {
  /** The exception's class, and its own message if it has one. */
  message: string;
  role: "thrown" | "uncaught" | "cause" | "suppressed" | "wrapper";
  /** Unset for a name that is a header only if a frame comes next. */
  isCertain: boolean;
  startsLine: boolean;
}

const ROLES: Record<string, Header["role"]> = {
  "Caused by": "cause",
  Suppressed: "suppressed",
  "Wrapped by": "wrapper",
};

export function parseHeader(line: string): Header | null {
  const text = line.replace(TRAILING_TAG, "");
  const labelled = LABELLED.exec(text);
  const { label, message } = labelled?.groups ?? {};
  if (labelled && message && ANY_CLASS.test(message)) {
    return { message, role: ROLES[label ?? ""] ?? "uncaught", isCertain: true, startsLine: labelled.index === 0 };
  }
  const qualified = QUALIFIED.exec(text);
  const isBare = ANY_CLASS.test(text);
  if (!qualified && !isBare) return null;
  const start = isBare ? 0 : (qualified?.index ?? 0);
  const found = isBare ? text : (qualified?.[0] ?? "");
  return { message: found, role: "thrown", isCertain: qualified !== null, startsLine: start === 0 };
}

/** A frame's jar or module, where it has a version, becomes its file's folder: `widget-1.2/Shop.java`. */
export function parseFrame(text: string): Frame | null {
  const { name, place, jar } = (text.includes(")") && FRAME.exec(text)?.groups) || {};
  if (!name || place === undefined) return null;
  const source = place.replace(LINE_NUMBER, "");
  const line = Number(LINE_NUMBER.exec(place)?.groups?.line);
  const module = name.split("/").at(-2)?.split("@") ?? [];
  const archive = JAR.exec(jar ?? "")?.groups;
  const version = archive ? (archive.version ?? archive.declared) : module[1];
  const folder = version ? `${archive?.name ?? module[0]}-${version}/` : "";
  const hasSource = source.includes(".") && !source.includes("@");
  return { function: functionName(name), file: hasSource ? folder + source : null, line: line > 0 ? line : null };
}

/** The start of a frame that ends its line. */
export function brokenFrame(text: string): string | undefined {
  return BROKEN_FRAME.exec(text)?.groups?.start;
}

/** What a clipped line still shows of its frame. */
export function clippedFrame(start: string): Frame {
  return { function: functionName(start.slice("at ".length).split("(", 1)[0] ?? ""), file: null, line: null };
}

function functionName(printed: string): string {
  const name = printed.replace(HIDDEN_CLASS, "").split("/").at(-1) ?? printed;
  // A web page takes `<init>` for a tag, and shows nothing.
  return name.endsWith(".") ? `${name}<init>` : name;
}
