import { posix } from "node:path";
import type * as z from "zod";
import type { Store, StoredBlob } from "../../store/store.ts";
import { updateBlob } from "../../store/update.ts";
import type { DamagedFiles } from "./damaged-files.ts";
import { FORMAT } from "./record.ts";

/** A later release wrote this. It is never read in part, and never overwritten. */
export class NewerFormatError extends Error {
  override readonly name = "NewerFormatError";

  constructor(key: string, what: string) {
    super(`${key} ${what}: upgrade Inquest.`);
  }
}

const DOCUMENT_REMEDY = "delete it, and run `inquest db import FILE` on a backup or `inquest backfill OWNER/NAME`";

export class DamagedDataError extends Error {
  override readonly name = "DamagedDataError";
  readonly problem: string;

  constructor(key: string, problem: string, remedy = DOCUMENT_REMEDY) {
    super(`${key} is damaged (${problem}): ${remedy}.`);
    this.problem = problem;
  }
}

export function encodeJson(value: unknown): Uint8Array {
  return Buffer.from(JSON.stringify(value));
}

export function decodeJson<T>(key: string, blob: StoredBlob, schema: z.ZodType<T>): T {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(blob.bytes));
  } catch {
    throw new DamagedDataError(key, "not JSON");
  }
  return checkJson(key, json, schema);
}

/** Every stored document passes through here. */
export function checkJson<T>(key: string, json: unknown, schema: z.ZodType<T>): T {
  const format = typeof json === "object" && json !== null && "format" in json ? json.format : null;
  if (typeof format === "number" && format > FORMAT)
    throw new NewerFormatError(key, `is in format ${format}, and this release reads up to ${FORMAT}`);

  const parsed = schema.safeParse(json, { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const place = issues[0]?.path.join(".") || "content";
  // Damage breaks a file's form. A file that is whole but for a name in a list of choices knows more than we do.
  if (issues.every(isUnknownName))
    throw new NewerFormatError(key, `has a kind of ${place} that this release does not know`);
  throw new DamagedDataError(key, `unexpected ${place}`);
}

function isUnknownName(issue: z.core.$ZodIssue): boolean {
  return issue.code === "invalid_value" && [issue.input, ...issue.values].every((value) => typeof value === "string");
}

/** One small JSON document in the store. */
export class StoredDocument<T> {
  readonly #store: Store;
  readonly #key: string;
  readonly #schema: z.ZodType<T>;
  readonly #damaged: DamagedFiles | undefined;

  /** Give `damaged` for a document that can be made again. If damaged, it then reads as missing, and a write sets it aside. */
  constructor(store: Store, key: string, schema: z.ZodType<T>, damaged?: DamagedFiles) {
    this.#store = store;
    this.#key = key;
    this.#schema = schema;
    this.#damaged = damaged;
  }

  async read(): Promise<T | null> {
    return (await this.load()).value;
  }

  async load(): Promise<{ value: T | null; isDamaged: boolean }> {
    return this.#decode(await this.#store.get(this.#key));
  }

  /** Changes the document by conditional write, and writes nothing if `change` leaves it as it is. */
  async update(change: (current: T | null) => T): Promise<T> {
    const blob = await updateBlob(this.#store, this.#key, async (stored) => {
      const { value: current, isDamaged } = this.#decode(stored);
      if (stored && isDamaged) await this.#damaged?.add(posix.basename(this.#key, ".json"), stored.bytes);
      const next = change(current);
      return JSON.stringify(next) === JSON.stringify(current) ? null : encodeJson(next);
    });
    return this.#decode(blob).value ?? change(null);
  }

  delete(): Promise<void> {
    return this.#store.delete(this.#key);
  }

  #decode(blob: StoredBlob | null): { value: T | null; isDamaged: boolean } {
    try {
      return { value: blob && decodeJson(this.#key, blob, this.#schema), isDamaged: false };
    } catch (error) {
      if (!this.#damaged || !(error instanceof DamagedDataError)) throw error;
      return { value: null, isDamaged: true };
    }
  }
}
