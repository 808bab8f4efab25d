import type { Frame } from "../../model/facts.ts";
import { anyOf } from "../../text/patterns.ts";
import { moduleOfFile } from "./modules.ts";

const HELPERS = anyOf([
  // Sample: github.com/sirupsen/logrus.(*Entry).Panicf, or a program's own assertValid
  /\/(?:logrus|zap|zapcore|zerolog)\.|\.(?:assert[A-Z]\w*|[Pp]anic(?:f|If\w*|On\w*))$/,
  // Sample: github.com/hashicorp/go-version.Must
  /\.[Mm]ust(?:[A-Z]\w*)?(?:\[\.\.\.\])?$|\wMust$/,
  // Sample: github.com/stretchr/testify/mock.(*Mock).fail, or any function of a project's package of assertions
  /\/testify\/(?:assert|require|mock)\.|\/onsi\/(?:gomega[./]|ginkgo(?:\/v2)?\.Fail$)|\/(?:asserts?|must|invariants?)\.[\w[\].]+$/,
  // Sample: contract.Assertf, but not objchange.AssertPlanValid, which does work of its own
  /\.(?:[Aa]ssert|Require)(?:True|False|(?:Not|Non)?Nil|NoErr(?:or)?|(?:Not)?Equals?|That)?f?(?:\[\.\.\.\])?$(?<!\)\.Require)/,
  // Sample: (*parser).failf, klog.Fatalf, or internal.panicIllegalState
  /\.(?:[Ff]ail(?:f|[Ff]ast)|[Ff]atal(?:f|ln|Err(?:or)?|If\w*|On\w*)?|[Tt]hrowf?|[Uu]nreachablef?|[Pp]anic(?:ln|w)?|panic(?!Handler|Recover)[A-Z]\w*)$/,
  // Sample: main.checkErr. A method with such a name is more likely to do work of its own.
  /(?:^|\/)[\w%-]+\.(?:[Cc]heck(?:No)?Err(?:or)?|[Ff]ail(?:OnErr(?:or)?)?|[Dd]ief?|[Bb]ugf?|[Ii]nvariantf?)$/,
  // Sample: github.com/oakmoor/gridplan/util.Check. In any other package, as in types.Check, it may be the real work.
  /\/(?:\w*utils?|errors?|errs|contract|check|common|helpers?|debug)\.[Cc]heckf?$/,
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
