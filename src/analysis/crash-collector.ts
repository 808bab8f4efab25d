import { LANGUAGES } from "../languages/index.ts";
import type { CrashReader, PrintedCrash } from "../languages/language.ts";
import type { Line } from "../logs/lines/line.ts";
import { CAPS } from "../model/caps.ts";
import type { Crash, LanguageName } from "../model/facts.ts";
import { projects } from "../projects/index.ts";
import type { ProjectReader } from "../projects/project.ts";
import { blame } from "../signatures/culprit.ts";
import { crashIdentity, distinctCrashes } from "./distinct-crashes.ts";

/** Runs every language's reader over one text, and lets the projects' readers say whose each crash is. */
export class CrashCollector {
  readonly #readers: CrashReader[];
  readonly #crashes = new Map<string, Crash>();
  readonly #quoted = new Set<Crash>();

  constructor(projectReaders: readonly ProjectReader[]) {
    this.#readers = LANGUAGES.map(({ name, createReader }) =>
      createReader({
        ordinaryOutput: projects.ordinaryOutput,
        crashStartsAt: (line) => {
          const attributions = projectReaders.flatMap((reader) => reader.crashStartsAt?.(line) ?? []);
          return (printed) => {
            const crash = this.#add(name, printed);
            if (crash) for (const attribute of attributions) attribute(crash, printed);
          };
        },
      }),
    );
  }

  get wantsNextLine(): boolean {
    return this.#readers.some((reader) => reader.wantsNextLine);
  }

  read(line: Line): void {
    for (const reader of this.#readers) reader.read(line);
  }

  finish(): Crash[] {
    for (const reader of this.#readers) reader.finish();
    const crashes = [...this.#crashes.values()].sort((a, b) => a.line - b.line);
    // A title or a sentence retells the crash that is printed in full elsewhere, often in other words.
    const printed = crashes.filter((crash) => !this.#quoted.has(crash));
    return distinctCrashes(printed.length > 0 ? printed : crashes);
  }

  /** Returns the crash if it is a new one, and there is room for it. */
  #add(language: LanguageName, printed: PrintedCrash): Crash | null {
    const crash = toCrash(language, printed);
    const identity = crashIdentity(crash);
    // Crashes with no stack must not use up the room of those that have one.
    const room = crash.site ? 3 * CAPS.crashes : CAPS.crashes;
    if ((crash.message === "" && !crash.site) || this.#crashes.has(identity) || this.#crashes.size >= room) return null;
    this.#crashes.set(identity, crash);
    if (printed.isQuoted && printed.printedFrames.length === 0) this.#quoted.add(crash);
    return crash;
  }
}

function toCrash(language: LanguageName, { message, frames: all, calledFunction, line }: PrintedCrash): Crash {
  const frames = all.slice(0, CAPS.frames);
  const { site = null, culprit = null } = blame({ language, message, frames }) ?? {};
  const owner = { component: null, provider: null, version: null };
  return { language, message, ...owner, site, culprit, frames, ...(calledFunction ? { calledFunction } : {}), line };
}
