import { least } from "d3-array";
import { distance } from "fastest-levenshtein";
import type * as z from "zod";
import { settingsJsonSchema } from "./settings.ts";

type Path = PropertyKey[];
type JsonSchema = z.core.JSONSchema._JSONSchema;

/** Messages quote no more of the file than this. */
const LONGEST_QUOTE = 60;
// Sample: 123, #123 or true
const SCALAR = /^(?:#?(?<number>\d+)|true|false)$/;

/** Made at the first unknown key, and only once: it takes about a millisecond. */
let jsonSchema: JsonSchema | undefined;

/** Words each of zod's issues as one sentence, with the path of the key at fault. Needs `reportInput`. */
export function explainIssues(issues: z.core.$ZodIssue[], parent: Path = []): { path: Path; message: string }[] {
  return issues.flatMap((issue) => {
    const path = [...parent, ...issue.path];
    if (issue.code === "unrecognized_keys") {
      jsonSchema ??= settingsJsonSchema();
      const known = keysAt(jsonSchema, path);
      return issue.keys.map((key) => ({ path: [...path, key], message: explainUnknownKey(key, path, known) }));
    }
    // The branch of a union that had the right type knows what is really wrong.
    const branch = issue.code === "invalid_union" && issue.errors.find((errors) => !errors.some(isWrongType));
    if (branch) return explainIssues(branch, path);
    return [{ path, message: `${nameOf(path)} ${predicateOf(issue)}${isQuoted(issue) ? ": drop the quotes" : ""}.` }];
  });
}

/** Whether quotes have turned the number or the boolean that was wanted into text. */
function isQuoted(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union") return issue.errors.flat().some(isQuoted);
  if (typeof issue.input !== "string") return false;
  if (issue.code === "invalid_value") return issue.values.map(String).includes(issue.input);
  const type = SCALAR.exec(issue.input)?.groups?.number ? "number" : SCALAR.test(issue.input) && "boolean";
  return issue.code === "invalid_type" && issue.expected === type;
}

function isWrongType(issue: z.core.$ZodIssue): boolean {
  const isOtherLiteral = issue.code === "invalid_value" && issue.values.length === 1;
  return (issue.code === "invalid_type" || isOtherLiteral) && issue.path.length === 0;
}

function predicateOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type" && issue.input === undefined) return "is missing";
  if (issue.code === "invalid_type" && issue.expected === "object") return "must be a mapping of keys to values";
  if (issue.code !== "invalid_value" || issue.values.length === 1) return issue.message;
  const values = issue.values.map(String);
  const choice = `must be one of ${values.join(", ")}`;
  return typeof issue.input === "string" ? `${choice} (the nearest is "${nearest(issue.input, values)}")` : choice;
}

function explainUnknownKey(key: string, parent: Path, known: string[]): string {
  if (key === "hosts")
    return "The hosts to download from are the operator's setting, INQUEST_HOSTS, not a repository's.";
  const place = parent.length > 0 ? ` in ${nameOf(parent)}` : "";
  const suggestion = nearest(key, known);
  return `Unknown key ${JSON.stringify(key.slice(0, LONGEST_QUOTE))}${place}: did you mean "${suggestion}"?`;
}

function keysAt(schema: JsonSchema | JsonSchema[] | undefined, path: Path): string[] {
  if (typeof schema !== "object" || Array.isArray(schema)) return [];
  if (schema.anyOf) return schema.anyOf.flatMap((branch) => keysAt(branch, path));
  const [step, ...rest] = path;
  if (step === undefined) return Object.keys(schema.properties ?? {});
  return keysAt(typeof step === "number" ? schema.items : schema.properties?.[String(step)], rest);
}

function nearest(written: string, choices: string[]): string | undefined {
  const wanted = written.slice(0, LONGEST_QUOTE).toLowerCase();
  // Relative to length, or the shortest choice would be nearest to everything.
  const gap = (choice: string): number =>
    distance(wanted, choice.toLowerCase()) / Math.max(wanted.length, choice.length);
  return least(choices, gap);
}

/** Such as `rules[0].pattern`. */
function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return steps.join("").slice(1) || "The file";
}
