import type { Line } from "../../logs/lines/line.ts";
import type { Crash } from "../../model/facts.ts";

/** A line that announces a panic. */
export interface Announcement {
  message: string;
  /**
   * What it proves if no stack follows: a crash as a program printed it, a crash that somebody quotes within a sentence,
   * or nothing.
   */
  proof: "printed" | "quoted" | "none";
  /** Set for a panic that the cty library caught in a function, which programs report as a word-wrapped error. */
  calledFunction?: string;
}

// Sample: panic: runtime error: index out of range [3] with length 3
const PANIC_WORD = /(?<![a-z])(?<word>panic|PANIC|fatal error): +(?=\S)/;
export const FATAL_SIGNALS = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP"];
// Sample: SIGSEGV: segmentation violation
const FATAL_SIGNAL = new RegExp(String.raw`^(?:${FATAL_SIGNALS.join("|")}): \w`);
// Sample: Call to function "setproduct" failed: panic in function implementation: not
const FUNCTION_PANIC =
  /(?:function "(?<name>[\w:-]{1,80})" failed: )?panic in function implementation: ?(?<message>.*)/;
// Sample: interface conversion: interface {} is nil, not string
const RUNTIME_PANIC =
  /^(?:runtime error: \w|interface conversion: \w|assignment to entry in nil map|(?:close of|send on) \w+ channel)/;
// Sample: concurrent map writes. A C compiler says "fatal error:" too, so only the runtime's own messages count.
const RUNTIME_FATAL =
  /^(?:concurrent map |stack overflow|all goroutines are asleep|(?:runtime: )?(?:out of|cannot allocate) memory|unexpected signal|sync: )/;
// Sample: - [x] #412 (panic: runtime error: index out of range, fixed in 2.4.1)
const MENTION_OF_ANOTHER = /#\d|\($|\/issues\/\d/;
// Sample: panic: <paste the message here>, or a setting such as panic: true
const PLACEHOLDER = /^(?:<[^<>]*>|\.\.\.|…|[`"']+|true,?|false,?)$/;
// Sample: the end of panic: assignment to entry in nil map [recovered, repanicked]
const TRAILER = / ?\[(?:recovered|signal )| ?```/;
// Sample: interface conversion: interface {} is nil, not map[string]interface
const UNFINISHED =
  /^interface(?!.*(?:, not |missing method )\S)|(?:interface|:|runtime|with|length|capacity|out|of|nil|closed)$/;

const NIL_DEREFERENCE = "runtime error: invalid memory address or nil pointer dereference";

/** Reads a line that starts a panic's report. `before` is the lines that led up to it, in case its words were wrapped. */
export function announcementIn(text: string, before: readonly Line[]): Announcement | null {
  if (text.includes("implementation:")) {
    const wrapped = [...before.slice(-3).map((line) => line.text), text].join(" ");
    const found = FUNCTION_PANIC.exec(wrapped.slice(Math.max(0, wrapped.lastIndexOf("Call to function"))))?.groups;
    if (found) return { message: found.message ?? "", proof: "quoted", calledFunction: found.name ?? "" };
  }
  if (FATAL_SIGNAL.test(text)) return { message: text, proof: "none" };

  const match = PANIC_WORD.exec(text);
  if (!match) return null;
  const lead = text.slice(0, match.index);
  const rest = text.slice(match.index + match[0].length);
  const message = lead.endsWith("`") ? (rest.split("`", 1)[0] ?? "") : rest;
  if (match.groups?.word === "fatal error" && !RUNTIME_FATAL.test(message)) return { message, proof: "none" };
  if (lead === "") return { message, proof: PLACEHOLDER.test(message) ? "none" : "printed" };
  const isRuntimes = RUNTIME_PANIC.test(message) || match.groups?.word === "fatal error";
  return { message, proof: isRuntimes && !MENTION_OF_ANOTHER.test(lead) ? "quoted" : "none" };
}

// Sample: concurrent map writes
const FATAL_MESSAGE = /^(?:concurrent map |stack overflow$|(?:runtime: )?out of memory|all goroutines are asleep)/;

/** The message as Go prints it. */
export function headline({ message }: Crash): string {
  if (!message) return "panic (its message is not in the report)";
  return `${FATAL_MESSAGE.test(message) ? "fatal error" : "panic"}: ${message}`;
}

/** Whether a message is one that Go's runtime words itself. */
export function isRuntimeMessage(message: string): boolean {
  return RUNTIME_PANIC.test(message);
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
  const isWrapped = calledFunction !== undefined || (hasStack && RUNTIME_PANIC.test(whole) && UNFINISHED.test(message));
  return ((isWrapped ? whole : message).split(TRAILER, 1)[0] ?? "").trim();
}

// Sample: !!!!!!!!!!!!!!!!!!!!!!!!!!! PACKER CRASH !!!!!!!!!!!!!!!!!!!!!!!!!!!!
const BANNER = /!{5} [A-Z]+ CRASH !{5}/;
// Sample: ```shell, ### Panic Output, Here is the output:, or the last words of a banner
const NOT_A_MESSAGE = /^(?:```|~~~|#|\[signal |\[1\]: |[╷╵]|\W*$)|:$|\.go:\d+(?: \+0x\w+)?$|replicate the issue\.$/;

/** Whether a line is the edge of the banner that HashiCorp's programs print when they crash. */
export function isBanner(text: string): boolean {
  return BANNER.test(text);
}

/** Finds the message of a panic handler that prints no `panic:` before it: below its banner, or just above the stack. */
export function bareMessageAbove(before: readonly Line[]): Line | null {
  const lines = before.filter((line) => line.level === null);
  const banner = lines.findLastIndex((line) => BANNER.test(line.text));
  const below = banner === -1 ? [] : lines.slice(banner + 1).filter((line) => line.text !== "");
  const isBelowBanner = below.length > 0 && !below[0]?.text.includes(" crashed!");
  const line = isBelowBanner ? below[0] : lines.slice(-2).findLast(({ text }) => text !== "");
  return line && (isBelowBanner || !NOT_A_MESSAGE.test(line.text)) && !BANNER.test(line.text) ? line : null;
}
