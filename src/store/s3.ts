import {
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { checkKey, checkPrefix, isKey } from "./keys.ts";
import { directHandler, type RequestHandler } from "./s3-transport.ts";
import { ConflictError, type Store, type StoredBlob, type WriteCondition } from "./store.ts";

/** The SDK backs off and retries 503 and other passing faults by itself. */
const ATTEMPTS = 5;

export interface S3Location {
  bucket: string;
  /** Without a slash at either end. Empty for the whole bucket. */
  prefix: string;
  /** An S3-compatible server to use in place of AWS. */
  endpoint?: string | undefined;
}

/** One object for each key. A version is the object's ETag. Credentials and region come from the SDK's usual places. */
export class S3Store implements Store {
  readonly location: string;
  readonly #client: S3Client;
  readonly #bucket: string;
  readonly #prefix: string;

  constructor({ bucket, prefix, endpoint }: S3Location, requestHandler: RequestHandler = directHandler(endpoint)) {
    this.location = prefix ? `s3://${bucket}/${prefix}` : `s3://${bucket}`;
    this.#bucket = bucket;
    this.#prefix = prefix ? `${prefix}/` : "";
    // S3-compatible servers need the bucket in the path.
    this.#client = new S3Client({
      maxAttempts: ATTEMPTS,
      requestHandler,
      ...(endpoint && { endpoint, forcePathStyle: true }),
    });
  }

  async get(key: string): Promise<StoredBlob | null> {
    try {
      const { Body, ETag } = await this.#client.send(new GetObjectCommand(this.#objectOf(key)));
      return { bytes: (await Body?.transformToByteArray()) ?? new Uint8Array(), version: this.#versionOf(ETag) };
    } catch (error) {
      if (isMissingKey(error)) return null;
      throw error;
    }
  }

  async put(key: string, bytes: Uint8Array, condition?: WriteCondition): Promise<string> {
    const precondition =
      condition && (condition.ifVersion === null ? { IfNoneMatch: "*" } : { IfMatch: condition.ifVersion });
    const command = new PutObjectCommand({ ...this.#objectOf(key), Body: bytes, ...precondition });
    try {
      return this.#versionOf((await this.#client.send(command)).ETag);
    } catch (error) {
      if (isConflict(error)) throw new ConflictError(key);
      throw this.#explainRefusal(error);
    }
  }

  async delete(key: string): Promise<void> {
    await this.#client
      .send(new DeleteObjectCommand(this.#objectOf(key)))
      .catch((error: unknown) => Promise.reject(this.#explainRefusal(error)));
  }

  async *list(prefix: string): AsyncIterable<string> {
    checkPrefix(prefix);
    const query = { Bucket: this.#bucket, Prefix: this.#prefix + prefix };
    for await (const page of paginateListObjectsV2({ client: this.#client }, query)) {
      // The S3 console makes an empty object for each folder, and those are not keys.
      yield* (page.Contents ?? []).map(({ Key = "" }) => Key.slice(this.#prefix.length)).filter(isKey);
    }
  }

  #explainRefusal(error: unknown): unknown {
    if (!(error instanceof S3ServiceException) || error.name !== "AccessDenied") return error;
    const why = "it is read-only for these credentials: allow them s3:PutObject and s3:DeleteObject";
    return new Error(`The store ${this.location} cannot be written, as ${why}.`, { cause: error });
  }

  #objectOf(key: string): { Bucket: string; Key: string } {
    checkKey(key);
    return { Bucket: this.#bucket, Key: this.#prefix + key };
  }

  #versionOf(etag: string | undefined): string {
    if (!etag) throw new Error(`${this.location} sends no ETag, so it cannot make conditional writes.`);
    return etag;
  }
}

/** A missing bucket is a 404 too, and must not pass for an empty store. */
function isMissingKey(error: unknown): boolean {
  return error instanceof S3ServiceException && error.name === "NoSuchKey";
}

/** 412 is a failed condition, 409 a write that raced another, and a missing key the answer to `If-Match` on one. */
function isConflict(error: unknown): boolean {
  const status = error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;
  return status === 412 || status === 409 || isMissingKey(error);
}
