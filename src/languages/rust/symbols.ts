// One function has several spellings: mangled or not, in the legacy scheme or in v0, and in those of Rust before 1.0.

// Sample: _ZN4core9panicking5panic17h0123456789abcdefE
const MANGLED = /^_{0,2}ZN(?<parts>\d.*)/;
// Sample: the $LT$ and $u20$ of _$LT$T$u20$as$u20$Add$GT$
const ESCAPE = /(?:(?<=^|::)_)?\$(?:u(?<code>[\da-f]{2})|(?<name>[A-Z]{1,2}))\$/g;
const ESCAPED: Readonly<Record<string, string>> = { LT: "<", GT: ">", RF: "&", BP: "*", LP: "(", RP: ")", C: "," };
// Sample: ::h0cdab5c46a1edfaa, ::hb4d14c641715212670a::v0.11.pre, .llvm.4411, or the [e28293b1aa0f68bd] of a crate
const BUILD_MARK = /::h[\da-f]{16}.*|::h\d{8,}.*|::v\d+\.\d.*|(?:\.llvm)?\.\d+$|(?<=closure)\..*|\[[\da-f]{8,16}\]/g;
// Sample: the <T, E> of Result<T, E> or the ::<&str> of panic_display::<&str>, with nothing nested inside
const GENERICS = /(?:(?<=\w)|::)<(?!impl )[^<>]*>/g;
// Sample: <tidepool::Table as core::fmt::Debug>, as a generic argument
const NESTED_CAST = /(?<=[<,(&] ?)<[^<>]*>/g;
// Sample: tidepool::chart::<impl core::fmt::Debug for tidepool::Table>
const IMPL_BLOCK = /^[\w:]+::<impl (?:(?<trait>[^<> ]+) for )?(?<type>\w+::[^<>]+)>/;
// Sample: the <tidepool::Table> of <tidepool::Table>::height
const INHERENT_TYPE = /^<(?<type>[\w:]+)>/;
// Sample: ::{{closure}}, ::{closure#0}, ::closure$0, ::{shim:vtable#0} or ::closure
const CLOSURE = /::(?:\{[^:]*(?::vtable#\d+\})?|(?:closure|async_fn|async_block)(?:\$\d+)?(?=::|$))/g;
// Sample: the tidepool and core of <tidepool::Table as core::fmt::Debug>::fmt
const CRATE = /(?<![\w:])\w+(?=::)/g;
// Sample: the tidepool::chart:: of tidepool::chart::Table
const MODULES = /(?<![\w:])(?:[a-z_\d]+::)+(?=[A-Z])/g;

const STANDARD_CRATES = new Set(["std", "core", "alloc", "test", "proc_macro", "__rustc", "hashbrown", "backtrace"]);
const MOST_NESTING = 12;

/** A printed symbol, demangled and without its hashes and generic arguments. */
export function functionName(symbol: string): string {
  let name = demangle(symbol).replace(BUILD_MARK, "").replaceAll("->", "");
  for (let depth = 0; depth < MOST_NESTING && name.includes("<"); depth++)
    name = name.replace(GENERICS, "").replace(NESTED_CAST, "_");
  return name
    .replace(IMPL_BLOCK, (_, trait, type) => (trait ? `<${type} as ${trait}>` : type))
    .replace(INHERENT_TYPE, "$<type>");
}

function demangle(symbol: string): string {
  let rest = MANGLED.exec(symbol)?.groups?.parts ?? "";
  const parts: string[] = [];
  for (let length = Number.parseInt(rest, 10); length > 0; length = Number.parseInt(rest, 10)) {
    const start = String(length).length;
    parts.push(rest.slice(start, start + length));
    rest = rest.slice(start + length);
  }
  return (parts.join("::") || symbol)
    .replace(ESCAPE, (all, code, name) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[name] ?? all),
    )
    .replaceAll("..", "::");
}

/** The body of an `async fn` is printed as a closure too, so a closure counts as the function that holds it. */
export function withoutClosures(name: string): string {
  return name.replace(CLOSURE, "");
}

/** The crate that defines a function: "std" for all of the standard library, and null for a C function. */
export function crateOf(name: string): string | null {
  const crates = name.match(CRATE);
  return crates && (crates.find((crate) => !STANDARD_CRATES.has(crate)) ?? "std");
}

/** `stats::percentile`, `Table::height` or `<Table as Debug>::fmt`. */
export function shortName(name: string): string {
  const short = withoutClosures(name).replace(MODULES, "");
  return short.includes("<") ? short : short.split("::").slice(-2).join("::");
}
