import { baseName } from "../../text/paths.ts";
import { normalizeVersion } from "./reading/version-number.ts";

/** A plugin, as the name and directory of its executable describe it. */
export interface Plugin {
  kind: "provider" | "provisioner";
  name: string;
  version: string | null;
}

// Sample: terraform-provider-google-beta_v4.43.0_x5.exe, terraform-provider-t1cloud_1.14.1_linux_amd64
const BINARY =
  /^terraform-(?:(?<kind>provider|provisioner)-)?(?<name>[a-z][a-z\d-]{0,60})(?:_v?(?<version>\d+\.\d+\.\d+(?:-[a-z\d.-]+?)?))?(?:[_+].*|\.exe)?$/i;
// Sample: registry.terraform.io/hashicorp/aws/6.18.0/darwin_arm64/terraform-provider-aws
const VERSION_DIRECTORY = /[\\/](?<version>\d+\.\d+\.\d+(?:-[\w.]+)?)[\\/]+[a-z]+_[a-z\d]+[\\/]+[^\\/]+$/;

/** Reads a plugin's file name or path. Null for anything else, such as core running one of its built-in plugins. */
export function parsePlugin(path: string): Plugin | null {
  const { kind, name, version } = BINARY.exec(baseName(path))?.groups ?? {};
  if (!name) return null;
  return {
    kind: kind === "provisioner" ? kind : "provider",
    name: name.toLowerCase(),
    version: normalizeVersion(version) ?? normalizeVersion(VERSION_DIRECTORY.exec(path)?.groups?.version),
  };
}
