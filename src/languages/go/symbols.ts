/** A module path with no dot looks like the standard library, so only a list can tell them apart. */
const STANDARD_PACKAGES = new Set(
  `archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go
  hash html image index internal io iter log maps math mime net os panic path plugin reflect regexp runtime slices sort
  strconv strings structs sync syscall testing text time unicode unique unsafe vendor weak`.split(/\s+/),
);

// Sample: the `github.com/hashicorp/packer/vendor/` of …/vendor/github.com/vmware/govmomi/object.VirtualMachine.Device
const VENDOR_PREFIX = /^.*\/(?:vendor|Godeps\/_workspace\/src)\//;
// Sample: the `crypto` of crypto/rand.Int
const FIRST_ELEMENT = /^(?<element>[a-z]+)(?:\/|\.[^/]*$|\.\(|$)/;

/** Whether a function belongs to Go's standard library or runtime. */
export function isStandardLibrary(name: string): boolean {
  return STANDARD_PACKAGES.has(FIRST_ELEMENT.exec(name)?.groups?.element ?? "");
}

export function withoutVendorPrefix(name: string): string {
  return name.replace(VENDOR_PREFIX, "");
}

/** What comes before a receiver or type arguments, since those may hold import paths of their own. */
function head(name: string): string {
  return name.split(/[([]/, 1)[0] ?? name;
}

/** Splits `example.com/a/b.(*T).Run` into its import path and the name within that package. */
export function splitSymbol(name: string): { importPath: string; local: string } {
  const dot = name.indexOf(".", head(name).lastIndexOf("/") + 1);
  if (dot === -1) return { importPath: "", local: name };
  return { importPath: name.slice(0, dot).replaceAll("%2e", "."), local: name.slice(dot + 1) };
}

// Sample: the gridkit/v2.(*Table).Cell of github.com/oakmoor/gridkit/v2.(*Table).Cell
const LAST_ELEMENT = /(?<=^|\/)(?:[^/]+\/(?=v\d+(?:(?:alpha|beta)\d+)?\.))?[^/]*$/;

/** `ec2.readBlockDevices`, or `hcl/v2.Index`. */
export function shortName(name: string): string {
  return name.slice(head(name).search(LAST_ELEMENT));
}
