import { go } from "../../languages/go/index.ts";
import { languageOf } from "../../languages/index.ts";
import type { Codebase } from "../../model/codebase.ts";
import type { Crash, Facts } from "../../model/facts.ts";
import { repositoryProduct } from "./products.ts";

/** Terraform is written in Go. Any other trace in its output is a provisioner's script's, or part of an API's answer. */
export function isPassedOn(crash: Crash, { tool }: Facts, codebase: Codebase): boolean {
  if (crash.language === go.name) return false;
  if (repositoryProduct(codebase.name)) return true;
  return (
    Boolean(tool?.name) &&
    !crash.frames.some((frame) => languageOf(crash).describeFrame(frame, codebase).origin === "own")
  );
}
