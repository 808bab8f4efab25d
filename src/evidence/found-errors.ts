import { firstDistinct } from "../model/caps.ts";
import type { Facts, LoggedError } from "../model/facts.ts";
import { OWN_PROJECT, type Product, productVersion, providerProduct } from "../model/product.ts";
import { projects } from "../projects/index.ts";
import { type Fingerprint, fingerprintError } from "../signatures/fingerprint.ts";
import type { EvidenceInput } from "./posts.ts";
import type { Shown, Source } from "./sources.ts";
import { whenShown } from "./sources.ts";

/** An error of the author that can name a bug. */
export interface FoundError {
  error: LoggedError;
  fingerprint: Fingerprint;
  source: Source;
  shown: Shown;
  /** Whether the issue is about this error. One that came up later in the thread may be another bug. */
  isSubject: boolean;
  /** The product whose release would fix it, and the author's version of that. */
  product: Product;
  version: string | null;
}

const MOST_ERRORS = 3;

/** In thread order, and within one text, those that blame the project first. */
export function findErrors(sources: Source[], facts: Facts, record: EvidenceInput): FoundError[] {
  const { codebase } = record;
  const released = codebase && projects.repositoryProduct(codebase.name);
  const found = sources.flatMap((source) =>
    source.facts.errors
      .flatMap((bare): FoundError | [] => {
        const error = (source.file && projects.completeError(bare, facts)) ?? bare;
        const fingerprint = fingerprintError(error);
        const product = error.provider ? providerProduct(error.provider) : (released ?? OWN_PROJECT);
        const version = productVersion(product, source.facts) ?? productVersion(product, facts);
        const shown = whenShown(error, source, record);
        return fingerprint ? { error, fingerprint, source, shown, isSubject: false, product, version } : [];
      })
      .sort((a, b) => Number(a.fingerprint.kind === "refusal") - Number(b.fingerprint.kind === "refusal")),
  );
  return firstDistinct(found, ({ fingerprint }) => fingerprint.signature, MOST_ERRORS);
}
