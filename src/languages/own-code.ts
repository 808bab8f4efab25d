import type { Codebase } from "../model/codebase.ts";
import type { Crash, Frame } from "../model/facts.ts";

// Sample: 3.68.0 or 1.6.0-rc1, but not 1.4.2-dev, which has no tag
export const RELEASED_VERSION = /^\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)[\w.]*)?$/;

/** Whose code a frame is. */
export type Origin =
  /** The language's machinery, through which any crash passes. */
  | "runtime"
  /** The rest of the standard library. */
  | "standard"
  /** The repository's. */
  | "own"
  /** An installed dependency's. */
  | "library"
  /** Somebody else's source, under a name that no other program has. */
  | "foreign"
  /** Source under a name that any program could have: a main package, a script, a test. */
  | "script"
  /** Where every program starts, which proves nothing. */
  | "entry";

/** How a language tells a repository's code from the rest of a stack. */
export interface OwnCode {
  /** The files that name a repository's packages, best first, each with a reader that gives the names. */
  manifests: Readonly<Record<string, (text: string) => string[]>>;
  /** `codebase` is null for a text that is read apart from any repository. */
  origin(frame: Frame, codebase: Codebase | null): Origin;
  /** Like `stableName`, but with all of the package's path, so that no two packages are taken for one. */
  qualifiedName(frame: Frame, codebase: Codebase | null): string;
  /** Whether a crash is the reporter's own trouble, or else shows too little to prove which bug it is. */
  provesNothing?(crash: Crash, codebase: Codebase | null): boolean;
  /** For a language whose crashes can say where they are with no stack: all the ways, given those that functions prove. */
  places?(crash: Crash, codebase: Codebase | null, byFunction: string[]): string[];
  /** The version that a frame's path shows for its package, with no leading `v`. */
  frameVersion(frame: Frame): string | null;
  /** Where one of the repository's own frames is in its source at a version. Null if a link could be wrong. */
  ownSource(frame: Frame, codebase: Codebase, version: string): { ref: string; path: string } | null;
}
