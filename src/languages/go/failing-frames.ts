// Which part of a printed stack, and which stack of a dump, shows the fault.

import type { Frame } from "../../model/facts.ts";
import { isStandardLibrary } from "./symbols.ts";

// Sample: runtime.gopanic, or a frame in its file that was printed with no name
const PANIC_FUNCTION = /^(?:panic$|runtime\.(?:(?:go)?panic$|\(panic\.(?:go|c):))/;
// Sample: runtime.sigpanic or runtime.goPanicIndex, which raise the runtime's own panics
const RAISES_PANIC = /^runtime\.(?:sigpanic|panic[a-z]\w*|goPanic\w+)$/;
// Sample: k8s.io/apimachinery/pkg/util/runtime.HandleCrash
const HANDLER =
  /\.(?:\w*[Rr]ecover(?:y|er|FromPanic|Panic|From)?|(?:[Cc]atch|[Hh]andle|[Ll]og)Panics?|[Pp]anicHandler|catchError|HandleCrash|handleBailout|CustomRecoveryWithWriter|RecoverWithConfig|lambdaPanicResponse|(?:tRunner|\(\*conn\)\.serve)\.func1)(?:\.(?:func)?\d+)*$/;
// Sample: testing.func·006 or testing._func_003, as Go named a closure up to 1.4
const OLD_CLOSURE = /\.(?:func[·.]|_func_)\d+$/;
// Sample: runtime/debug.Stack, or runtime/pprof.writeGoroutineStacks
const PRINTS_STACK = /^runtime\/(?:debug\.|pprof\.(?:write|\(\*Profile\)))/;
// Sample: main.main, or github.com/oakmoor/widget.init.0
const OUTERMOST = /^(?:main\.main|runtime\.(?:main|goexit|mstart\d?|rt0_go))$|\.init(?:[.·]\d+)?$/;
// Sample: github.com/oakmoor/leasekeeper/lease.TestRenewAfterPartition
const TEST_FUNCTION = /^testing\.tRunner$|\.(?:Test|Example|Fuzz)[A-Z_]\w*(?:\.func[\d.]+)?$/;

export const STUCK_TEST = 2;

export function hasPanicFrame(frames: readonly Frame[]): boolean {
  return frames.some((frame) => PANIC_FUNCTION.test(frame.function));
}

/** Whether the program printed the stack itself, as a panic handler does, but so may a mere debugging aid. */
export function isSelfPrinted(frames: readonly Frame[]): boolean {
  return PRINTS_STACK.test(frames[0]?.function ?? "");
}

/** Whether a frame is where a goroutine with no `created by` line begins. */
export function isOutermost(frame: Frame | undefined): boolean {
  return OUTERMOST.test(frame?.function ?? "");
}

/** Drops the handlers that ran after the original panic. A paste that stops among them shows nothing of the fault. */
export function belowOriginalPanic(frames: readonly Frame[], handlers: number): Frame[] {
  const names = frames.map((frame) => frame.function);
  const deepest = names.findLastIndex((name) => PANIC_FUNCTION.test(name));
  if (deepest !== -1) return frames.slice(deepest + 1);
  const raised = names.findLastIndex((name) => RAISES_PANIC.test(name));
  if (names.slice(0, raised + 1).some((name) => !name.startsWith("runtime."))) return frames.slice(raised);
  if (isSelfPrinted(frames)) return [];
  if (handlers === 0) return [...frames];
  // Go hid the panic's own frame up to 1.5, and some handlers still do. Only their names tell them from the rest.
  const first = names.findIndex((name, index) => !HANDLER.test(name) && !(index < handlers && OLD_CLOSURE.test(name)));
  return first === -1 ? [] : frames.slice(first);
}

/** How well a goroutine explains a test's timeout, up to `STUCK_TEST`. One that waits for other tests explains nothing. */
export function timeoutRank(frames: readonly Frame[]): number {
  const names = frames.map((frame) => frame.function).filter((name) => !name.startsWith("runtime."));
  if (names.length === 0 || names[0]?.startsWith("testing.")) return 0;
  if (names.some((name) => TEST_FUNCTION.test(name))) return STUCK_TEST;
  return Number(names.some((name) => !isStandardLibrary(name)));
}
