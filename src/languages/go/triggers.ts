import type { Packing } from "../../logs/lines/clean.ts";
import type { Triggers } from "../../logs/lines/triggers.ts";
import type { Wrapping } from "../../logs/lines/wrapping.ts";
import { FATAL_SIGNALS } from "./message.ts";
import { MOST_BARE_STACKS } from "./panics.ts";

const FRAME = "main.work(0x1)\n\t/src/main.go:10 +0x1a";
const STACK = `goroutine 1 [running]:\n${FRAME}`;
/** For a line of a stack, whose message is somewhere above it. */
const IN_STACK = { needsLinesBefore: true, mostHits: MOST_BARE_STACKS } as const;

export const TRIGGERS: Triggers = {
  literals: [
    { literal: "panic: ", sample: "panic: boom" },
    { literal: "PANIC: ", sample: "PANIC: boom" },
    { literal: "fatal error: ", sample: "fatal error: concurrent map writes" },
    { literal: "[running", sample: `runtime error: integer divide by zero\n${STACK}`, ...IN_STACK },
    { literal: "[panic]:", sample: `PanicError: boom\ncoroutine root [panic]:\n${FRAME}`, ...IN_STACK },
    {
      literal: "panic.go",
      sample: "boom\nruntime.gopanic\n\truntime/panic.go:791\nmain.work\n\t/src/main.go:10",
      ...IN_STACK,
    },
    { literal: "panic serving", sample: "http: panic serving 127.0.0.1:51822: boom" },
    { literal: "a panic", sample: "Observed a panic in reconciler: boom" },
    { literal: 'panic="', sample: 'level=error panic="assignment to entry in nil map"' },
    { literal: 'panic":', sample: '{"panic":"assignment to entry in nil map"}' },
    { literal: "PANIC RECOVER", sample: "[PANIC RECOVER] boom" },
    { literal: "panic recovered:", sample: "panic recovered:\nboom\n/src/main.go:10 (0x1a)\n\twork: step()" },
    { literal: "panic. ", sample: "goroutine panic. This is a bug.\nboom\n/src/main.go:10 (0x1a)" },
    { literal: "Panicked", sample: `Test Panicked\nboom\nFull Stack Trace\n${FRAME}` },
    { literal: "throw: ", sample: "throw: all goroutines are asleep - deadlock!" },
    { literal: "A RACE", sample: `WARNING: DATA RACE\nWrite at 0x00c0 by goroutine 14:\n${FRAME}` },
    { literal: "Exception 0x", sample: `Exception 0xc0000005 0x0 0x10 0x7ffb\nPC=0x7ffb\n\n${FRAME}` },
    {
      literal: "entation:",
      sample: 'Call to function "pow" failed: panic in function\nimplementation: not a number',
      needsLinesBefore: true,
    },
    ...FATAL_SIGNALS.map((signal) => ({ literal: `${signal}: `, sample: `${signal}: fault\nPC=0x1\n\n${STACK}` })),
  ],
  prose: /panic|goroutine|crash/,
};

export const PACKING: Packing = {
  // Sample: "detail": "not a number\ngoroutine 1 [running]:\nruntime/debug.Stack()\n\t/usr/…
  escaped: /\\n(?:goroutine \d|panic: )|\]:\\(?:r\\)?n|\\n\\t[^\s\\]{1,400}:\d|\(0x[\da-f]+\)\\n/,
  // Sample: panic: boom goroutine 455 [running]: runtime/debug.Stack() /usr/local/go/src/…
  joined: /\[running[^\]]{0,40}\]: *[^\s|]|plugin: +panic: /,
  // Sample: the spaces around `goroutine 455 [running]:`
  lostBreak: / (?=panic: |fatal error: |goroutine \d+ |\[signal |created by )|(?<=\]:) /,
};

export const WRAPPING: Wrapping = {
  // Sample: /src/shop/basket.go:64, or github.com/oakmoor/shop.(*Basket).Total(0xc000123456)
  frame: /\.go:\d|0x[\da-f]{4}|github\.com\/[\w./-]+\.\(?\*?\w+\)?[.(]/,
  // Sample: panic: boom, or a function, which Go does not indent
  heading:
    /^(?:(?:github\.com|golang\.org|google\.golang\.org)\/|(?:runtime|main|reflect)[./]|panic[(:]|goroutine \d|created by )/,
};
