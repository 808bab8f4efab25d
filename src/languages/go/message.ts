import { type Field, fieldsIn } from "../../logs/lines/fields.ts";
import type { Line } from "../../logs/lines/line.ts";
import type { Crash } from "../../model/facts.ts";

/** A line that announces a panic. */
export interface Announcement {
  message: string;
  /** What Go printed before the message, unless that is `panic`. Empty for a line that is all message. */
  heading?: string;
  /** Whether a recover handler ran, whose frames may be on top of the stack. */
  wasRecovered?: boolean;
  /**
   * What it proves if no stack follows: a crash as a program printed it, a crash that somebody quotes within a sentence,
   * or nothing.
   */
  proof: "printed" | "quoted" | "none";
  /** Set for a panic that the cty library caught in a function, which programs report as a word-wrapped error. */
  calledFunction?: string;
}

// Sample: panic: runtime error: index out of range [3] with length 3
const PANIC_WORD = /(?<![a-z])(?<word>panic|PANIC|fatal error|throw): +(?=\S)/;
export const FATAL_SIGNALS = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP", "SIGSYS"];
// Sample: SIGSEGV: segmentation violation, or Windows's Exception 0xc0000005 0x0 0x10 0x7ffb2c1a44d0
const FATAL_SIGNAL = new RegExp(
  String.raw`(?:^|(?<!signal)\s)(?<message>(?:${FATAL_SIGNALS.join("|")}): [a-z][a-z -]*$|Exception 0x[\da-f]{8}(?: 0x[\da-f]+)+$)`,
);
// Sample: WARNING: DATA RACE
const DATA_RACE = /WARNING: DATA RACE(?: at 0x[\da-f]+)?$/;
// Sample: http: panic serving 127.0.0.1:51822: boom, Observed a panic in reconciler: boom, or [PANIC RECOVER] boom
const LIBRARY_WORDS =
  /(?:http2?: panic serving \S{1,100}:(?= |$)|Observed a panic(?: in \w+)?:(?= \S)|\[PANIC RECOVER\](?= \S)) *(?<message>.*)/;
// Sample: runtime.boundsError{x:2, y:2} (runtime error: index out of range), where Kubernetes prints a value twice
const GO_SYNTAX_FIRST = /^(?:"[^"\\]*(?:\\.[^"\\]*)*"|&?[\w.]+\{.*?\}|\(\*[\w.]+\)\(\w+\)) \((?<message>.*?)\)?$/;
// Sample: panic, panic_value, PanicError or recovered
const PANIC_KEY = /^(?:panic(?:[_.]?(?:value|val|err|error|msg|message|reason|info))?|recover(?:ed)?)$/i;
// Sample: the fields after a record's message, as in boom	{"worker": 3}, or boom stacktrace=<
const TRAILING_FIELDS = /(?:\t|\s\s)\{"|\s(?:err|error|stack|stacktrace)=["<]|,? stack(?: ?trace)?: *$/i;
// Sample: Call to function "setproduct" failed: panic in function implementation: not
const FUNCTION_PANIC =
  /(?:function "(?<name>[\w:-]{1,80})" failed: )?panic in function implementation: ?(?<message>.*)/;
// Sample: interface conversion: interface {} is nil, not string
export const RUNTIME_PANIC =
  /^(?:runtime error: \w|interface conversion: \w|assignment to entry in nil map|(?:close of|send on) \w+ channel)/;
// Sample: concurrent map writes. A C compiler says "fatal error:" too, so only the runtime's own messages count.
const RUNTIME_FATAL =
  /^(?:concurrent map |stack overflow|all goroutines are asleep|(?:runtime: )?(?:out of|cannot allocate) memory|unexpected signal|sync: )/;
// Sample: - [x] #412 (panic: runtime error: index out of range, fixed in 2.4.1)
const MENTION_OF_ANOTHER = /#\d|\($|\/issues\/\d/;
// Sample: panic: <paste the message here>, or a setting such as panic: true
const PLACEHOLDER = /^(?:<[^<>]*>|\.\.\.|…|[`"']+|true,?|false,?)$/;
// Sample: panic: boom [recovered], or Recovered from panic: boom
const RECOVERED = /\[recovered|[Rr]ecover.{0,20}panic: |PANIC: /;
// Sample: the end of panic: assignment to entry in nil map [recovered, repanicked]
const TRAILER = / ?\[(?:recovered|signal )| ?```/;
// Sample: interface conversion: interface {} is nil, not map[string]interface
const UNFINISHED =
  /^interface(?!.*(?:, not |missing method )\S)|(?:interface|:|runtime|with|length|capacity|out|of|nil|closed|\b(?:assignment|to|entry|in|index|slice|bounds))$/;

const NIL_DEREFERENCE = "runtime error: invalid memory address or nil pointer dereference";

/** Reads a line that starts a panic's report. `before` is the lines that led up to it, in case its words were wrapped. */
export function announcementIn(text: string, before: readonly Line[]): Announcement | null {
  if (text.includes("implementation:")) {
    const wrapped = [...before.slice(-3).map((line) => line.text), text].join(" ");
    const found = FUNCTION_PANIC.exec(wrapped.slice(Math.max(0, wrapped.lastIndexOf("Call to function"))))?.groups;
    if (found) return { message: found.message ?? "", proof: "quoted", calledFunction: found.name ?? "" };
  }
  const signal = FATAL_SIGNAL.exec(text)?.groups?.message;
  if (signal) return { message: signal, heading: "", proof: "none" };
  if (DATA_RACE.test(text)) return { message: "DATA RACE", heading: "WARNING", proof: "none" };
  if (!text.includes("panic") && !PANIC_WORD.test(text) && !LIBRARY_WORDS.test(text)) return null;
  return announcementInRecord(text);
}

/** In a structured record, the panic's value is a field of its own, or the words that announce it are inside one. */
function announcementInRecord(text: string): Announcement | null {
  const fields = fieldsIn(text);
  const words = Math.min(...[PANIC_WORD, LIBRARY_WORDS].map((pattern) => pattern.exec(text)?.index ?? text.length));
  const value = words === 0 ? undefined : panicField(fields);
  if (value) {
    const isSure = RUNTIME_PANIC.test(value) || text.includes("Observed a panic");
    return { message: value.split("\n", 1)[0] ?? "", proof: isSure ? "printed" : "none", wasRecovered: true };
  }
  const field = fields.find(({ start, end, value }) => start < words && words < end && value.includes(" "));
  if (!field) return announcementInWords(text);
  // An error may only tell of a panic that was logged elsewhere, so it counts as a quote.
  return announcementInWords(`${field.key === "msg" ? "" : `${field.key} `}${field.value.split("\n", 1)[0]}`);
}

export function panicField(fields: readonly Field[]): string | undefined {
  return fields.find(({ key, value }) => PANIC_KEY.test(key) && !PLACEHOLDER.test(value))?.value;
}

/** A record's message, without the fields that follow it. */
export function withoutFields(text: string): string {
  return (text.split(TRAILING_FIELDS, 1)[0] ?? "").trimEnd();
}

function announcementInWords(text: string): Announcement | null {
  const match = PANIC_WORD.exec(text);
  const library = match?.index === 0 ? undefined : LIBRARY_WORDS.exec(text)?.groups?.message;
  if (library !== undefined) {
    const message = withoutFields(library);
    return { message: GO_SYNTAX_FIRST.exec(message)?.groups?.message ?? message, proof: "printed", wasRecovered: true };
  }
  if (!match) return null;
  const lead = text.slice(0, match.index);
  const rest = text.slice(match.index + match[0].length);
  const message = lead.endsWith("`") ? (rest.split("`", 1)[0] ?? "") : withoutFields(rest);
  const word = match.groups?.word ?? "";
  const isFatal = word.toLowerCase() !== "panic";
  const found = { message, heading: isFatal ? word : undefined, wasRecovered: RECOVERED.test(text) };
  if (isFatal && !RUNTIME_FATAL.test(message)) return { ...found, proof: "none" };
  if (lead === "") return { ...found, proof: PLACEHOLDER.test(message) ? "none" : "printed" };
  const isRuntimes = RUNTIME_PANIC.test(message) || isFatal;
  return { ...found, proof: isRuntimes && !MENTION_OF_ANOTHER.test(lead) ? "quoted" : "none" };
}

// Sample: concurrent map writes, in facts that were stored with no heading
const FATAL_MESSAGE = /^(?:concurrent map |stack overflow$|(?:runtime: )?out of memory|all goroutines are asleep)/;

/** The message as Go prints it. */
export function headline({ message, heading }: Crash): string {
  if (!message) return "panic (its message is not in the report)";
  if (heading === "") return message;
  return `${heading ?? (FATAL_MESSAGE.test(message) ? "fatal error" : "panic")}: ${message}`;
}

/** Completes a message from the lines after it, where it was word-wrapped, and drops what Go appends. */
export function completeMessage(
  { message, calledFunction }: Announcement,
  following: readonly string[],
  hasStack: boolean,
): string {
  const paragraph = following.slice(0, following.includes("") ? following.indexOf("") : undefined);
  const whole = [message, ...(calledFunction !== undefined && hasStack ? following.filter(Boolean) : paragraph)].join(
    " ",
  );
  if (whole.replaceAll(" ", "").startsWith(NIL_DEREFERENCE.replaceAll(" ", ""))) return NIL_DEREFERENCE;
  // The runtime's messages are one line each. Others may have more lines of their own, which are left out.
  const isUnfinished = message === "" || (RUNTIME_PANIC.test(whole) && UNFINISHED.test(message));
  const isWrapped = calledFunction !== undefined || (hasStack && isUnfinished);
  return ((isWrapped ? whole : message).split(TRAILER, 1)[0] ?? "").trim();
}
