// Checks the boundaries that docs/architecture.md describes.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const BASE = ["model", "text"];
const READING = [...BASE, "logs", "languages", "errors", "projects", "signatures", "analysis"];
const CORE = [...READING, "store", "tracker", "config", "queue", "sources", "fixes", "evidence", "catalog"];
const FEATURES = [...CORE, "triage"];
const APP = [...FEATURES, "commands", "history", "report", "digest", "jobs", "contract"];

const MAY_IMPORT = {
  model: [],
  text: [],
  store: [],
  config: BASE,
  logs: BASE,
  tracker: [...BASE, "logs"],
  queue: ["store"],
  sources: [...BASE, "logs"],
  languages: [...BASE, "logs"],
  errors: [...BASE, "logs"],
  projects: [...BASE, "logs", "languages", "errors"],
  signatures: [...BASE, "languages", "projects"],
  analysis: READING,
  fixes: [...BASE, "tracker"],
  evidence: [...READING, "fixes"],
  catalog: [...READING, "fixes", "evidence", "store"],
  triage: CORE,
  commands: FEATURES,
  history: [...FEATURES, "contract"],
  report: FEATURES,
  digest: [...FEATURES, "report"],
  contract: FEATURES,
  jobs: [...FEATURES, "commands", "history", "report", "digest"],
  hosts: APP,
  "index.ts": [...APP, "hosts"],
  cli: [...APP, "hosts"],
};

// import type { Store } from "../store/store.ts";   await import("./s3.ts")
const RELATIVE_IMPORT = /(?:from |import ?\(?)"(?<path>\.[^"]*)"/g;
const NAMES_TERRAFORM = /terraform|tofu/i;
const MOST_FILES_NAMING_TERRAFORM = 10;

const partsOf = (file) => relative("src", file).split(sep);

/** `languages/go` for a file in that folder, and null for one that is in no language or project. */
function pluginOf(file) {
  const [unit, name, inside] = partsOf(file);
  return inside && (unit === "languages" || unit === "projects") ? `${unit}/${name}` : null;
}

/** A language or a project is reached through its list. A project may also use the `index.ts` of a language. */
function mayEnter(file, target) {
  const plugin = pluginOf(target);
  if (plugin === null || plugin === pluginOf(file)) return true;
  const [unit] = partsOf(target);
  const isOpenTo = file === join("src", unit, "index.ts") || (unit === "languages" && partsOf(file)[0] === "projects");
  return isOpenTo && target === join("src", plugin, "index.ts");
}

function importFaults(file, text) {
  const [unit] = partsOf(file);
  if (!MAY_IMPORT[unit]) return [`${file}: add ${unit} to scripts/check-imports.mjs`];
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(({ groups }) => {
    const target = join(dirname(file), groups.path);
    const [targetUnit] = partsOf(target);
    if (targetUnit !== unit && !MAY_IMPORT[unit].includes(targetUnit)) return `${file} may not import ${targetUnit}`;
    return mayEnter(file, target) ? [] : `${file} may not reach into ${pluginOf(target)}`;
  });
}

/** Each import that leads back to the file that it started from. */
function circleFaults(sources) {
  const importsOf = new Map(
    sources.map(([file, text]) => [
      file,
      [...text.matchAll(RELATIVE_IMPORT)].map(({ groups }) => join(dirname(file), groups.path)),
    ]),
  );
  const visited = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) return [`These import each other: ${path.slice(path.indexOf(file)).join(", ")}`];
    if (visited.has(file)) return [];
    visited.add(file);
    return (importsOf.get(file) ?? []).flatMap((target) => visit(target, [...path, file]));
  };
  return sources.flatMap(([file]) => visit(file, []));
}

const sources = readdirSync("src", { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => [join("src", name), readFileSync(join("src", name), "utf8")]);
const faults = [...sources.flatMap(([file, text]) => importFaults(file, text)), ...circleFaults(sources)];
const naming = sources.filter(([file, text]) => pluginOf(file) !== "projects/terraform" && NAMES_TERRAFORM.test(text));
if (naming.length > MOST_FILES_NAMING_TERRAFORM) {
  faults.push(`Too many files outside its folder name Terraform: ${naming.map(([file]) => file).join(", ")}`);
}

console.log(faults.join("\n") || `The imports of ${sources.length} files go the allowed way.`);
process.exitCode = faults.length > 0 ? 1 : 0;
