export interface Range {
  start: number;
  end: number;
}

/** Where in a text a secret's value is. */
export interface SecretSpan extends Range {
  kind: string;
  /** Every span is redacted, but only a sure one draws the warning. */
  isSure: boolean;
}

/** Every match of a global pattern. Unlike `matchAll` it does not copy the pattern, which is slow on short texts. */
export function allMatches(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

export function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}

/** The span of the value that a match ends with. */
export function spanAtEnd(kind: string, match: RegExpExecArray, value: string, isSure = true): SecretSpan {
  const end = match.index + match[0].length;
  return { kind, start: end - value.length, end, isSure };
}
