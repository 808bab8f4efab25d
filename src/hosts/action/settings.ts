// What a run must know of the settings before it writes anything. Each job reads them again for itself.
import * as z from "zod";
import { SETTINGS_PATH } from "../../config/settings.ts";
import { loadSettings, parseSettings, type SettingsProblem } from "../../config/settings-file.ts";
import { parseYaml } from "../../config/settings-yaml.ts";
import { redact } from "../../logs/secrets/scanner.ts";
import type { Tracker } from "../../tracker/tracker.ts";

export type SettingsFiles = Pick<Tracker, "readFile" | "readOwnerFile">;

export interface RunSettings {
  isDryRun: boolean;
  /** Empty if the settings are valid. `file` is null for a problem that is in another repository. */
  problems: (SettingsProblem & { file: string | null })[];
}

const dryRunShape = z.object({ value: z.object({ dryRun: z.boolean() }) });

export async function readRunSettings(files: SettingsFiles): Promise<RunSettings> {
  const texts: { own?: string | null; owners?: string | null } = {};
  const parsed = await loadSettings({
    readFile: async (path) => (texts.own = await files.readFile(path)),
    readOwnerFile: async (path) => (texts.owners = await files.readOwnerFile(path)),
  });
  if (parsed.ok) return { isDryRun: parsed.settings.dryRun, problems: [] };
  const file = texts.owners && !parseSettings(texts.owners).ok ? null : SETTINGS_PATH;
  return {
    // A slip in another key must not end a dry run.
    isDryRun: dryRunIn(texts.own) ?? dryRunIn(texts.owners) ?? false,
    problems: parsed.problems.map(({ line, message }) => ({ file, line, message: redact(message) })),
  };
}

function dryRunIn(text: string | null | undefined): boolean | undefined {
  return dryRunShape.safeParse(parseYaml(text ?? "")).data?.value.dryRun;
}
