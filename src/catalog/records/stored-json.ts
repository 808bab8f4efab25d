import type * as z from "zod";
import type { Store, StoredBlob } from "../../store/store.ts";
import { updateBlob } from "../../store/update.ts";
import { FORMAT } from "./record.ts";

/** A later release wrote this. It is never read in part, and never overwritten. */
export class NewerFormatError extends Error {
  override readonly name = "NewerFormatError";

  constructor(key: string, format: number) {
    super(`${key} is in format ${format}, and this release reads up to ${FORMAT}: upgrade Inquest.`);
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

/** Every stored document passes through here, so this is the place for migrations. */
export function checkJson<T>(key: string, json: unknown, schema: z.ZodType<T>): T {
  const format = typeof json === "object" && json !== null && "format" in json ? json.format : null;
  if (typeof format === "number" && format > FORMAT) throw new NewerFormatError(key, format);
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new DamagedDataError(key, `unexpected ${parsed.error.issues[0]?.path.join(".") || "content"}`);
}

/** One small JSON document in the store. */
export class StoredDocument<T> {
  readonly #store: Store;
  readonly #key: string;
  readonly #schema: z.ZodType<T>;

  constructor(store: Store, key: string, schema: z.ZodType<T>) {
    this.#store = store;
    this.#key = key;
    this.#schema = schema;
  }

  async read(): Promise<T | null> {
    return this.#decode(await this.#store.get(this.#key));
  }

  /** Changes the document by conditional write, and writes nothing if `change` leaves it as it is. */
  async update(change: (current: T | null) => T): Promise<T> {
    const blob = await updateBlob(this.#store, this.#key, (stored) => {
      const current = this.#decode(stored);
      const next = change(current);
      return JSON.stringify(next) === JSON.stringify(current) ? null : encodeJson(next);
    });
    return this.#decode(blob) ?? change(null);
  }

  delete(): Promise<void> {
    return this.#store.delete(this.#key);
  }

  #decode(blob: StoredBlob | null): T | null {
    return blob && decodeJson(this.#key, blob, this.#schema);
  }
}
