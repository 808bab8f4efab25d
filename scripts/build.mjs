import { readFile, rm } from "node:fs/promises";
import { build } from "esbuild";
import { alias } from "./build-alias.mjs";

const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));
// What `inquest analyze` loads is bundled, for a quick start. The rest stays in node_modules, where it can be updated.
const bundled = new Set(["commander", "encoding-sniffer", "entities", "magic-bytes.js"]);
// One function of its sixty modules is used.
bundled.add("d3-array");

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    inquest: "src/cli/main.ts",
    index: "src/index.ts",
    "serve-webhooks": "src/hosts/serve/webhook-thread.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  alias,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !bundled.has(name)),
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
