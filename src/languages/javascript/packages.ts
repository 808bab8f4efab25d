// What a file's path says of the package that it is in.

export interface InstalledFile {
  name: string;
  version: string | null;
  /** The path within the package. */
  path: string;
  /** Whether the package was installed to be run as a command, and not as something's dependency. */
  isGlobal: boolean;
}

// Sample: /app/node_modules/@oakmoor/shop/lib/basket.js, where the last node_modules counts
const INSTALLED = /^(?<root>.*\/|)node_modules\/(?<name>(?:@[^/]+\/)?[^/.][^/]*)\/(?<path>.*)/;
// Sample: https://cdn.example.com/npm/shop@1.4.0/dist/shop.js
const ON_CDN = /^https?:\/\/.*?\/(?<name>(?:@[^/]+\/)?[^/@]+)@(?<version>\d+\.\d+\.\d+[\w.-]*)\/(?<path>.*)/;
// Sample: /node_modules/.vite/deps/@oakmoor_shop.js
const PREBUNDLED = /node_modules\/\.vite\/deps\/(?<path>(?:(?<scope>@[^_/]+)_)?(?<name>[^_/]+)[^/]*\.js)$/;
// Sample: .pnpm/@oakmoor+shop@1.4.0_react@18.2.0/, Bun's .bun/shop@1.4.0/, or Yarn's shop-npm-1.4.0-0a1b2c3d4e-5f6a.zip/
const STORE_FOLDER =
  /(?:^|\/)(?<folder>@?[^/@]+?)(?:@(?<version>\d+\.\d+\.\d+(?:-[a-z\d.-]+)?)(?:[_(+][^/]*)?|-npm-(?<yarn>\d+\.\d+\.\d+(?:-[a-z][a-z\d.]*)??)-[\da-f]{10}[^/]*)\/$/;
// Sample: /usr/local/lib/, ~\AppData\Roaming\npm\, or ~/.npm/_npx/e00c2504db3fe8ca/
const GLOBAL_ROOT = /\/(?:lib|npm|nodejs|yarn\/global)\/$/;
// Sample: the marks by which a store flattens @oakmoor/shop
const SCOPE_MARKS = /[+/]/g;

export function slashed(file: string | null): string {
  return file?.replaceAll("\\", "/") ?? "";
}

export function installedFile(file: string | null): InstalledFile | null {
  const whole = slashed(file);
  const found = (INSTALLED.exec(whole) ?? ON_CDN.exec(whole) ?? PREBUNDLED.exec(whole))?.groups;
  if (!found) return null;
  const { root = "", scope, path = "" } = found;
  const name = scope ? `${scope}/${found.name}` : (found.name ?? "");
  const { folder, yarn, version = yarn } = STORE_FOLDER.exec(root)?.groups ?? {};
  // A package's folder in a store also holds links to its dependencies.
  const isItsFolder = folder?.replace(SCOPE_MARKS, "-") === name.replace(SCOPE_MARKS, "-");
  const isGlobal = GLOBAL_ROOT.test(root) && !root.includes("node_modules/");
  return { name, path, version: found.version ?? ((isItsFolder && version) || null), isGlobal };
}
