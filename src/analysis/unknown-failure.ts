// Notices a failure in a form that no reader knows, so that such a log is never said to show none.

import type { Trigger, Triggers } from "../logs/lines/triggers.ts";
import { anyOf } from "../text/patterns.ts";

const FAILURE = anyOf([
  // Sample: at com.example.Shop.total(Shop.java:41), at total (/app/shop.js:41:7), or at Shop.Total() in C:\Shop.cs:line 41
  /(?:^|\s|\\t)at \S.{0,300}?(?:\.[a-z]{1,6}:(?:line )?\d+|[a-z>]:\d+:\d+|\((?:Native Method|Unknown Source)\))/,
  // Sample: Traceback (most recent call last):, or File "shop.py", line 41
  /most recent call (?:last|first)|File (?:"|&quot;)[^"]{1,300}(?:"|&quot;), line \d/,
  // Sample: shop.rb:41:in `total', #3 0x00007f3b in total (), or /src/shop.go:41 +0x1d
  /\.rb:\d+:in |#\d+ +(?:0x[\da-f]{4}|pc [\da-f]{4})|\.go:\d+ [+(]0x/,
  // Sample: java.lang.IllegalStateException: closed, or TypeError: x is not a function
  /\w(?:Exception|Error): \S|\.[A-Z]\w{0,80}Exception\b|Exception in thread|[Uu]n(?:handled|caught) [Ee]xception/,
  // Sample: thread 'main' panicked at src/main.rs:4:5, or Segmentation fault (core dumped)
  /panicked at |stack backtrace:|overflowed its stack|[Ss]egmentation fault|segfault at |core dumped|terminate called |\bSIG(?:SEGV|ABRT|BUS|ILL|QUIT)\b|Sanitizer: |Assertion .{1,200} failed/,
  // Sample: [ERROR] failed to open database, level=fatal, or E0312 08:15:02.441907
  /(?:^|[\s[|])(?:ERROR|FATAL|CRITICAL|SEVERE)[\s\]:|]|(?<!##)\[(?:error|fatal|crit)\]|(?:level=|(?:level|severity)": ?")(?:error|fatal|panic|ERROR|FATAL)|^[EF]\d{4} \d\d:|(?:^|: )(?:[Ff]atal(?: error)?|error(?:\[\w+\]| \w+\d)?): \S|--- FAIL: /,
]);

/** A line's start tells enough, and bounds the time that a pattern takes. */
const LONGEST_LINE = 1000;
/** One line settles it, so a log that is full of them need not be read. */
const MOST_HITS = 200;

const SAMPLES: Record<string, string> = {
  "most recent call": "Traceback (most recent call last):",
  Exception: "java.lang.IllegalStateException: closed",
  exception: "Unhandled exception. Shop failed",
  "Error: ": "TypeError: total is not a function",
  "error: ": "shop.c:4:1: error: expected a name",
  "fatal: ": "fatal: not a repository",
  "overflowed its": "thread 'main' has overflowed its stack",
  "panicked at": "the worker panicked at startup",
  ":in `<main": "shop.rb:41:in `<main>'",
  ":in '<main": "shop.rb:41:in '<main>'",
  "egmentation fault": "Segmentation fault",
  "segfault at": "shop[41]: segfault at 0 ip 00007f3b",
  "dumped)": "Aborted (core dumped)",
  "Sanitizer: ": "SUMMARY: AddressSanitizer: heap-use-after-free",
  SIGQUIT: "SIGQUIT: quit",
  "- FAIL: ": "--- FAIL: TestTotal (0.00s)",
  "[ERROR]": "[ERROR] file is locked",
  "[error]": "[error] file is locked",
  " ERROR ": "12:00 ERROR file is locked",
  "\tERROR\t": "12:00\tERROR\tfile is locked",
  "ERROR: ": "ERROR: file is locked",
  "[FATAL]": "[FATAL] file is locked",
  " FATAL ": "12:00 FATAL file is locked",
  "FATAL: ": "FATAL: file is locked",
  "l=error": "level=error msg=locked",
  "l=ERROR": "level=ERROR msg=locked",
  "l=fatal": "level=fatal msg=locked",
  'l":"error': '{"level":"error"}',
  'l":"ERROR': '{"level":"ERROR"}',
  'l":"fatal': '{"level":"fatal"}',
};

export const UNKNOWN_FAILURE_TRIGGERS: Triggers = {
  literals: Object.entries(SAMPLES).map(([literal, sample]): Trigger => ({ literal, sample, mostHits: MOST_HITS })),
  prose:
    /\bat \S.{0,300}?[:(]|, line \d|:in |\d +(?:0x|pc )|[+(]0x|error|fatal|crit|severe|backtrace|terminate called|\bsig[a-z]{3}|assertion|\b[ef]\d{4} /,
};

/** Takes a raw line, since cleaning takes a record's level off. */
export function showsFailure(raw: string): boolean {
  return FAILURE.test(raw.slice(0, LONGEST_LINE));
}
