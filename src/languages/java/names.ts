// What a method's name says of it, and the names that compilers and frameworks make up.

import type { Frame } from "../../model/facts.ts";
import { anyOf } from "../../text/patterns.ts";

const RUNTIME = anyOf([
  // Sample: java.util.ArrayList.get, kotlin.collections.CollectionsKt.first, libcore.io.IoBridge.open
  /^(?:java|jdk|sun|com\.sun|kotlin|kotlinx\.coroutines|scala|groovy|org\.codehaus\.groovy|clojure|dalvik|libcore|org\.apache\.harmony|_COROUTINE)\./,
  // Sample: android.os.Looper.loop, through which every event of an app passes
  /^(?:android\.os\.(?:Handler|Looper)|com\.android\.internal\.os)\./,
]);

const GENERATED = anyOf([
  // Sample: Shop$$Lambda$14.run, Shop$$ExternalSyntheticLambda0.run, Shop$$SpringCGLIB$$0.total, $Proxy12.total
  /\$\$(?:Lambda|ExternalSynthetic|\w*CGLIB|FastClass|Nest\$)|\$(?:Proxy\d|HibernateProxy|MockitoMock|r8\$lambda)|_(?:ClientProxy|Subclass)\./,
  // Sample: Shop.access$000, or Shop.total$default, which only pass a call on
  /\.access\$|\$default$/,
]);

const HELPERS = anyOf([
  // Sample: com.google.common.base.Preconditions.checkState, or any method of a project's own Checks
  /[.$](?:\w*Preconditions?|Assert(?:s|ions?)?|Checks?|Validate|Verify|Require|Ensure|Invariants?|Guards?|Throwables|Exceptions|Errors|Exception(?:Utils?|Factory|Helper))(?:Kt)?\.[^.]+$/,
  // Sample: Parser.fail, Json.checkNotNull, Reader.syntaxError, Codec.newDecodeException
  /\.(?:fail|error|bug|panic|unreachable|check|require|(?:check|require|ensure)(?:No[tn]Null|State|Argument|Index|True)|assert[A-Z]\w*|(?:sneakyT|ret|t)hrow\w*|(?:new|create|build|make|report|raise|to|wrap|syntax|parse)\w*(?:Exception|Error))$/,
  // Sample: org.junit.jupiter.api.AssertionFailureBuilder.build
  /\b(?:junit|assertj|hamcrest|kotest|testng)\.[\w.]*(?:Assert|Fail)/,
  // Sample: MismatchedInputException.from, which only builds the exception
  /(?:Exception|Error)\.[^.]+$/,
  // Sample: TypeUtils.toInt, which fails on whatever bad value it is given
  /(?:Utils?|Convert(?:er)?|Helpers?)\.(?:to|as|parse|get)(?:Int(?:eger)?|Long|Float|Double|Boolean|String)$/,
]);

/** Applied in turn, these name a lambda or a coroutine for the method in which it is written. */
const RENAMINGS: readonly [RegExp, string][] = [
  // Sample: Shop.lambda$total$0
  [/\.lambda\$([^$]+)\$.*$/, ".$1"],
  // Sample: Shop$total$2$1.invokeSuspend
  [/\$([a-z]\w*)\$[^.]*\.invoke(?:Suspend)?$/, ".$1"],
  // Sample: Shop.$anonfun$total$1
  [/\.\$anonfun\$/, "."],
  // Sample: Shop.total$lambda$0, Shop.total$suspendImpl, Shop.total$shop_release, Shop.total-WZ4Q5Ns
  [/(\.\w+)[$-][^. ]*$/, "$1"],
  // Sample: the number of Shop$1.run
  [/\$\d+/g, "$"],
];

// Sample: Shop$1.run, or Shop.lambda$static$0
const NAMELESS = /\$\d+\.(?!invoke)|\.lambda\$(?:null|new|static)\$/;
// Sample: a.b.c.d, or com.oakmoor.shop.Basket.a
const SHORTENED = /(?:^|[.$])[a-zA-Z][a-z\d]?\d?\.[^.]+$|\.(?:[a-zA-Z]\d?|zz[a-z]{1,3})$/;
// Sample: a.b.c, whose class has a small letter as no person's has
const SHORTENED_CLASS = /(?:^|\.)[a-z][a-z\d]{0,2}\.[^.]+$/;
// Sample: the com.oakmoor.shop. of com.oakmoor.shop.Basket.total
const PACKAGE = /^(?:[^.]+\.)*(?=[^.]+\.[^.]+$)/;

export function isRuntime(frame: Frame): boolean {
  return RUNTIME.test(frame.function);
}

export function isGenerated(frame: Frame): boolean {
  return GENERATED.test(frame.function);
}

export function isHelper(frame: Frame): boolean {
  return HELPERS.test(frame.function) || isGenerated(frame);
}

export function isNameless(frame: Frame): boolean {
  return NAMELESS.test(frame.function);
}

/** Whether an obfuscator chose the name, so that the next build gives it to other code. */
export function isObfuscated({ function: name, file }: Frame): boolean {
  return SHORTENED_CLASS.test(name) || (file === null && SHORTENED.test(name));
}

export function stableName(frame: Frame): string {
  return RENAMINGS.reduce((name, [pattern, replacement]) => name.replace(pattern, replacement), frame.function);
}

export function shortName(name: string): string {
  return name.replace(PACKAGE, "");
}

/** The parts of a frame's package. None for the default package. */
export function packageParts(frame: Frame): string[] {
  return frame.function.split(".").slice(0, -2);
}

/** `com.oakmoor`, for any frame of that organisation's code. */
export function vendor(frame: Frame): string {
  return packageParts(frame).slice(0, 2).join(".");
}
