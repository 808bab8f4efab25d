import { firstDistinct } from "../model/caps.ts";
import type { Codebase } from "../model/codebase.ts";
import type { Facts, LoggedError } from "../model/facts.ts";
import { OWN_PROJECT, type Product, productVersion, providerProduct } from "../model/product.ts";
import { projects } from "../projects/index.ts";
import { type Fingerprint, fingerprintError } from "../signatures/fingerprint.ts";
import type { Source } from "./sources.ts";

/** An error of the author that can name a bug. */
export interface FoundError {
  error: LoggedError;
  fingerprint: Fingerprint;
  source: Source;
  /** When an edit brought it, if one did. */
  addedAt?: string;
  /** Whether the issue is about this error. One that came up later in the thread may be another bug. */
  isSubject: boolean;
  /** The product whose release would fix it, and the author's version of that. */
  product: Product;
  version: string | null;
}

const MOST_ERRORS = 3;

/** In thread order, and within one text, those that blame the project first. */
export function findErrors(sources: Source[], facts: Facts, codebase: Codebase | null): FoundError[] {
  const released = codebase && projects.repositoryProduct(codebase.name);
  const found = sources.flatMap((source) =>
    source.facts.errors
      .flatMap((bare): FoundError | [] => {
        const error = (source.file && projects.completeError(bare, facts)) ?? bare;
        const fingerprint = fingerprintError(error);
        const product = error.provider ? providerProduct(error.provider) : (released ?? OWN_PROJECT);
        const version = productVersion(product, source.facts) ?? productVersion(product, facts);
        return fingerprint ? { error, fingerprint, source, isSubject: false, product, version } : [];
      })
      .sort((a, b) => Number(a.fingerprint.kind === "refusal") - Number(b.fingerprint.kind === "refusal")),
  );
  return firstDistinct(found, ({ fingerprint }) => fingerprint.signature, MOST_ERRORS);
}
