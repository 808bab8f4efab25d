import type { Frame } from "../../model/facts.ts";
import type { SourceLocation } from "../../model/product.ts";
import { baseName } from "../../text/paths.ts";
import { splitSymbol } from "./symbols.ts";

// Sample: /go/pkg/mod/github.com/zclconf/go-cty@v1.14.0/cty/marks.go
const VERSIONED_FILE = /(?<module>[^/]+(?:\/v\d+)?)@(?<version>v\d[^/]*)\/(?<path>.+)$/;
// Sample: github.com/hashicorp/hcl/v2/hclsyntax
const GITHUB_IMPORT = /^github\.com\/(?<repository>[\w.-]+\/[\w.-]+)(?:\/v\d+(?=\/|$))?(?:\/(?<directory>.+))?$/;
// Sample: v1.4.1-0.20200414143053-d3edf31b6320
const PSEUDO_VERSION = /\d{14}-(?<commit>[\da-f]{12})/;

/** Reads the module version out of a path in Go's module cache. `path` is the file within the module. */
export function moduleOfFile(file: string | null): { module: string; version: string; path: string } | null {
  const { module, version, path } = (file?.includes("@v") && VERSIONED_FILE.exec(file)?.groups) || {};
  return module && version && path ? { module, version, path } : null;
}

export function pseudoVersionCommit(version: string): string | null {
  return PSEUDO_VERSION.exec(version)?.groups?.commit ?? null;
}

/** The GitHub repository that a frame's import path names, and the frame's file within it. */
export function importedFrom({ function: name, file }: Frame): { repository: string; path: string | null } | null {
  const { repository, directory } = GITHUB_IMPORT.exec(splitSymbol(name).importPath)?.groups ?? {};
  const path = file?.endsWith(".go") ? [directory, baseName(file)].filter(Boolean).join("/") : null;
  return repository ? { repository, path } : null;
}

export function moduleLocation(frame: Frame): SourceLocation | null {
  const { file, line } = frame;
  const [module, imported] = [moduleOfFile(file), importedFrom(frame)];
  if (!module || !imported || !file || !line) return null;
  const { repository } = imported;
  // A module below a repository's root has tags of its own, and a `replace` can swap in a fork.
  const isAsImported =
    module.path === imported.path && file.replaceAll("!", "").toLowerCase().includes(repository.toLowerCase());
  const ref = pseudoVersionCommit(module.version) ?? module.version.replace("+incompatible", "");
  return isAsImported ? { repository, ref, path: module.path, line } : null;
}
