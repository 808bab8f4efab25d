import type { FoundCrash } from "../evidence/found-crashes.ts";
import { toolThatRan } from "../evidence/found-crashes.ts";
import type { FoundError } from "../evidence/found-errors.ts";
import { languageOf } from "../languages/index.ts";
import { OWN_PROJECT } from "../model/product.ts";
import { projects } from "../projects/index.ts";
import { frameName, stackRows } from "../triage/wording/crash.ts";
import { productName } from "../triage/wording/names.ts";
import type { ShownFailure } from "./model.ts";

/** Null for a crash with no stack. */
export function showFailure(found: FoundCrash | FoundError): ShownFailure | null {
  return "error" in found ? showError(found) : showCrash(found);
}

function showCrash(found: FoundCrash): ShownFailure | null {
  const { crash, fingerprint } = found;
  if (!fingerprint) return null;
  const language = languageOf(crash);
  const owner = projects.describeCrash(crash, toolThatRan(found)?.name ?? null)?.owner ?? null;
  const culpritPath = crash.culprit?.function ?? fingerprint.culprit.function;
  const stack = stackRows(crash);
  const row = crash.frames.findIndex((frame) => frame.function === culpritPath && frame.line === crash.culprit?.line);
  // The last row of a stack that was cut only counts the rest.
  const frameRows = stack.length < crash.frames.length ? stack.length - 1 : stack.length;
  return {
    kind: "crash",
    language: language.name,
    signature: fingerprint.signature,
    message: crash.message,
    headline: language.headline(crash),
    culprit: crash.culprit ? frameName(crash, crash.culprit) : language.shortName(culpritPath),
    culpritPath,
    calledFunction: crash.calledFunction ?? null,
    resourceType: null,
    owner: owner && withoutCodeMarks(owner),
    stack,
    culpritRow: row >= 0 && row < frameRows ? row : null,
  };
}

function showError({ error, fingerprint, product }: FoundError): ShownFailure {
  const message = projects.errorText(error) ?? error.summary;
  return {
    kind: fingerprint.kind,
    language: null,
    signature: fingerprint.signature,
    message,
    headline: `Error: ${message}`,
    culprit: "",
    culpritPath: "",
    calledFunction: null,
    resourceType: error.resourceType,
    owner: product === OWN_PROJECT ? null : withoutCodeMarks(productName(product)),
    stack: [],
    culpritRow: null,
  };
}

export function withoutCodeMarks(markdown: string): string {
  return markdown.replaceAll("`", "");
}
