import type { Frame } from "../../model/facts.ts";
import { anyOf } from "../../text/patterns.ts";
import { moduleOfFile } from "./modules.ts";

const HELPERS = anyOf([
  // Sample: github.com/sirupsen/logrus.(*Entry).Panicf, or a program's own assertValid
  /\/(?:logrus|zap|zapcore|zerolog)\.|\.(?:assert[A-Z]\w*|[Pp]anic(?:f|If\w*|On\w*))$/,
  // Sample: github.com/hashicorp/go-version.Must
  /\.[Mm]ust(?:[A-Z]\w*)?(?:\[\.\.\.\])?$|\wMust$/,
]);

export const STACK_LINE = anyOf([
  // Sample: goroutine 1 [running]:
  /^goroutine \d+ /,
  // Sample: google.golang.org/grpc.(*Server).handleStream(0xc0001d6000, {0x1a2b3c0, 0xc000582000})
  /^(?:created by \S+(?: in goroutine \d+)?$|[\w./%*()[\]-]+\((?:\{*0x[\da-f]|\.\.\.\)))/,
  // Sample: /opt/go/src/runtime/panic.go:884 +0x213
  /^\S+\.(?:go|s):\d+(?: \+0x|$)/,
]);

export function isHelper(frame: Frame): boolean {
  return HELPERS.test(frame.function);
}

/** A library's files are in the module cache or a vendor folder. */
export function isProgram({ function: name, file }: Frame): boolean {
  return name.startsWith("main.") || (file !== null && !moduleOfFile(file) && !file.includes("/vendor/"));
}
