// Sample: the tables of pyproject.toml and setup.cfg, each from its [header] on
const TABLE = /^(?=\[)/m;
// Sample: [project], [tool.poetry] or [metadata]
const NAMING_TABLE = /^\[(?:project|tool\.poetry|tool\.flit\.module|metadata)\]/;
// Sample: name = "shelf-kit", with or without its quotes
const NAME = /^name[ \t]*=[ \t]*["']?(?<name>[\w.-]+)/m;
// Sample: setup(name="shelf-kit"
const SETUP_NAME = /\bsetup\([\s\S]{0,2000}?\bname ?= ?["'](?<name>[\w.-]+)["']/;
// Sample: packages = ["yaml"], packages = [{ include = "yaml" }] or py_modules=["six"]
const PACKAGE_LIST = /(?<![\w-])(?:packages|py[-_]modules) ?= ?\[(?<list>[^[\]]{0,2000})\]/g;
// Sample: the yaml of "yaml", "src/yaml" or "yaml.events", but not the folder of from = "src"
const LISTED = /(?<!from ?= ?)["'](?:src\/|lib\/)?(?<name>[A-Za-z_]\w*)[\w.*]*["']/g;

/** What is installed under one name is often imported under another. */
function importNames(text: string): string[] {
  const lists = Array.from(text.matchAll(PACKAGE_LIST), ({ groups }) => groups?.list ?? "");
  return Array.from(lists.join().matchAll(LISTED), ({ groups }) => groups?.name ?? "");
}

function namesInTables(text: string): string[] {
  const tables = text.split(TABLE).filter((table) => NAMING_TABLE.test(table));
  return [...new Set([...tables.flatMap((table) => NAME.exec(table)?.groups?.name ?? []), ...importNames(text)])];
}

export const MANIFESTS = {
  "pyproject.toml": namesInTables,
  "setup.cfg": namesInTables,
  "setup.py": (text: string): string[] => [
    ...new Set([...(SETUP_NAME.exec(text)?.slice(1) ?? []), ...importNames(text)]),
  ],
};
