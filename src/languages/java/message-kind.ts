import { CAPS } from "../../model/caps.ts";
import { anyOf } from "../../text/patterns.ts";
import { clauseWords } from "../../text/words.ts";
import type { MessageKind } from "../stack.ts";
import { NAMES_CAUSE } from "./lines.ts";

const MOST_WORDS = 12;

const ENVIRONMENT = anyOf([
  // Sample: java.net.ConnectException, javax.net.ssl.SSLHandshakeException
  /\b(?:\w*(?:Connect|Socket|Timeout|TimedOut|Certificate|CertPath\w*)|Bind|UnknownHost|NoRouteToHost|UnresolvedAddress|ClosedChannel|SSL\w*|Gai|Errno|DeadObject|DeadSystem\w*)Exception\b/,
  // Sample: java.nio.file.AccessDeniedException, java.lang.InterruptedException
  /\b(?:FileNotFound|NoSuchFile|AccessDenied|FileSystem|FileAlreadyExists|Security|AccessControl|Headless|Interrupted(?:IO)?|ClosedByInterrupt|\w*Cancellation|SQLite(?:Full|DiskIO|CantOpenDatabase))Exception\b/,
  // Sample: java.lang.NoClassDefFoundError, and the rest of what a wrong class path or JDK gives
  /\b(?:OutOfMemory|NoClassDefFound|NoSuchMethod|NoSuchField|AbstractMethod|IllegalAccess|IncompatibleClassChange|UnsupportedClassVersion|UnsatisfiedLink|Linkage)Error\b|\b(?:ClassNotFound|InaccessibleObject)Exception\b/,
  // Sample: java.io.IOException: No space left on device
  /No space left|not enough space|[Pp]ermission denied|Access (?:is )?denied|Too many open files|Read-only file system|No such file or directory|unable to open database|Cannot run program|Broken pipe|Connection (?:refused|reset)|Address already in use|[Tt]imed out|(?:password a|A)uthentication failed/,
]);
// Sample: java.lang.reflect.InvocationTargetException, whose cause the paste left out
const WRAPPER =
  /^[\w.]*\b(?:InvocationTarget|UndeclaredThrowable|Execution|Completion|PrivilegedAction)Exception\b|^[\w.]*\bExceptionInInitializerError/;
// Sample: NullPointerException. The platform words these, in a new way in each release, or fills them with data.
const WORDED_BY_PLATFORM =
  /(?:NullPointer|IndexOutOfBounds|NumberFormat|NegativeArraySize|ConcurrentModification|DateTimeParse)Exception$/;
// Sample: class java.lang.String cannot be cast to class java.lang.Boolean (java.lang.String is in module java.base…
const CAST = /(?<from>[\w.$[;]+) cannot be cast to (?:class |non-null type )?(?<to>[\w.$/[;]+)/;
// Sample: IllegalStateException, which says nothing without a message
const GENERAL = /^(?:(?:IllegalState|IllegalArgument|Runtime)?Exception|(?:Assertion(?:Failed)?)?Error|Throwable)$/;
// Sample: what Kotlin's check(), require() and checkNotNull() say by default
const DEFAULT_WORDS = /^(?:check failed|failed requirement|required value was null|assertion failed|)$/;

export function describeMessage(whole: string): MessageKind {
  const message = whole.slice(0, CAPS.messageLength);
  const [qualified = "", ...clauses] = message.split(": ");
  const type = qualified.slice(qualified.lastIndexOf(".") + 1);
  const text = clauses.join(": ");
  if (ENVIRONMENT.test(message)) return { kind: type, fault: "environment" };
  if (type === "StackOverflowError") return { kind: type, fault: "recursion" };
  if (WORDED_BY_PLATFORM.test(type)) return { kind: type.replace("Kotlin", ""), fault: "caller" };
  const cast = type === "ClassCastException" ? CAST.exec(text.slice(0, CAPS.summaryLength))?.groups : undefined;
  if (cast) return { kind: `${type} ${cast.from} ${cast.to?.split("/").at(-1)}`, fault: "caller" };

  const words = clauseWords(text).slice(0, MOST_WORDS).join(" ");
  return { kind: `${type} ${words}`, isDeliberate: true, isVague: GENERAL.test(type) && DEFAULT_WORDS.test(words) };
}

/** Whether an exception only passes on another, whose stack is not shown. */
export function isWrapper(message: string): boolean {
  return WRAPPER.test(message) || NAMES_CAUSE.test(message);
}
