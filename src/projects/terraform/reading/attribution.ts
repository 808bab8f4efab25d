import { withoutVendorPrefix } from "../../../languages/go/index.ts";
import type { PrintedCrash } from "../../../languages/language.ts";
import type { Component, ToolName } from "../../../model/facts.ts";
import { type Plugin, parsePlugin } from "../binaries.ts";
import {
  BUILT_IN_PROVIDER,
  CORE,
  CORE_PROCESS,
  OTHER_PROGRAM,
  PROVIDER_MODULE,
  PROVIDER_PROCESS,
  PROVISIONER_PROCESS,
} from "../frames.ts";
import type { Run } from "./run.ts";

/** What the lines before a panic showed. */
export interface Surroundings {
  /** The plugin that a "Stack trace from" line has just named. */
  announced: Plugin | null;
  /** The kind of built-in plugin that core started last. */
  lastBuiltIn: Component | null;
  run: Run;
  /** Whether the text is the tool's own debug log, in which a plugin's lines would have had a prefix. */
  isToolLog: boolean;
}

export interface Owner {
  component: Component | null;
  provider: string | null;
  version: string | null;
}

/** Decides whose process died. The banner is no guide, since up to 0.14 core prints it for plugins too. */
export function ownerOf(panic: PrintedCrash, surroundings: Surroundings): Owner {
  const names = panic.printedFrames.map((frame) => withoutVendorPrefix(frame.function));
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const owner = (component: Component | null, provider: string | null = null): Owner => ({
    component,
    provider,
    version: null,
  });

  const plugin = (panic.logger && parsePlugin(panic.logger)) || surroundings.announced;
  if (plugin)
    return { ...owner(plugin.kind, plugin.kind === "provider" ? plugin.name : null), version: plugin.version };

  const isBuiltInPlugin = panic.logger !== null;
  const builtIn = firstName(names, BUILT_IN_PROVIDER);
  if (builtIn) return owner("provider", builtIn);
  if (has(PROVISIONER_PROCESS)) return owner("provisioner");
  // Core links a few providers for its backends, so its own frames settle the matter before theirs are looked at.
  if (!isBuiltInPlugin && has(CORE_PROCESS) && !has(OTHER_PROGRAM)) return owner("core");
  const named = providerInFrames(panic);
  if (named === "terraform") return owner("core");
  if (named || has(PROVIDER_PROCESS)) return owner("provider", named);
  if (isBuiltInPlugin) return owner(surroundings.lastBuiltIn);
  if (has(OTHER_PROGRAM)) return owner(null);
  const isCore = toolInFrames(panic) !== null || panic.calledFunction !== undefined;
  return owner(isCore || (surroundings.isToolLog && names.length > 0) ? "core" : null);
}

/** The tool whose code is in a stack, if only as the prefix of a vendored library. */
export function toolInFrames({ printedFrames: frames }: PrintedCrash): ToolName | null {
  const match = frames.map((frame) => CORE.exec(frame.function)).find((found) => found !== null);
  return match ? (match.groups?.terraform ? "terraform" : "opentofu") : null;
}

function providerInFrames({ printedFrames: frames }: PrintedCrash): string | null {
  // The outermost provider is the one that ran, where one provider links another.
  const names = frames.map((frame) => frame.function).reverse();
  const ownFiles = frames.filter((frame) => frame.function.startsWith("main.")).map((frame) => frame.file ?? "");
  return (
    firstName(names.map(withoutVendorPrefix), PROVIDER_MODULE) ?? firstName([...names, ...ownFiles], PROVIDER_MODULE)
  );
}

function firstName(texts: readonly string[], pattern: RegExp): string | null {
  return texts.map((text) => pattern.exec(text)?.groups?.name).find(Boolean) ?? null;
}
