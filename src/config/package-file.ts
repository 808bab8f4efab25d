import { createRequire } from "node:module";

/** The path of a file that ships with the package, wherever it is installed. */
export function packageFile(name: "app.yml" | "package.json"): string {
  return createRequire(import.meta.url).resolve(`inquest/${name}`);
}
