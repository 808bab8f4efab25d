import { classify, findCulprit } from "../../src/signatures/classify.ts";

export const culpritOf = (crash, codebase) => findCulprit(classify(crash, codebase))?.frame ?? null;
