/** An issue's text, ready to index: each term's 32-bit hash and its weighted count. Plain JSON, and not reversible. */
export interface Terms {
  hashes: number[];
  weights: number[];
}

/** All that the index knows of one issue. */
export interface IndexEntry<Summary> {
  number: number;
  /** Rises with each change of the record. An entry never replaces one with a higher revision. */
  revision: number;
  /** Null marks an issue that was removed. */
  content: IndexContent<Summary> | null;
}

export interface IndexContent<Summary> {
  /** Plain JSON, returned as it was given. */
  summary: Summary;
  /** Exact strings to find the issue by. */
  keys: string[];
  terms: Terms;
}

export interface TextMatch {
  number: number;
  /** From 0 to 1, and comparable between queries and between repositories. */
  strength: number;
}

/** The index at one moment. Every answer comes from memory. */
export interface IndexView<Summary> {
  readonly size: number;
  summary(number: number): Summary | null;
  /** The revision of the entry, or 0 if it has none. */
  revision(number: number): number;
  /** The issues that have exactly this key, in rising order. */
  withKey(key: string): number[];
  /** How many issues have this key, without listing them. */
  countWithKey(key: string): number;
  /** The issues numbered below `before` whose text is most like these terms, best first. */
  rankByText(terms: Terms, options: { before: number; limit: number }): TextMatch[];
}
