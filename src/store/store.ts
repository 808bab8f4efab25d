export interface StoredBlob {
  bytes: Uint8Array;
  /** Opaque. Pass it back as `ifVersion` to replace exactly this blob. Equal bytes may have equal versions. */
  version: string;
}

export interface WriteCondition {
  /** The version that the key must have, or null if the key must not exist. */
  ifVersion: string | null;
}

/**
 * Named blobs with conditional writes. A key is `/`-separated segments of letters, digits, `.`, `_` and `-`. Keys become
 * paths, so one must not be another's folder (`a` and `a/b`), nor differ from another in case alone.
 */
export interface Store {
  /** Where the blobs are, for messages: a directory, or `s3://bucket/prefix`. */
  readonly location: string;
  get(key: string): Promise<StoredBlob | null>;
  /** Writes all or nothing, and returns the new version. Throws `ConflictError` if the condition fails. */
  put(key: string, bytes: Uint8Array, condition?: WriteCondition): Promise<string>;
  /** Deleting a missing key is not an error. */
  delete(key: string): Promise<void>;
  /** Yields the keys under a prefix that is empty or ends in `/`, in code-unit order. */
  list(prefix: string): AsyncIterable<string>;
  /** For a store that holds its writes back: saves them now. */
  flush?(): Promise<void>;
}

/** Another writer got there first: read again and retry. */
export class ConflictError extends Error {
  override readonly name = "ConflictError";

  constructor(key: string) {
    super(`${key} was changed by another writer`);
  }
}
