// Sample: the dots of Creating...
const SPECIAL = /[\\^$.*+?()[\]{}|]/g;

/** One pattern that matches where any of these does. */
export function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);
}

export function literalPattern(text: string): RegExp {
  return new RegExp(text.replace(SPECIAL, "\\$&"));
}
