import { languageOf } from "../../languages/index.ts";
import { code } from "../../text/markdown.ts";
import type { Project } from "../project.ts";

/** What holds for any repository. */
export const generic: Project = {
  name: "generic",
  // The space stands where a plugin has its name. Keys are hashed from this text, so it must not change.
  culpritNames: (_crash, _culprit, { stableName }) => [` ${stableName}`],
  sourceLocation: (crash) => crash.culprit && languageOf(crash).sourceLocation(crash.culprit),
  versionTemplate: () => "v{major}.{minor}",
  productName: (product) => code(product, 60),
  upgradeAdvice: (_product, target) => `Upgrade to ${target}.`,
  describeSign: () => ({ clause: "A crash was reported" }),
  stackRequest: ({ crash }) => crash && `Please ${languageOf(crash).stackRequest}.`,
};
