import type { Triggers } from "../../logs/lines/triggers.ts";
import { FATAL_SIGNALS } from "./message.ts";

const STACK = "goroutine 1 [running]:\nmain.work(0x1)\n\t/src/main.go:10 +0x1a";

export const TRIGGERS: Triggers = {
  literals: [
    { literal: "panic: ", sample: "panic: boom" },
    { literal: "PANIC: ", sample: "PANIC: boom" },
    { literal: "fatal error: ", sample: "fatal error: concurrent map writes" },
    { literal: "[running", sample: `runtime error: integer divide by zero\n${STACK}`, needsLinesBefore: true },
    {
      literal: "entation:",
      sample: 'Call to function "pow" failed: panic in function\nimplementation: not a number',
      needsLinesBefore: true,
    },
    ...FATAL_SIGNALS.map((signal) => ({ literal: `${signal}: `, sample: `${signal}: fault\nPC=0x1\n\n${STACK}` })),
  ],
  prose: /panic|goroutine|crash/,
};
