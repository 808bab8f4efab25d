/** Kinds of evidence for a tool, provider or version, from the weakest to the best. */
export const TRUST = {
  /** A resource type that begins with the provider's name, or a heading or command that names the tool. */
  implied: 1,
  prose: 2,
  formField: 3,
  /** What the tool prints on the console, as for `terraform version` and `terraform init`. */
  output: 4,
  logHeader: 5,
  /** The file name or directory of a plugin that ran. */
  binary: 6,
  /** What a crash's own lines show, in a text that may hold other runs too. */
  crash: 7,
} as const;
